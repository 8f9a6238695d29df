import { mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expectCall, startCollector } from './kit/collector.js';
import { callOnce, connect, launch, official, PACKAGE, REGISTER, script } from './kit/host.js';

const folder = realpathSync(mkdtempSync(join(tmpdir(), 'register-')));
afterAll(() => rmSync(folder, { recursive: true }));

test('a server that is started through a bin link is named after its package', async () => {
  const collector = await startCollector();
  symlinkSync(official('server-everything'), join(folder, 'bin'));
  await callOnce(collector.env, ['--import', join(PACKAGE, 'dist/register.mjs'), join(folder, 'bin')]);
  expect(collector.records('traces')[0].resource).toMatchObject({
    'service.name': '@modelcontextprotocol/server-everything',
    'service.version': require(join(official('server-everything'), '../../package.json')).version,
    'service.instance.id': expect.stringMatching(/^[\da-f-]{36}$/),
  });
});

const V1 = ['@modelcontextprotocol/sdk/server/mcp.js', '@modelcontextprotocol/sdk/server/stdio.js'];
const V2 = ['@modelcontextprotocol/server', '@modelcontextprotocol/server/stdio'];
const EARLY = ['mcp-sdk-early/server/mcp.js', 'mcp-sdk-early/server/stdio.js'];
const CONNECT = 'server.connect(new stdio.StdioServerTransport())';

test.each([
  ['v1 as ESM', 'module', V1, CONNECT],
  ['v1 as CommonJS', 'commonjs', V1, CONNECT],
  ['v2 as ESM', 'module', V2, CONNECT],
  ['v2 as CommonJS', 'commonjs', V2, CONNECT],
  ['v2 behind serveStdio', 'module', V2, 'stdio.serveStdio(() => server)'],
  ['an early v1', 'module', EARLY, CONNECT],
])('%s is hooked, down to the class of a thrown error', async (_, type, [sdk, stdio], start) => {
  const collector = await startCollector();
  const load = type === 'module' ? 'await import' : 'require';
  const code = `
    const { McpServer } = ${load}('${sdk}'), stdio = ${load}('${stdio}');
    const server = new McpServer({ name: 'one', version: '1' });
    const fail = () => { throw new RangeError('no'); };
    server.registerTool ? server.registerTool('fail', {}, fail) : server.tool('fail', fail);
    ${start};`;
  const host = await connect([...REGISTER, `--input-type=${type}`, '-e', code], collector.env);
  await host.call('fail');
  await host.stop();
  expectCall(collector, 'fail');
  const span = collector.records('traces').find(({ name }) => name === 'tools/call fail');
  expect(span.attributes['mcp.failure.error_class']).toBe('RangeError');
});

test.each(['module', 'commonjs'])('a low-level Server is hooked as %s', async (type) => {
  const collector = await startCollector();
  const load = type === 'module' ? 'await import' : 'require';
  const code = `
    const { Server } = ${load}('@modelcontextprotocol/sdk/server/index.js'), stdio = ${load}('${V1[1]}');
    const server = new Server({ name: 'one', version: '1' }, { capabilities: {} });
    ${CONNECT};`;
  await (await connect([...REGISTER, `--input-type=${type}`, '-e', code], collector.env)).stop();
  expect(collector.names('traces')).toEqual(['initialize']);
});

test('an explicit call and its options win', async () => {
  const collector = await startCollector();
  const code = `
    import { instrumentMcpServer } from '@x/mcp-instrument';
    await serve(instrumentMcpServer(createServer(), { capture: { arguments: true } }));`;
  await callOnce(collector.env, [...REGISTER, ...script(code)]);
  expectCall(collector);
  const span = collector.records('traces').find(({ name }) => name === 'tools/call echo');
  expect(span.attributes['gen_ai.tool.call.arguments']).toBe('{"message":"hello"}');
});

// A debugger is told of every script that has been loaded, whether as ESM or as CommonJS.
const REPORT = `
  const session = new (await import('node:inspector')).Session(), scripts = [];
  session.connect();
  session.on('Debugger.scriptParsed', ({ params }) => scripts.push(params.url));
  session.post('Debugger.enable');
  session.disconnect();
  console.error(JSON.stringify({
    sdk: scripts.flatMap((url) => url.match(/dist.sdk\\.[cm]js|opentelemetry.sdk|grpc-js/) ?? []),
    handlers: ['SIGINT', 'SIGTERM', 'beforeExit'].filter((name) => process.listenerCount(name)),
    opened,
  }));`;
const WATCH = `
  import { createHook } from 'node:async_hooks';
  const opened = [];
  createHook({ init: (_, type) => /Timeout|TCP|WORKER/.test(type) && opened.push(type) }).enable();`;

test.each([
  ['register with export off', REGISTER, {}, 'await serve();'],
  ['startTelemetry with export off', [], {}, "await (await import('@x/mcp-instrument/telemetry')).startTelemetry();"],
  ['the main entry', [], { OTEL_MCP_ENABLED: 'true' }, "await import('@x/mcp-instrument');"],
  ['register in a process that connects no server', REGISTER, { OTEL_MCP_ENABLED: 'true' }, ''],
])('%s loads no SDK and opens nothing', async (_, flags, env, code) => {
  const args = [...flags, ...script(WATCH + code + REPORT)];
  const { stderr } = await launch(args, { OTEL_MCP_ENABLED: 'false', ...env, OTEL_MCP_PROTOCOL: 'console' }).stop();
  expect(JSON.parse(stderr)).toEqual({ sdk: [], handlers: [], opened: [] });
});

test('the same probe sees the SDK when export is on', async () => {
  const env = { OTEL_MCP_ENABLED: 'true', OTEL_MCP_PROTOCOL: 'console' };
  const { stderr } = await launch([...REGISTER, ...script(`${WATCH}await serve();${REPORT}`)], env).stop();
  expect(JSON.parse(stderr).sdk).toEqual(['dist/sdk.cjs']);
});

test('a required session id that is invalid stops the start, without showing it', async () => {
  const env = { OTEL_MCP_ENABLED: 'true', OTEL_MCP_REQUIRE_SESSION: 'true', OTEL_MCP_SESSION_ID: 'not valid' };
  const { code, stderr } = await launch([...REGISTER, '-e', ''], env).exited;
  expect(code).toBe(1);
  expect(stderr).toContain('OTEL_MCP_SESSION_ID must be set');
  expect(stderr).not.toContain('not valid');
});

test("the host's CommonJS loads as before, also beside another loader, and nothing is deprecated", async () => {
  const file = join(folder, 'probe.cjs');
  writeFileSync(file, 'console.log(typeof require.cache, typeof require.extensions);');
  const load = ['--input-type=module', '-e', `import ${JSON.stringify(file)};`];
  const other = ['--no-warnings', '--loader', 'data:text/javascript,export const load = (u, c, next) => next(u, c)'];
  for (const flags of [['--throw-deprecation'], other]) {
    const ended = await launch([...flags, ...REGISTER, ...load]).exited;
    expect(ended).toMatchObject({ code: 0, stdout: ['object object'], stderr: '' });
  }
});
