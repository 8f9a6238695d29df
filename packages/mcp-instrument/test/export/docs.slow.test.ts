import { execSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { read, snippets } from '../../../../test/kit/folders.js';
import { SETTINGS, type Setting } from '../../src/telemetry/settings/table.js';
import { expectCall, startCollector } from './kit/collector.js';
import { callOnce, connect, launch, PACKAGE } from './kit/host.js';

const [EXPORT, HOSTING] = ['docs/export.md', 'docs/hosting.md'];
const SERVER = join(PACKAGE, 'node_modules/@modelcontextprotocol/server-everything/dist/index.js');

/** The cells of the table under a heading, without its head. */
function rows(heading: string): string[][] {
  const lines = read(EXPORT).split(`\n## ${heading}\n`)[1].split('\n## ')[0].split('\n');
  const cells = (line: string) => line.split('|').map((cell) => cell.trim().replaceAll('`', ''));
  return lines.filter((line) => line.startsWith('| `')).map((line) => cells(line).slice(1));
}

const asModule = (code: string) => ['--input-type=module', '-e', code];

async function sayHello(code: string, env: Record<string, string>) {
  const host = await connect(asModule(code), env);
  await host.call('hello');
  expect(await host.stop()).toMatchObject({ code: 0, stderr: '' });
}

test('the settings table is the one in the code', () => {
  const expected = Object.entries<Setting>(SETTINGS).map(([name, setting]) => [
    name,
    setting.default ?? '',
    setting.perSignal ? 'yes' : '',
  ]);
  expect(rows('Settings').map((cells) => cells.slice(0, 3))).toEqual(expected);
});

test('the warnings table has the codes that export gives', () => {
  const folder = join(PACKAGE, 'src');
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((file) =>
    /^(telemetry|platform.sender).*\.ts$/.test(file),
  );
  const source = files.map((file) => readFileSync(join(folder, file), 'utf8')).join();
  const codes = [...source.matchAll(/warn(?:At)?Once\(\s*'(\w+)'/g)].map(([, code]) => code);
  expect(new Set(rows('Warnings').map(([code]) => code))).toEqual(new Set(codes));
});

test('the first command prints the console report', async () => {
  const [variables, command] = snippets(EXPORT, 'sh')[0].trim().split(' node ');
  const env = Object.fromEntries(variables.split(' ').map((pair) => pair.split('=')));
  const args = command.split(' ').map((word) => (word === 'server.js' ? SERVER : word));
  expect((await callOnce(env, args)).stderr).toMatch(/ok +tools\/call echo/);
});

describe('the desktop configuration', () => {
  const { args, env } = JSON.parse(snippets(EXPORT, 'json')[0]).mcpServers.notes;
  const register = () => execSync(snippets(EXPORT, 'sh')[1], { cwd: PACKAGE, encoding: 'utf8' }).trim();

  test('delivers with the path that the command prints', async () => {
    const collector = await startCollector();
    expect(register()).toContain(args[1].split('/@x')[1]);
    await callOnce({ ...env, OTEL_MCP_ENDPOINT: collector.url }, [args[0], register(), SERVER]);
    expectCall(collector);
  });

  test('delivers through a launcher, which itself exports nothing', async () => {
    const collector = await startCollector();
    const launcher = `child_process.spawnSync(process.execPath, [${JSON.stringify(SERVER)}], { stdio: 'inherit' })`;
    const options = { OTEL_MCP_ENDPOINT: collector.url, NODE_OPTIONS: `--import ${register()}` };
    await callOnce({ ...env, ...options }, ['-e', launcher]);
    expectCall(collector);
    expect(collector.names('logs').filter((name) => name === 'mcp.server.ready')).toHaveLength(1);
  });
});

test('starting export in code delivers', async () => {
  const collector = await startCollector();
  await sayHello(snippets(EXPORT, 'js')[0], collector.env);
  expectCall(collector, 'hello');
});

test('the branding example reads its own variables', async () => {
  const collector = await startCollector();
  const env = { ACME_OTEL_ENABLED: 'true', ACME_OTEL_ENDPOINT: collector.url, ACME_SESSION_ID: 's1' };
  await launch(asModule(snippets(EXPORT, 'js')[1]), env).exited;
  expect(collector.records('logs')[0].resource).toMatchObject({
    'service.name': 'acme-tools',
    'acme.session.id': 's1',
  });
});

test("a host's own SDK gets the spans", async () => {
  const collector = await startCollector();
  await sayHello(snippets(HOSTING, 'js')[0], { OTEL_EXPORTER_OTLP_ENDPOINT: collector.url });
  expect(collector.names('traces')).toContain('tools/call hello');
});

test('the Lambda handler has delivered when it returns', async () => {
  const collector = await startCollector();
  const event = {
    rawPath: '/mcp',
    requestContext: { domainName: 'notes.example', http: { method: 'POST' } },
    headers: { 'content-type': 'application/json', accept: 'application/json, text/event-stream' },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'hello' } }),
  };
  const invoke = `console.log((await handler(${JSON.stringify(event)})).statusCode); process.kill(process.pid, 'SIGKILL');`;
  const { stdout } = await launch(asModule(snippets(HOSTING, 'js')[1] + invoke), collector.env).exited;
  expect(stdout).toEqual(['200']);
  expectCall(collector, 'hello');
});
