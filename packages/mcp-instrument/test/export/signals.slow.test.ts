// How signals end a real process, each time beside the bare server.
import { expectCall, startCollector } from './kit/collector.js';
import { connect, eventually, REGISTER, script } from './kit/host.js';

type Host = Awaited<ReturnType<typeof connect>>;

// The budget also decides when a stuck server is killed.
const DEFAULT_BUDGET = { OTEL_MCP_SHUTDOWN_TIMEOUT_MS: undefined };

/** Plays the same steps against the bare server and against one with export on. */
async function compare(code: string, play: (host: Host) => Promise<any>, options = {}, env = {}) {
  const collector = await startCollector(options);
  const run = async (flags: string[]) => {
    const host = await connect([...flags, ...script(code)], { ...collector.env, ...DEFAULT_BUDGET, ...env });
    await host.call('echo', { message: 'hello' });
    return play(host);
  };
  const [bare, ours] = await Promise.all([run([]), run(REGISTER)]);
  return { bare, ours, collector };
}

/** A server with a tool that does `work`, once the watchdog's thread has had time to start. */
const withTool = (work: string, before = '') => `
  import { writeSync } from 'node:fs';
  ${before}
  const server = createServer();
  server.registerTool('work', {}, async () => {
    await new Promise((resolve) => setTimeout(resolve, 1000));
    writeSync(2, 'working\\n');
    ${work}
    return { content: [] };
  });
  await serve(server);`;

const signalDuringWork = (signal: NodeJS.Signals) => async (host: Host) => {
  host.call('work').catch(() => {});
  await eventually(() => host.output.stderr.includes('working'));
  return host.stop(signal);
};

const SLEEP = (ms: number) => `Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ${ms});`;

test.each(['SIGINT', 'SIGTERM', 'SIGHUP'] as const)('%s delivers, and then ends the process', async (signal) => {
  const { bare, ours, collector } = await compare('await serve();', (host) => host.stop(signal));
  expect(ours).toEqual({ ...bare, signal });
  expectCall(collector);
});

test.each([
  ['an endless loop', 'for (;;);', 'SIGTERM'],
  ['endless microtasks', 'for (;;) await 0;', 'SIGINT'],
  ['a regular expression that backtracks', "/^(a+)+$/.test('a'.repeat(60) + 'b');", 'SIGHUP'],
  ['Atomics.wait', SLEEP(Infinity), 'SIGTERM'],
] as const)('a server that is stuck in %s dies of one signal, and delivers first', async (_, work, signal) => {
  const { bare, ours, collector } = await compare(withTool(work), signalDuringWork(signal));
  expect(ours).toEqual({ ...bare, signal });
  expectCall(collector);
  expectCall(collector, 'work');
});

test('a stuck server prints its console report before it dies', async () => {
  const env = { OTEL_MCP_PROTOCOL: 'console' };
  const { ours } = await compare(withTool('for (;;);'), signalDuringWork('SIGTERM'), {}, env);
  expect(ours).toMatchObject({ signal: 'SIGTERM', stderr: expect.stringMatching(/^echo +1 +0%/m) });
});

test('a server that is stuck in a native call is killed', async () => {
  // An import inside the tool would let the event loop turn, and take the signal before the call has begun.
  const code = withTool(
    "pbkdf2Sync('a', 'b', 2 ** 31 - 1, 64, 'sha512');",
    "import { pbkdf2Sync } from 'node:crypto';",
  );
  const { bare, ours } = await compare(code, signalDuringWork('SIGTERM'));
  expect([bare.signal, ours.signal]).toEqual(['SIGTERM', 'SIGKILL']);
});

test.each([
  ['while the loop is blocked', SLEEP(3500), "process.on('SIGTERM', () => process.exit(7));"],
  ['and then blocks the loop', '', `process.once('SIGTERM', () => { ${SLEEP(3500)} process.exit(7); });`],
])("a host's handler decides, also if it gets its signal %s", async (_, work, handler) => {
  const { bare, ours } = await compare(withTool(work, handler), signalDuringWork('SIGTERM'));
  expect([bare.code, ours.code]).toEqual([7, 7]);
});

test('a host that removes all listeners gets the default effect back', async () => {
  const code = withTool("process.removeAllListeners('SIGTERM');");
  const { bare, ours } = await compare(code, (host) => host.call('work').then(() => host.stop('SIGTERM')));
  expect([bare.signal, ours.signal]).toEqual(['SIGTERM', 'SIGTERM']);
});

describe('while the last export waits for the collector', () => {
  const PATIENT = { OTEL_MCP_TIMEOUT: '3600', OTEL_MCP_SHUTDOWN_TIMEOUT_MS: '3600000' };

  async function terminated() {
    const collector = await startCollector({ answer: 'never' });
    const host = await connect([...REGISTER, ...script('await serve();')], { ...collector.env, ...PATIENT });
    await host.call('echo', { message: 'hello' });
    host.child.kill('SIGTERM');
    await eventually(() => collector.names('logs').includes('mcp.server.stopped'));
    return host;
  }

  test('no request is served, and a later signal kills', async () => {
    const host = await terminated();
    host.call('echo', { message: 'too late' }).catch(() => {});
    await eventually(() => !host.child.kill('SIGINT'));
    const { signal, stdout } = await host.exited;
    expect(signal).toBe('SIGINT');
    expect(stdout.join()).not.toContain('too late');
  });
});

test("a host's observable metric is read before a signal ends the process", async () => {
  const code = `
    import { metrics } from '@opentelemetry/api';
    await serve();
    metrics.getMeter('host').createObservableCounter('depth').addCallback(async (result) => result.observe(await 3));`;
  const { collector } = await compare(code, (host) => host.stop('SIGTERM'));
  expect(collector.names('metrics')).toContain('depth');
});
