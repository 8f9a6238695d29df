import { spawnSync } from 'node:child_process';
import { cpSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { emptyFolder } from '../../../test/kit/folders.js';
import { call } from '../../../packages/mcp-instrument/test/kit/sdks.js';
import { serviceNameOf } from '../src/run/service-name.js';
import { BASE_ENV, behindRun, connectTo, launch, MAIN, node, runToEnd, SHOP } from './kit/command.js';
import { collect, FINGERPRINT, OUTCOME, TRANSPORT_FAILURE } from './kit/exported.js';

test.each([
  ['legacy', '2025-11-25'],
  ['modern', '2026-07-28'],
])('a %s client gets its replies, and the collector spans, a loop and drift', async (era, version) => {
  const otel = await collect();
  const client = await connectTo(era, behindRun(SHOP), otel.env);
  await client.listTools();
  expect((await call(client, 'echo', { message: 'grüß 😀' })).content[0].text).toBe('grüß 😀');
  for (let tries = 0; tries < 3; tries++) await call(client, 'pay', { card: 'visa' });
  await call(client, 'redeploy');
  await client.listTools();
  await client.close();

  expect(otel.calls('echo')).toMatchObject([
    { [OUTCOME]: 'success', 'mcp.transport': 'stdio', 'mcp.protocol.version': version },
  ]);
  const [fingerprint, ...others] = otel.calls('pay').map((span) => span[FINGERPRINT]);
  expect(others).toEqual([fingerprint, fingerprint]);
  expect(otel.events('mcp.loop.detected')).toMatchObject([{ [FINGERPRINT]: fingerprint }]);
  expect(otel.events('mcp.tool.schema_drift.detected')).toMatchObject([{ 'gen_ai.tool.name': 'pay' }]);
  expect(otel.names('metrics')).toContain('mcp.server.session.duration');
  expect(otel.records('traces')[0].resource['service.name']).toBe('stdio-shop');
  expect(Buffer.concat(otel.requests.map(({ body }) => body)).toString()).not.toMatch(/grüß|visa|declined/);
  expect(client.stderr).toBe('');
});

test('export over gRPC finds its optional peer', async () => {
  const otel = await collect({ protocol: 'grpc' });
  const run = launch(['run', '--', ...SHOP], otel.env);
  run.send({ id: 1, method: 'ping' });
  await run.printed(/"id":1/);
  run.child.stdin.end();
  await run.ended;
  expect(otel.spans('ping')).toHaveLength(1);
});

test('the server keeps its stderr, folder, arguments and environment, less our settings', () => {
  const cwd = realpathSync(emptyFolder().path);
  const server = node('console.error(JSON.stringify([process.cwd(), process.argv.slice(1), process.env]))');
  const env = { TOKEN: 'a b', OTEL_SERVICE_NAME: 'own', OTEL_MCP_HEADERS: 'key=secret' };
  const { stderr, stdout, status } = runToEnd(['run', ...server, '--', '--help', '', '$HOME *'], { cwd, env });
  const [folder, args, seen] = JSON.parse(stderr);
  expect({ folder, args, stdout, status }).toEqual({
    folder: cwd,
    args: ['--help', '', '$HOME *'],
    stdout: '',
    status: 0,
  });
  expect(seen).toMatchObject({ TOKEN: 'a b', OTEL_SERVICE_NAME: 'own' });
  expect(Object.keys(seen).filter((name) => name.startsWith('OTEL_MCP_'))).toEqual([]);
});

test('the output of a server that exits at once is not lost', () => {
  expect(runToEnd(['run', '--', 'sh', '-c', 'printf early; exit 3'])).toMatchObject({ stdout: 'early', status: 3 });
});

test('messages pass although the library cannot be loaded', () => {
  const broken = emptyFolder().path;
  cpSync(dirname(MAIN), broken, { recursive: true, filter: (file) => !basename(file).startsWith('observation-') });
  const options = { input: 'hello\n', encoding: 'utf8', env: BASE_ENV } as const;
  expect(spawnSync(process.execPath, [join(broken, 'main.mjs'), 'run', 'cat'], options)).toMatchObject({
    status: 0,
    stdout: 'hello\n',
    stderr: expect.stringContaining('Nothing was observed'),
  });
});

test('a call that is open when the server dies is a transport failure', async () => {
  const otel = await collect();
  const client = await connectTo('legacy', behindRun(SHOP), otel.env);
  await client.listTools();
  const replies = await Promise.all([call(client, 'hang'), call(client, 'exit', { code: 3 })]);
  expect(replies).toMatchObject([{ code: -32000 }, { code: -32000 }]);
  expect([...otel.calls('hang'), ...otel.calls('exit')]).toMatchObject([TRANSPORT_FAILURE, TRANSPORT_FAILURE]);
});

test('stray lines are counted, and their text stays out of the export', async () => {
  const otel = await collect();
  const client = await connectTo('legacy', behindRun(SHOP), { ...otel.env, OTEL_MCP_ERROR_RECORDING: 'full' });
  await call(client, 'print', { line: 'password hunter2\n\r\n{"id":1,"result":"a JSON log line"}' });
  await call(client, 'print', { line: 'more\n'.repeat(148) });
  await client.close();

  const events = otel.events('mcp.server.stray_output');
  expect(events[0]).toEqual({ 'mcp.server.stray_output.lines': 1, 'mcp.server.stray_output.bytes': 17 });
  expect(events.map((event) => event['mcp.server.stray_output.lines'])).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 100]);
  const { sum } = otel.records('metrics').findLast(({ name }) => name === 'mcp.server.stray_output');
  expect(Object.values(sum.points[0])).toContain(150);
  expect(Buffer.concat(otel.requests.map(({ body }) => body)).toString()).not.toMatch(/hunter2|log line/);
});

test.each([
  ['uvx mcp-server-git --repository .', 'mcp-server-git'],
  ['npx -y @playwright/mcp@latest', '@playwright/mcp'],
  ['npx --no -- notes', 'notes'],
  ['/usr/bin/node /srv/notes/dist/index.js', 'notes'],
  ['python3.12 -m weather', 'weather'],
  ['C:\\tools\\excel.exe secret', 'excel'],
  ['node server.js', 'server'],
  ['uv --directory /srv/weather run main.py', 'weather'],
  ['uv run --with mcp[cli] mcp run /srv/weather/server.py', 'weather'],
  ['uvx --from=git+https://token@git.example/a mcp-notes', 'mcp-notes'],
  ['go run .', 'go'],
  ['docker run -i --rm -e TOKEN=secret mcp/github:1.2', 'github'],
  ['docker run --label secret image', 'docker'],
  ['node -e code secret', 'node'],
  ['python -v shop.py secret', 'python'],
  ['./mcp secret', 'mcp'],
  ['npx --token secret thing', 'npx'],
])('the service of `%s` is named %s', (command, name) => {
  expect(serviceNameOf(command.split(' '))).toBe(name);
});

test.each([
  ['is missing', ['no-such-server'], 127, 'was not found'],
  ['is missing behind a shell', ['sh', '-c', 'no-such-server'], 127, 'was not found'],
  ['is a folder', [__dirname], 126, 'could not be run'],
])('a command that %s is in the report', async (_, command, code, words) => {
  const journal = emptyFolder().path;
  expect(await launch(['run', '--journal', journal, '--', ...command]).ended).toMatchObject({ code });
  expect(runToEnd(['report', '--journal', journal]).stdout).toContain(`! The server's command ${words}`);
});
