// `register` says so when a process serves MCP unobserved, and only then.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execFileSync } from 'node:child_process';
import { callOnce, eventually, launch, PACKAGE, REGISTER, script } from './kit/host.js';

const WARNING = /OTEL_MCP_NOT_HOOKED.*bundled.*instrumentMcpServer.*mcp-instrument run -- COMMAND/g;
const INHERITED = { NODE_OPTIONS: REGISTER.join(' ') };
const folder = mkdtempSync(join(tmpdir(), 'unhooked-'));
const BUNDLE = join(folder, 'bundled.mjs');
afterAll(() => rmSync(folder, { recursive: true }));

beforeAll(() => {
  const flags = ['--no-config', '--no-dts', '--logLevel', 'error', '--deps.alwaysBundle', '**', '-d', folder];
  const tsdown = join(PACKAGE, '../../node_modules/.bin/tsdown');
  execFileSync(tsdown, ['test/export/fixtures/bundled.mjs', ...flags], { cwd: PACKAGE, stdio: 'pipe' });
});

const asModule = (code: string) => ['--input-type=module', '-e', code];
const bundled = (code: string) => asModule(`import * as app from ${JSON.stringify(BUNDLE)}; ${code}`);

test('a bundled stdio server gives one warning, and the same replies', async () => {
  const args = bundled('await app.serve();');
  const [bare, ours] = await Promise.all([callOnce({}, args), callOnce({}, [...REGISTER, ...args])]);
  expect(ours.stderr.match(WARNING)).toHaveLength(1);
  expect(ours.stdout).toEqual(bare.stdout);
});

const SERVER = JSON.stringify(script('await serve();'));
const spawn = (stdio: string) =>
  `const child = child_process.spawn(process.execPath, ${SERVER}, { stdio: '${stdio}' });`;

test.each([
  [
    'a bundle that instruments itself',
    bundled("await app.serve((await import('@x/mcp-instrument')).instrumentMcpServer(app.createServer()));"),
  ],
  ['a launcher that hands its streams on', ['-e', spawn('inherit')]],
  [
    'a launcher that pipes',
    ['-e', `${spawn('pipe')} process.stdin.pipe(child.stdin); child.stdout.pipe(process.stdout);`],
  ],
])('%s gives none', async (_, args) => {
  expect((await callOnce(INHERITED, args)).stderr).toBe('');
});

test.each([
  ['prints a reply', `console.log('{"jsonrpc":"2.0","id":1,"result":{"serverInfo":{}}}')`],
  ['serves another JSON-RPC', `process.stdin.on('data', () => console.log('{"jsonrpc":"2.0","id":1,"result":{}}'))`],
])('a program that %s gives none', async (_, code) => {
  const host = launch([...REGISTER, '-e', code]);
  host.send({ id: 1, method: 'hello' });
  expect(await host.stop()).toMatchObject({ code: 0, stderr: '', stdout: [expect.stringContaining('jsonrpc')] });
});

describe('over HTTP', () => {
  const headers = {
    'content-type': 'application/json',
    accept: 'application/json, text/event-stream',
    'mcp-protocol-version': '2025-06-18',
  };

  async function listen(handler: string, flags = REGISTER) {
    const code = `
      import http from 'node:http';
      const listener = http.createServer(${handler}).listen(0, '127.0.0.1', () => console.log(listener.address().port));
      process.stdin.on('end', () => process.exit()).resume();`;
    const host = launch([...flags, ...bundled(code)]);
    await eventually(() => host.output.stdout.length);
    return { ...host, url: `http://127.0.0.1:${host.output.stdout[0]}` };
  }

  async function stderrAfterPing(host: Awaited<ReturnType<typeof listen>>) {
    const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'ping' });
    for (let pings = 0; pings < 2; pings++) await (await fetch(host.url, { method: 'POST', headers, body })).text();
    return (await host.stop()).stderr;
  }

  test('a bundled server gives one warning', async () => {
    expect((await stderrAfterPing(await listen('app.handle'))).match(WARNING)).toHaveLength(1);
  });

  test.each([
    ['a web server that knows no MCP', 'response.writeHead(404).end()'],
    [
      'a proxy on node:http',
      "request.pipe(http.request(TARGET, { method: 'POST', headers: request.headers }, (reply) => reply.pipe(response)))",
    ],
    [
      'a proxy on fetch',
      `response.end(await (await fetch(TARGET, { method: 'POST', headers: ${JSON.stringify(headers)}, body: request, duplex: 'half' })).text())`,
    ],
  ])('%s gives none', async (_, answer) => {
    const target = await listen('app.handle', []);
    const host = await listen(`async (request, response) => ${answer.replace('TARGET', `'${target.url}'`)}`);
    expect(await stderrAfterPing(host)).toBe('');
  });
});
