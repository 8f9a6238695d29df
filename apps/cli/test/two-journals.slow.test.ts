// The command in front of a server that keeps a journal of its own, in the same folder.
import { flush, instrumentMcpClient, instrumentMcpServer } from '@x/mcp-instrument';
import { call } from '../../../packages/mcp-instrument/test/kit/sdks.js';
import { TOPOLOGIES, topology } from '../../../packages/mcp-instrument/test/kit/topologies.js';
import { emptyFolder } from '../../../test/kit/folders.js';
import { shop } from './fixtures/shop.cjs';
import { behindRun, connectTo, fixture, runToEnd } from './kit/command.js';
import { behindProxy, connect } from './kit/proxy-client.js';
import { callOf, send } from './kit/proxy.js';

async function shopAround(client) {
  await client.listTools();
  await Promise.all(Array.from({ length: 20 }, (_, n) => call(client, 'echo', { message: `${n}` })));
  for (let n = 0; n < 3; n++) await call(client, 'pay', { card: 'visa' }, { threadId: 'ann' });
  await call(client, 'throw');
}

function expectEachOnce(journal, moreTools = {}) {
  const { tools, failures, findings } = JSON.parse(runToEnd(['report', '--json', '--journal', journal]).stdout);
  const counts = Object.fromEntries(tools.map(({ name, calls, failures }) => [name, [calls, failures]]));
  expect(counts).toEqual({ echo: [20, 0], pay: [3, 3], throw: [1, 1], ...moreTools });
  // Only the server can know that the error was thrown.
  expect(failures.filter(({ tool }) => tool !== 'exit')).toMatchObject([
    { tool: 'pay', count: 3 },
    { tool: 'throw', count: 1, origin: 'thrown' },
  ]);
  return findings.map(({ kind, count }) => [kind, count]).sort();
}

test.each([
  ['legacy', 'a plain client', false],
  ['modern', 'a client with a journal too', true],
])('under run, in the %s era and for %s, each call, loop and crash counts once', async (era, _, clientJournals) => {
  const journal = emptyFolder().path;
  const server = behindRun([process.execPath, fixture('journaling-shop.mjs'), journal], '--journal', journal);
  const client = await connectTo(era, server, {}, (it) => clientJournals && instrumentMcpClient(it, { journal }));
  if (!clientJournals) for (let n = 0; n < 3; n++) await call(client, 'echo', { message: 'Error: the disk was full' });
  await shopAround(client);
  await call(client, 'exit', { code: 3 });
  await flush();
  expect(expectEachOnce(journal, { exit: [1, 1], ...(!clientJournals && { echo: [23, 0] }) })).toEqual([
    ['crash', 1],
    ['loop', 1],
  ]);
});

test.each(TOPOLOGIES.filter(({ kind }) => kind === 'http'))(
  'behind proxy, on $name, each call and loop counts once',
  async (on: any) => {
    const journal = emptyFolder().path;
    const make = () => instrumentMcpServer(shop(on.sdk.McpServer), { journal, instanceKey: on.name });
    const proxy = await behindProxy(on, make, ['--journal', journal]);
    const client = await connect(on, proxy.url);
    await shopAround(client);
    await client.close();
    await Promise.all([proxy.stop(), flush()]);
    expect(expectEachOnce(journal)).toEqual([['loop', 1]]);
  },
);

test('a proxy that has missed the handshake, and so the name of its server, counts no call twice', async () => {
  const [on, journal] = [topology('v1 stateless HTTP'), emptyFolder().path];
  const make = () => instrumentMcpServer(shop(on.sdk.McpServer), { journal, instanceKey: 'late' });
  const proxy = await behindProxy(on, make, ['--journal', journal]);
  const headers = { accept: 'application/json, text/event-stream', 'content-type': 'application/json' };
  for (const id of [1, 2]) await send(proxy.url, callOf('pay', id, { card: 'visa' }), { headers });
  await Promise.all([proxy.stop(), flush()]);
  const { tools } = JSON.parse(runToEnd(['report', '--json', '--journal', journal]).stdout);
  expect(tools).toMatchObject([{ server: 'shop', name: 'pay', calls: 2, failures: 2 }]);
});
