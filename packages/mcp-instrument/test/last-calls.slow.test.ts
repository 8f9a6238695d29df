// What becomes of the calls that are under way when a real process ends.
import { describeWith } from '../../../test/kit/programs.js';
import { REDIS, startRedis } from '../../../test/kit/redis.js';
import { bundledScript, connect, REGISTER, script } from './export/kit/host.js';

const CONSOLE = { OTEL_MCP_ENABLED: 'true', OTEL_MCP_PROTOCOL: 'console' };

/** Calls a tool that never answers, and does `ending` in a timer. */
async function endDuringCall(ending: string, flags: string[]) {
  const code = `
    const server = createServer();
    server.registerTool('work', {}, () => new Promise(() => setTimeout(() => { ${ending} })));
    await serve(server);`;
  const host = await connect([...flags, ...script(code)], CONSOLE);
  host.call('work').catch(() => {});
  return host.exited;
}

test.each([
  ['an uncaught exception', 'throw new RangeError("x")', 1, 'on an uncaught RangeError, with exit code 1'],
  ['an unhandled rejection', 'Promise.reject(new TypeError("x"))', 1, 'on an uncaught TypeError, with exit code 1'],
  ['an exit with an error code', 'process.exit(3)', 3, 'with exit code 3'],
])('a call that is open at %s has failed, and the console tells of the crash', async (_, ending, code, how) => {
  const [bare, ours] = await Promise.all([endDuringCall(ending, []), endDuringCall(ending, REGISTER)]);
  expect([bare.code, ours.code, ours.stdout]).toEqual([code, code, bare.stdout]);
  expect(ours.stderr).toMatch(/FAILED +tools\/call work /);
  expect(ours.stderr).toContain(`CRASHED   The server crashed ${how}\n`);
  expect(ours.stderr).toMatch(/^work +1 +100% /m);
});

test('a call that is open at an orderly exit is cancelled', async () => {
  const { stderr } = await endDuringCall('process.exit(0)', REGISTER);
  expect(stderr).toMatch(/cancelled +tools\/call work /);
  expect(stderr).not.toContain('CRASHED');
});

/** A server that exits in the moment when its transport has written the reply to `echo`. */
const exitAtReply = (options: string, before = '') => `
  import { createRedisStore, instrumentMcpServer } from '@x/mcp-instrument';
  ${before}
  const { write } = process.stdout;
  process.stdout.write = (line) => {
    if (line.includes('last')) EXIT;
    return write.call(process.stdout, line);
  };
  await serve(instrumentMcpServer(createServer(), ${options}));`;

async function lastCall(code: string) {
  const host = await connect([...REGISTER, ...script(code)], CONSOLE);
  await host.call('echo', { message: 'last' });
  return (await host.exited).stderr;
}

test('a call whose reply has just been written is a success, also at a crash', async () => {
  const stderr = await lastCall(exitAtReply('{}').replace('EXIT', 'queueMicrotask(() => process.exit(1))'));
  expect(stderr).toMatch(/ok +tools\/call echo /);
});

describeWith(REDIS, 'with a healthy Redis', () => {
  test('a call that still waits for it at process.exit() is recorded', async () => {
    const redis = await startRedis();
    try {
      const before = `import { Redis } from 'ioredis'; const redis = new Redis('${redis.url}'); await redis.ping();`;
      const code = exitAtReply(`{ instanceKey: 'k', store: createRedisStore(redis) }`, before);
      const afterRecord = '(async () => { for (let n = 0; n < 20; n++) await 0; process.exit(0); })()';
      expect(await lastCall(code.replace('EXIT', afterRecord))).toMatch(/ok +tools\/call echo /);
    } finally {
      await redis.stop();
    }
  });
});

test('waiting for a store that never answers does not keep a process alive', async () => {
  const host = await connect(
    bundledScript(`
      import { instrumentMcpServer } from '@x/mcp-instrument';
      const store = { step: () => new Promise(() => {}), add() {}, trouble() {} };
      const server = instrumentMcpServer(createServer(), { instanceKey: 'k', store });
      server.registerTool('timers', {}, () => new Promise((resolve) => setTimeout(() => setImmediate(() => {
        resolve({ content: [{ type: 'text', text: process.getActiveResourcesInfo().join() }] });
      }), 600)));
      await serve(server);`),
  );
  await host.call('timers');
  expect(JSON.stringify(await host.call('timers'))).toMatch(/^(?!.*Timeout).*Wrap/);
});
