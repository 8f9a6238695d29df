import { expectCall, startCollector } from './kit/collector.js';
import { connect, eventually, REGISTER, script } from './kit/host.js';

const LINGER = 'setInterval(() => {}, 1000);';
const RAISE_IF_ALONE = `
  process.on('SIGTERM', function handler() {
    if (process.listenerCount('SIGTERM') > 1) return;
    process.off('SIGTERM', handler);
    process.kill(process.pid, 'SIGTERM');
  });`;

async function start(code: string) {
  const collector = await startCollector();
  const host = await connect([...REGISTER, ...script(`${code}\nawait serve();`)], collector.env);
  await host.call('echo', { message: 'hello' });
  const events = () => collector.records('logs').filter(({ name }) => name.startsWith('mcp.server.'));
  return { collector, host, events };
}

test.each([
  ['an empty event loop', '', 'stdin', { code: 0 }, 'stopped'],
  ['process.exitCode', 'process.exitCode = 3;', 'stdin', { code: 3 }, 'failed'],
  ['process.exit()', "process.stdin.on('end', () => process.exit(0));", 'stdin', { code: 0 }, 'stopped'],
  ['a signal with no handler', '', 'SIGTERM', { signal: 'SIGTERM' }, 'stopped'],
  ['a handler that exits', "process.once('SIGINT', () => process.exit(130));", 'SIGINT', { code: 130 }, 'stopped'],
  ['a handler that raises the signal again', RAISE_IF_ALONE, 'SIGTERM', { signal: 'SIGTERM' }, 'stopped'],
] as const)('%s delivers everything and ends the process as it would have', async (_, code, how, ending, last) => {
  const { collector, host, events } = await start(code);
  expect(await host.stop(how)).toMatchObject({ ...ending, stderr: '' });
  expectCall(collector);
  const names = events().map(({ name }) => name.replace('mcp.server.', ''));
  expect(names.sort()).toEqual(['ready', 'stopping', last].sort());
});

test('a crash is delivered, with the class of the error', async () => {
  const { collector, host, events } = await start("process.on('SIGHUP', () => { throw new RangeError('secret'); });");
  expect((await host.stop('SIGHUP')).code).toBe(1);
  expectCall(collector);
  const failed = events().find(({ name }) => name === 'mcp.server.failed');
  expect(failed.attributes).toEqual({ 'exception.type': 'RangeError', 'process.exit.code': 1 });
});

test('a host that survives a signal goes on exporting', async () => {
  const { collector, host } = await start("process.on('SIGTERM', () => console.error('handled'));");
  void host.stop('SIGTERM');
  await eventually(() => collector.names('logs').includes('mcp.server.stopping'));
  await host.call('summarise');
  expect(await host.stop()).toMatchObject({ code: 0, stderr: 'handled\n' });
  expectCall(collector, 'summarise');
});

test('the end of stdin delivers while the server lingers', async () => {
  const { collector, host } = await start(LINGER);
  void host.stop();
  await eventually(() => new Set(collector.requests.map(({ signal }) => signal)).size === 3);
  await eventually(() => collector.names('logs').filter((name) => name === 'mcp.request.finished').length === 2);
  await host.stop('SIGKILL');
  expectCall(collector);
});

test('a request that is still open at exit is delivered', async () => {
  const { collector, host } = await start('');
  host.send({ id: 'open', method: 'tools/call', params: { name: 'hang' } });
  await host.request('ping');
  await host.stop('SIGTERM');
  expectCall(collector, 'hang');
});

test('an empty event loop waits for work that is still settling', async () => {
  const { host } = await start(`
    const { settling } = globalThis[Symbol.for('@x/mcp-instrument/process-state/2')];
    process.stdin.on('end', () => settling.add(new Promise((resolve) => {
      setTimeout(() => resolve(console.error('settled')), 50).unref();
    })));`);
  expect(await host.stop()).toMatchObject({ code: 0, stderr: 'settled\n' });
});
