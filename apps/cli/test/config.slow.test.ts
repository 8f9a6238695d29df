// Options without code, for the command and for `register`.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { call } from '../../../packages/mcp-instrument/test/kit/sdks.js';
import { emptyFolder, ROOT } from '../../../test/kit/folders.js';
import { behindRun, connectTo, node, runToEnd, SHOP } from './kit/command.js';
import { collect } from './kit/exported.js';
import { callOf, resultOf, send, startProxy, startTarget } from './kit/proxy.js';

const folder = emptyFolder({
  'my options/Saved.JSON': '\ufeff{\r\n  "errorRecording": "full"\r\n}\r\n',
  'options.cjs': "module.exports = { errorRecording: 'full' };",
  'options.mjs': "\ufeffexport default { errorRecording: 'full' };\r\n",
  'waits.mjs': "export default await new Promise((resolve) => setTimeout(resolve, 20, { errorRecording: 'full' }));",
  'logs.mjs': "console.log('Loading'); export default { errorRecording: 'type' };",
  'off.json': '{ "enabled": false }',
  'comma.json': '{\n  "enabled": true,\n}',
  'list.json': '[]',
  'typo.json': '{ "errorRecoding": "full" }',
  'throws.cjs': "throw new Error('No\\nRedis');",
  'named.mjs': 'export const options = {};',
  'options.yaml': '',
  'wide.json': Buffer.from('\ufeff{}', 'utf16le') as any,
});
const file = (name: string) => join(folder.path, name);
const REGISTER = pathToFileURL(join(ROOT, 'packages/mcp-instrument/dist/register.mjs')).href;
const ROUTES = { run: behindRun(SHOP), register: [SHOP[0], '--import', REGISTER, SHOP[1]] };
const FULL = 'The card was declined';

/** The error text that is exported for one failed call, and what was said on stderr. */
async function pay(command: string[], env = {}) {
  const otel = await collect();
  const client = await connectTo('legacy', command, { ...otel.env, ...env });
  expect((await call(client, 'pay', { card: 'visa' })).isError).toBe(true);
  await client.close();
  const [finished] = otel.events('mcp.request.finished').filter((event) => event['error.type']);
  return { recorded: !!finished, text: finished?.['exception.message'], stderr: client.stderr };
}

test.each([
  ['run', 'my options/Saved.JSON'],
  ['run', 'waits.mjs'],
  ['register', 'options.cjs'],
  ['register', 'options.mjs'],
  ['register', 'waits.mjs'],
])('%s reads %s from OTEL_MCP_CONFIG', async (route, name) => {
  expect(await pay(ROUTES[route], { OTEL_MCP_CONFIG: `"${file(name)}" ` })).toMatchObject({ text: FULL, stderr: '' });
});

test('a ~ that no shell has expanded is the home folder', async () => {
  const env = { OTEL_MCP_CONFIG: '~/options.cjs', HOME: folder.path };
  expect(await pay(ROUTES.register, env)).toMatchObject({ text: FULL, stderr: '' });
});

test('--config wins over both variables, and what the file logs stays out of stdout', async () => {
  const env = { OTEL_MCP_CONFIG: file('options.cjs'), OTEL_MCP_ERROR_RECORDING: 'full' };
  expect(await pay(behindRun(SHOP, '--config', file('logs.mjs')), env)).toEqual({
    recorded: true,
    stderr: 'Loading\n',
  });
});

test('with enabled: false, run only forwards', async () => {
  expect(await pay(behindRun(SHOP, '--config', file('off.json')))).toEqual({ recorded: false, stderr: '' });
});

test('proxy reads the file too', async () => {
  const target = await startTarget((_, response) => response.end(resultOf(FULL, 1, true)));
  const proxy = await startProxy(target.url, ['--config', file('options.mjs')]);
  await send(proxy.url, callOf('pay'));
  expect((await proxy.stop()).events('mcp.request.finished')).toMatchObject([{ 'exception.message': FULL }]);
});

test('OTEL_MCP_ERROR_RECORDING is the default, and a wrong value is a warning that exports no text', async () => {
  expect(await pay(ROUTES.register, { OTEL_MCP_ERROR_RECORDING: ' Full' })).toMatchObject({ text: FULL, stderr: '' });
  expect(await pay(ROUTES.run, { OTEL_MCP_ERROR_RECORDING: 'true' })).toEqual({
    recorded: true,
    stderr: expect.stringContaining('OTEL_MCP_ERROR_RECORDING must be type, normalized or full'),
  });
});

test.each([
  ['missing.json', 'It does not exist'],
  ['missing.mjs', 'It does not exist'],
  ['comma.json', 'JSON'],
  ['wide.json', 'UTF-8'],
  ['list.json', 'options must be an object'],
  ['typo.json', 'options.errorRecoding is not an option'],
  ['throws.cjs', 'No Redis'],
  ['named.mjs', 'no default export'],
  ['options.yaml', '.json, .mjs or .cjs'],
])('%s stops the command and its server with one line', (name, cause) => {
  const result = runToEnd(['run', '--config', file(name), '--', ...node('setInterval(() => {}, 1000)')]);
  expect(result).toMatchObject({ status: 2, stderr: expect.stringMatching(/^mcp-instrument: .*\n$/) });
  expect(result.stderr).toContain(file(name));
  expect(result.stderr).toContain(cause);
});

test('under register, a wrong file is one warning, and the server runs and is observed', async () => {
  const { recorded, stderr } = await pay(ROUTES.register, { OTEL_MCP_CONFIG: file('typo.json') });
  expect(recorded).toBe(true);
  expect(stderr.match(/OTEL_MCP_\w+/g)).toEqual(['OTEL_MCP_INVALID_CONFIG']);
  expect(stderr).toContain(`${file('typo.json')} cannot be used. options.errorRecoding`);
});

test('a required session id that is missing stops the command before any message passes', async () => {
  const { env } = await collect();
  const result = runToEnd(['run', '--', 'cat'], {
    env: { ...env, OTEL_MCP_REQUIRE_SESSION: 'true' },
    input: 'hello\n',
  });
  expect(result).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining('OTEL_MCP_SESSION_ID') });
});
