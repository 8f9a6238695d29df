import { emptyFolder } from '../../../test/kit/folders.js';
import { behindRun, connectTo, fixture } from '../../cli/test/kit/command.js';
import { startView } from '../../cli/test/kit/view.js';
import { loopsIn } from '../src/loops.js';

const ARGUMENTS = {
  f: ['forecast', { location: 'Oslo' }],
  i: ['invoice', { id: 1 }],
  s: ['summarise', { topic: 'sales' }],
};

// Each letter is a call of one caller, and a capital one belongs to the loop. `invoice` always fails.
test.each([
  ['a repeat that is reported twice', 'sfSSSSSSSSf'],
  ['a cycle', 'iFSFSFSi'],
  ['a failure that is retried', 'sIIIs'],
])('%s is one loop, of just its own calls', async (_title, letters) => {
  const journal = emptyFolder().path;
  const shop = [process.execPath, fixture('incident-shop.mjs'), '1.5.0'];
  const client = await connectTo('legacy', behindRun(shop, '--journal', journal));
  for (const letter of letters.toLowerCase())
    await client.callTool({ name: ARGUMENTS[letter][0], arguments: ARGUMENTS[letter][1] });
  await client.close();

  const { calls } = await (await startView(['--journal', journal])).data('calls', { q: 'tools/call' });
  const loops = loopsIn(calls);
  expect(loops).toHaveLength(1);
  const marked = calls.map(({ id, tool }) => (loops[0].ids.includes(id) ? tool[0].toUpperCase() : tool[0]));
  expect(marked.reverse().join('')).toBe(letters);
});
