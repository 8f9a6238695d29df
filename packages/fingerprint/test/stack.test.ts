import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { computeFingerprint } from '../src/index.js';
import { errorWith } from './values.js';

const signatureOf = (...frames: string[]) => computeFingerprint(errorWith('Boom', frames)).inputs.stackSignature;

test.each([
  ['lines move', 'load (/srv/app/users.js:90:3)'],
  ['the install folder changes', 'load (file:///opt/my app (v2)/users.js?v=3:10:5)'],
  ['it runs on Windows', 'load (C:\\Program Files\\app\\users.js:10:5)'],
  ['it is awaited', 'async load (/srv/app/users.js:10:5)'],
  ['it is called as a method', 'Object.load [as handler] (/srv/app/users.js:10:5)'],
  ['a bundler renames it', 'load$1 (/srv/app/users.js:10:5)'],
  ['the bundle has a hex hash', 'load (/srv/app/users.4f3a2b1c9d.js:10:5)'],
  ['the bundle has a base64 hash', 'load (/srv/app/users-Bx-_kPqa.js:10:5)'],
  ['the file name has a version', 'load (/srv/app/users-1.2.3.js:10:5)'],
])('a frame is the same when %s', (_, frame) => {
  expect(signatureOf(frame)).toBe('load@users.js');
});

test('ordinary file names are not taken for hashed ones', () => {
  expect(signatureOf('a (/srv/user-provider.js:1:1)', 'b (/srv/app.services.js:1:1)')).toBe(
    'a@user-provider.js,b@app.services.js',
  );
});

test('minified names, which change with each build, are left out', () => {
  expect(signatureOf('Xe.load (/srv/main.js:1:9100)', 't (/srv/main.js:1:400)')).toBe('?.load@main.js,?@main.js');
});

test.each([
  'process.processTicksAndRejections (node:internal/process/task_queues:95:5)',
  'async node:internal/deps/undici/undici:14976:13',
  'Array.map (<anonymous>)',
  'async Promise.all (index 3)',
  'run (/srv/node_modules/@modelcontextprotocol/sdk/dist/esm/server/mcp.js:1:1)',
  'run (C:\\srv\\node_modules\\@modelcontextprotocol\\server\\dist\\index.mjs:1:1)',
  'run (/srv/node_modules/@opentelemetry/context-async-hooks/build/manager.js:1:1)',
  'run (/srv/node_modules/@x/mcp-instrument/dist/index.mjs:1:1)',
  'run (/srv/node_modules/.pnpm/@x+mcp-instrument@0.1.0/index.mjs:1:1)',
  `run (${join(__dirname, '../../mcp-instrument/src/tap.ts')}:1:1)`,
  `run (${pathToFileURL(join(__dirname, '../../mcp-instrument/dist/index.mjs'))}:1:1)`,
  'McpServer.mcpInstrumentTool [as executeToolHandler] (/srv/bundle.js:1:1)',
])('%s is never part of a signature', (frame) => {
  expect(signatureOf(frame)).toBe('');
});

test.each([
  '/home/ana/shop/packages/fingerprint/src/scan.ts',
  '/home/ana/shop/packages/fingerprint/dist/scan.ts',
  '/home/ana/shop/packages/mcp-instrument/src/scan.ts',
  '/home/ana/shop/packages/@x/billing/scan.ts',
])("a user's frame in %s counts, although the folder is named like ours", (path) => {
  expect(signatureOf(`read (${path}:1:1)`)).toBe('read@scan.ts');
});

test.each([
  ['/srv/tools/orders.js:7:1', 'Error@orders.js:7'],
  ['async file:///srv/orders.4f3a2b1c9d.mjs?v=2:7:1', 'Error@orders.mjs:7'],
  ['Object.<anonymous> (C:\\srv\\orders.cjs:7:1)', 'Error@orders.cjs:7'],
  ['Server.<anonymous> (/srv/orders.js:7:1)', 'Error@orders.js:7'],
  ['Script for Alice Smith:7:1', 'Error@<anonymous>:7'],
])('the file stands in for the anonymous function of %s', (frame, signature) => {
  expect(computeFingerprint(errorWith('Boom', [frame])).signature).toBe(signature);
});

test("a dependency's frames do not count beside the program's own, so upgrading it changes nothing", () => {
  expect(signatureOf('parse (/srv/node_modules/pg/parser.js:1:1)', 'load (/srv/users.js:1:1)')).toBe('load@users.js');
});

test('a server run by npx is known by its package frames', () => {
  const frame = 'read (/home/a/.npm/_npx/9f/node_modules/@modelcontextprotocol/server-filesystem/dist/lib.js:1:1)';
  expect(signatureOf(frame)).toBe('read@lib.js');
});

test('message text that looks like a frame is not one', () => {
  const error = errorWith('Child died\n    at fake (/srv/child.js:1:1)', ['spawn (/srv/jobs.js:7:1)']);
  expect(computeFingerprint(error)).toMatchObject({
    signature: 'Error@spawn:7',
    inputs: { stackSignature: 'spawn@jobs.js' },
  });
});

describe('no message text reaches the signature', () => {
  const FAKE = '\n    at alice (/srv/child.js:1:1)';
  const thrown = (message: string, fields = {}) => errorWith(message, ['spawn (/srv/jobs.js:7:1)'], fields);

  test.each<[string, unknown, string]>([
    ['the message starts as the heading does', thrown('Error: Error: Error: Died' + FAKE), 'Error@spawn:7'],
    ['the message starts with a frame', thrown(FAKE), 'Error@spawn:7'],
    ['the error names a field', thrown('Died' + FAKE, { instancePath: '/a' }), 'Error@spawn:7'],
    ['the message was prefixed', thrown('Died' + FAKE, { message: 'Job: Died' + FAKE }), 'Error'],
    ['the message was replaced', thrown('Died' + FAKE, { message: 'Redacted' }), 'Error'],
    ['the message was emptied', thrown('Died' + FAKE, { message: '' }), 'Error'],
    ['a cause is appended to a stack without frames', { message: 'No', stack: 'Error: No\nBy: x' + FAKE }, 'Object'],
    ['a tool result has a stack', { isError: true, content: [], stack: 'Error' + FAKE }, 'MCPToolError'],
    ['a function is named after input', errorWith('No', ['Alice Smith (/srv/a.js:7:1)']), 'Error@a.js:7'],
  ])('when %s', (_, value, signature) => {
    expect(computeFingerprint(value).signature).toBe(signature);
  });
});

test('frames are found when the message was changed after the throw', () => {
  const error = Object.assign(errorWith('one\ntwo', ['load (/srv/users.js:1:1)']), {
    message: 'While loading: one\ntwo',
  });
  expect(computeFingerprint(error).inputs.stackSignature).toBe('load@users.js');
});

test.each([
  [undefined, 5],
  [0, 0],
  [2, 2],
  [7, 7],
  [Infinity, 8],
  [-1, 5],
  [NaN, 5],
])('stackFrames %p gives %d frames', (stackFrames, count) => {
  const error = errorWith(
    'Boom',
    Array.from({ length: 8 }, (_, i) => `step${i} (/srv/a.js:1:1)`),
  );
  expect(computeFingerprint(error, {}, { stackFrames }).inputs.stackSignature.split('@').length - 1).toBe(count);
});

test('the readable signature has at most 60 characters', () => {
  expect(computeFingerprint(errorWith('Boom', [`${'long'.repeat(30)} (/srv/a.js:1:1)`])).signature).toHaveLength(60);
});

test('a real throw is known by the function that threw', () => {
  const charge = () => new Error('Declined');
  expect(computeFingerprint(charge()).inputs.stackSignature).toMatch(/^charge@stack\.test\.ts,/);
});
