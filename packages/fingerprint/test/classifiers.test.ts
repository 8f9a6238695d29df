import { computeFingerprint, DEFAULT_CLASSIFIERS } from '../src/index.js';
import { errorWith, toolError } from './values.js';

const CASES: [string, unknown][] = [
  ['validation', errorWith('Nope', [], { name: 'ZodError' })],
  ['validation', '"email" is required'],
  ['validation', { code: -32602, message: 'Nope' }],
  ['timeout', 'network request timed out'],
  ['timeout', new DOMException('Aborted', 'TimeoutError')],
  ['network', errorWith('Invalid state', [], { cause: errorWith('Gone', [], { code: 'ECONNRESET' }) })],
  ['network', 'getaddrinfo ENOTFOUND db'],
  ['auth', errorWith('invalid token', [], { status: 401 })],
  ['auth', toolError('HTTP 401: invalid token')],
  ['auth', errorWith('Nope', [], { code: 'EPERM' })],
  ...[
    'Unauthorized',
    'Forbidden',
    'Permission denied',
    'Access denied',
    'Not authorized',
    'Insufficient permissions',
    'Invalid API key',
  ].map((text): [string, unknown] => ['auth', text]),
  ['dependency', errorWith('Nope', [], { response: { status: 502 } })],
  ['dependency', "Cannot find module 'sharp'"],
  ['serialization', 'Unexpected token } in JSON'],
  ['serialization', 'Invalid JSON'],
  ['serialization', 'Invalid TOML document: invalid value'],
  ['validation', 'Expected number'],
  ['validation', 'Missing parameter: city'],
  ['validation', 'weight is not a number'],
  ['timeout', 'The query took too long'],
  ['timeout', 'No response within 30s'],
  ['network', 'Lost connection to the server'],
  ['network', 'SSL handshake failed'],
  ['auth', 'invalid signature'],
  ['auth', 'Your account lacks the required role'],
  ['dependency', 'sharp is not installed'],
  ['serialization', "invalid character 'x' looking for beginning of value"],
  ['serialization', 'Invalid UTF-8 sequence'],
  ['internal', "Cannot access 'timeout' before initialization"],
  ['internal', 'list index out of range'],
  ['auth', 'The API key is invalid'],
  ['internal', "Cannot read properties of undefined (reading 'timeout')"],
  ['internal', 'User 401 not found'],
  ['internal', null],
  ['dependency', '429'],
  ['dependency', errorWith('Nope', [], { status: 429 })],
  ['dependency', 'Request failed with status code 429'],
  ['auth', 'API token is invalid.'],
  ['auth', 'Unauthorized: Invalid token'],
  ['auth', 'Invalid token'],
  ['auth', 'Forbidden: a role is required'],
  ['auth', '{"ok":false,"error":"invalid_auth"}'],
  ['validation', 'Invalid page token'],
  ['validation', 'Invalid token at position 4'],
  ['validation', 'Missing city argument'],
  ['serialization', 'zip: not a valid zip file'],
  ['serialization', 'Failed to load the document: Invalid PDF structure.'],
  ['auth', "Invalid API key. Keys should start with 'sk'."],
  ['auth', 'API key not valid. Please pass a valid API key.'],
  ['auth', 'invalid session: token is expired'],
  ['auth', 'API Error: Forbidden. Invalid permissions'],
  ['auth', 'You do not have access. The request was invalid.'],
  ['auth', 'You must be logged in'],
  ['validation', 'Invalid model: it does not exist or you do not have access to it'],
  ['dependency', 'Rate limited. Create an API key for higher limits.'],
  ['dependency', 'Too many requests: you must be patient'],
  ['dependency', 'the server is currently unable to handle the request'],
  ['dependency', 'Command failed: terraform plan\n/bin/sh: 1: terraform: not found\n'],
  ['internal', 'Command failed: kubectl get pod web\npod "web" not found'],
  ...[
    'invalid x-api-key',
    'Your token is not valid',
    'The security token included in the request is invalid',
    'The API key you provided is incorrect',
    'Access token is required',
    'Missing apiKey: an apiKey is required',
    'Token has been revoked',
    'Invalid username or password',
    'Invalid email or password',
  ].map((text): [string, unknown] => ['auth', text]),
  ['validation', 'Password is required'],
  ['validation', 'The token count is invalid'],
  ['validation', 'The page token is not valid'],
  ['validation', 'Unknown unit: smoot'],
  ['validation', 'Unknown shape "blob". Supported shapes: box, ball'],
  ['validation', 'A title cannot contain a slash'],
  ['internal', 'Unknown user: ana'],
  ['dependency', 'Request was throttled'],
  ['dependency', 'Blocked due to excessive requests'],
  ['dependency', 'circuit_breaking_exception: Data too large'],
  ['validation', 'Error: Provide either url or id'],
  ['timeout', 'Timed out. Please specify a longer wait.'],
  ['internal', 'It broke. Please provide the request id to support.'],
];

test.each(CASES)('%s is the category of %p, and the first default classifier that matches it', (category, err) => {
  expect(computeFingerprint(err).category).toBe(category);
  expect(DEFAULT_CLASSIFIERS.find((classifier) => classifier.match(err, {}))?.name).toBe(category);
});

test('the default classifiers come in a fixed order', () => {
  expect(DEFAULT_CLASSIFIERS.map(({ name }) => name).join(' ')).toBe(
    'validation timeout network auth dependency serialization internal',
  );
  expect(Object.isFrozen(DEFAULT_CLASSIFIERS)).toBe(true);
});

test('a default classifier can be given priority', () => {
  const classifiers = DEFAULT_CLASSIFIERS.filter(({ name }) => name === 'network');
  expect(computeFingerprint('network request timed out', {}, { classifiers }).category).toBe('network');
});

test('a custom classifier runs first, sees the value and context, and changes the fingerprint', () => {
  const result = toolError('Invalid card');
  const match = jest.fn(() => true);
  const custom = computeFingerprint(result, { toolName: 'pay' }, { classifiers: [{ name: 'billing', match }] });
  expect(match).toHaveBeenCalledWith(result, { toolName: 'pay', origin: 'tool_error', text: 'Invalid card' });
  expect(custom.category).toBe('billing');
  expect(custom.fingerprint).not.toBe(computeFingerprint(result, { toolName: 'pay' }).fingerprint);
});

test.each<[unknown]>([
  [new Error('Card declined')],
  [toolError('Card declined')],
  [{ isError: true, structuredContent: { error: 'Card declined' } }],
  [{ code: -32603, message: 'Card declined' }],
  ['Card declined'],
])('a classifier gets the text of %p', (value) => {
  const classifiers = [{ name: 'billing', match: (_, { text }) => text === 'Card declined' }];
  expect(computeFingerprint(value, {}, { classifiers }).category).toBe('billing');
});

test('the text that a classifier gets is bounded', () => {
  const match = jest.fn();
  computeFingerprint('a'.repeat(100_000), {}, { classifiers: [{ name: 'any', match }] });
  expect(match.mock.calls[0][1].text).toHaveLength(4096);
});

test('a classifier that throws or is malformed is skipped', () => {
  const broken = {
    name: 'broken',
    match: () => {
      throw new Error('Bug');
    },
  };
  expect(computeFingerprint('timed out', {}, { classifiers: [broken, null as any] }).category).toBe('timeout');
});

test('an async classifier is skipped, and its rejection is handled', () => {
  const rejected = Promise.reject(new Error('Bug'));
  const handle = jest.spyOn(rejected, 'catch');
  const classifiers = [Promise.resolve(true), rejected, { then() {} }].map((answer) => ({
    name: 'late',
    match: () => answer as any,
  }));
  expect(computeFingerprint('timed out', {}, { classifiers }).category).toBe('timeout');
  expect(handle).toHaveBeenCalledTimes(1);
});

test('any other truthy answer is a match', () => {
  const classifiers = [{ name: 'billing', match: (err: unknown) => /card/.exec(String(err)) as any }];
  expect(computeFingerprint('Bad card', {}, { classifiers }).category).toBe('billing');
});
