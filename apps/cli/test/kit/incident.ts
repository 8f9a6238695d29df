import { emptyFolder } from '../../../../test/kit/folders.js';
import { behindRun, connectTo, fixture } from './command.js';

/**
 * Plays an incident through `run`, and gives the journal's folder. A deploy renames one tool's argument and makes a
 * second tool throw, while an agent repeats a third, paid call.
 */
export async function playIncident() {
  const folder = emptyFolder({ 'options.json': '{ "capture": { "caller": true } }' }).path;
  const journal = `${folder}/journal`;
  for (const version of ['1.4.0', '1.5.0']) {
    const server = [process.execPath, fixture('incident-shop.mjs'), version];
    const client = await connectTo(
      'legacy',
      behindRun(server, '--journal', journal, '--config', `${folder}/options.json`),
    );
    const call = (name, args, threadId) => client.callTool({ name, arguments: args, _meta: { threadId } });
    await client.listTools();
    for (const city of ['Oslo', 'Lima', 'Pune', 'Kobe']) await call('forecast', { city }, 'trip-planner');
    for (let id = 0; id < 6; id++) await call('invoice', { id }, `billing-${id % 2}`);
    const repeats = version === '1.5.0' ? 20 : 1;
    for (let n = 0; n < repeats; n++) await call('summarise', { topic: 'sales' }, 'night-shift');
    await client.close();
  }
  return journal;
}
