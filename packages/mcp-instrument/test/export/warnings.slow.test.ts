// A warning of ours changes nothing for a server whose stderr nobody reads.
import { startCollector } from './kit/collector.js';
import { bundledScript, connect, eventually, launch, REGISTER, script } from './kit/host.js';

/** Each call of `warn` makes the library give a warning that it has not given before. */
const WARNS = `
  import { startTelemetry } from '@x/mcp-instrument/telemetry';
  const server = createServer();
  let count = 0;
  server.registerTool('warn', {}, async () => {
    process.env['OTEL_MCP_WRONG_' + count++] = '1';
    await startTelemetry();
    await new Promise((resolve) => setTimeout(resolve, 10));
    return { content: [] };
  });
  await serve(server);`;

test('with export off, a closed stderr does not kill the server', async () => {
  const host = await connect(bundledScript(WARNS));
  host.child.stderr.destroy();
  for (let calls = 0; calls < 5; calls++) await host.call('warn');
  expect((await host.stop()).code).toBe(0);
});

test.each([
  ['prints nothing', ''],
  ['prints one line', "process.stdin.once('end', () => console.error('bye'));"],
])('with a collector that refuses, a closed stderr does not kill a server that %s', async (_, code) => {
  const collector = await startCollector({ answer: 'error' });
  const run = async (flags: string[]) => {
    const env = { ...collector.env, OTEL_MCP_BSP_SCHEDULE_DELAY: '1', OTEL_MCP_BLRP_SCHEDULE_DELAY: '1' };
    const host = launch([...flags, ...script(`${code} await serve();`)], env);
    host.child.stderr.destroy();
    await host.initialize();
    await eventually(async () => (await host.call('echo', { message: 'a' })) && collector.requests.length > 10);
    return (await host.stop()).code;
  };
  expect(await Promise.all([run([]), run(REGISTER)])).toEqual([0, 0]);
});

test('a full stderr does not keep the server alive', async () => {
  const fill = `
    import { writeSync } from 'node:fs';
    process.stderr;
    const fill = () => { for (const size of [4096, 1]) try { for (;;) writeSync(2, 'x'.repeat(size)); } catch {} };
    process.prependListener('warning', fill);`;
  const host = await connect(bundledScript(fill + WARNS));
  host.child.stderr.pause();
  for (let calls = 0; calls < 10; calls++) await host.call('warn');
  host.child.stdin.end();
  await eventually(() => host.child.exitCode === 0);
});

test.each([
  [[], true],
  [['--no-warnings'], false],
  [['--disable-warning=OTEL_MCP_UNKNOWN_SETTING'], false],
])("with %j, a warning reaches the host's listener, and Node decides whether it is printed", async (flags, printed) => {
  const listener = "process.on('warning', ({ code }) => console.error('heard', code));";
  const host = await connect([...flags, ...bundledScript(listener + WARNS)]);
  await host.call('warn');
  const { stderr } = await host.stop();
  expect(stderr).toContain('heard OTEL_MCP_UNKNOWN_SETTING');
  expect(stderr.includes('McpInstrumentWarning: OTEL_MCP_WRONG_0')).toBe(printed);
});
