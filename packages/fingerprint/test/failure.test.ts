import { runInNewContext } from 'node:vm';
import { computeFingerprint } from '../src/index.js';
import { errorWith, normalized, toolError } from './values.js';

const refused = (port: number) => errorWith(`connect ECONNREFUSED 10.0.0.1:${port}`, [], { code: 'ECONNREFUSED' });

test.each<[string, unknown, string, string]>([
  ['a string', 'Boom 1', 'String', 'Boom <*>'],
  ['a number', 42, 'Number', '<*>'],
  ['null', null, 'Null', 'null'],
  ['undefined', undefined, 'Undefined', 'undefined'],
  ['a symbol', Symbol('gone'), 'Symbol', 'Symbol(gone)'],
  ['a plain object', { error: 'Gone', statusCode: 410 }, 'Object', 'Gone (status 410)'],
  ['an object without a prototype', Object.create(null), 'Object', ''],
  ['a JSON-RPC error', { code: -32601, message: 'No method' }, 'ProtocolError', 'No method (code -32601)'],
  [
    'a JSON-RPC error with its cause in data',
    { code: 1, message: 'Failed', data: { message: 'Disk full' } },
    'ProtocolError',
    'Failed (code 1) <- Disk full',
  ],
  [
    'a JSON-RPC error whose code is a digit of its status',
    { code: 4, message: 'HTTP 404' },
    'ProtocolError',
    'HTTP 404 (code 4)',
  ],
  ['an error of another realm', runInNewContext('new RangeError("Far 1")'), 'RangeError', 'Far <*>'],
  ['a DOMException', new DOMException('Stopped', 'AbortError'), 'AbortError', 'Stopped (code 20)'],
  ['a subclass', new (class QuotaError extends Error {})('Over'), 'QuotaError', 'Over'],
  ['a subclass that a bundler renamed', new (class _QuotaError2 extends Error {})('Over'), 'QuotaError', 'Over'],
  [
    'a minified subclass',
    Object.assign(new (class Xe extends Error {})('Over'), { name: 'QuotaError' }),
    'QuotaError',
    'Over',
  ],
  ['a result with several texts', toolError('Failed', 'Row 3 is empty'), 'MCPToolError', 'Failed Row <*> is empty'],
  ['a result without text', { isError: true, content: [{ type: 'image', data: 'AAAA' }] }, 'MCPToolError', ''],
  [
    'a result with structured content only',
    { isError: true, structuredContent: { error: 'Gone' } },
    'MCPToolError',
    'Gone',
  ],
])('reads %s', (_, value, errorClass, normalizedMessage) => {
  expect(computeFingerprint(value).inputs).toMatchObject({ errorClass, normalizedMessage });
});

describe("a class is never somebody's data", () => {
  class Row {
    name = 'Alice';
    message = 'Hi';
  }

  test.each<[unknown, string]>([
    [{ name: 'Alice Smith', message: 'Hi' }, 'Object'],
    [{ name: 'alice', message: 'Hi' }, 'Object'],
    [{ name: 'Alice', message: 'Hi', stack: 'MERN' }, 'Object'],
    [{ name: 'Alice', message: 'Hi', code: 7 }, 'ProtocolError'],
    [new Row(), 'Object'],
    [errorWith('Hi', [], { name: 'Alice Smith' }), 'Error'],
    [errorWith('Hi', [], { name: 'alice.smith' }), 'Error'],
    [{ name: 'QuotaError', message: 'Hi' }, 'QuotaError'],
    ...['Alice', 'SECRET_alice', 'AliceSmith', 'alice_error', 'ProjectPlan', 'NoAlice', 'Мария', 'acme2'].map(
      (name): [unknown, string] => [errorWith('Hi', [], { name }), 'Error'],
    ),
    ...['NoSuchKey', 'AccessDenied', 'NotFound', 'Throttling', 'RATE_LIMITED', 'HTTPError', 'Timeout', 'error'].map(
      (name): [unknown, string] => [errorWith('Hi', [], { name }), name],
    ),
  ])('%p is of class %s', (value, errorClass) => {
    expect(computeFingerprint(value)).toMatchObject({ signature: errorClass, inputs: { errorClass } });
  });
});

test("a body's name that was copied onto a cause stays out of the message", () => {
  expect(normalized(new Error('Failed', { cause: errorWith('Conflict', [], { name: 'Alice' }) }))).toBe(
    'Failed <- Conflict',
  );
});

test('the origin is the one given, else follows from the value', () => {
  const origins = [
    computeFingerprint('x'),
    computeFingerprint(toolError('x')),
    computeFingerprint('x', { origin: 'transport' }),
  ];
  expect(origins.map(({ origin }) => origin)).toEqual(['thrown', 'tool_error', 'transport']);
});

test('causes are folded in', () => {
  expect(normalized(new TypeError('fetch failed', { cause: refused(80) }))).toBe(
    'fetch failed <- connect ECONNREFUSED <*>',
  );
});

test('the number and order of the members of an aggregate do not matter', () => {
  const slow = new RangeError('Too slow');
  const expected = 'All failed <- RangeError: Too slow & connect ECONNREFUSED <*>';
  expect(normalized(new AggregateError([refused(1), slow], 'All failed'))).toBe(expected);
  expect(normalized(new AggregateError([slow, refused(2), refused(3)], 'All failed'))).toBe(expected);
});

test('one root cause has one causeFingerprint, whatever the tool, wrapper, origin and stack', () => {
  const results = [
    computeFingerprint(errorWith('Key 7 expired', ['a (/srv/a.js:1:1)']), { toolName: 'a' }),
    computeFingerprint(new TypeError('Search failed', { cause: new Error('Key 8 expired') }), { toolName: 'b' }),
    computeFingerprint(toolError('Error: Key 9 expired'), { toolName: 'c' }),
  ];
  expect(new Set(results.map((result) => result.causeFingerprint)).size).toBe(1);
  expect(new Set(results.map((result) => result.fingerprint)).size).toBe(3);
  expect(computeFingerprint('Key 7 revoked').causeFingerprint).not.toBe(results[0].causeFingerprint);
});

describe('work is bounded', () => {
  test('a cyclic cause is read once', () => {
    const inner = new Error('Inner');
    const outer = (inner.cause = new Error('Outer', { cause: inner }));
    expect(normalized(outer)).toBe('Outer <- Inner');
  });

  test('an endless cause chain is followed only so far', () => {
    let reads = 0;
    const link = (): object => ({
      message: 'Again',
      get cause() {
        reads++;
        return link();
      },
    });
    expect(normalized(link())).toBe('Again');
    expect(reads).toBeLessThan(40);
  });

  test.each(['word ', 'a', '"', '{"a":', '\n', '1 '])('10 MB of %j gives a short message', (unit) => {
    const text = `Boom: ${unit.repeat(10_000_000 / unit.length)}`;
    for (const value of [new Error(text), toolError(text, text)]) expect(normalized(value)).toMatch(/^Boom:.{0,384}$/);
  });

  test('the stack is read once, and the value is not changed', () => {
    const stack = jest.fn(() => 'Error: Boom\n    at a (/srv/a.js:1:1)');
    const error = Object.freeze(Object.defineProperty(new Error('Boom'), 'stack', { get: stack }));
    expect(computeFingerprint(error).signature).toBe('Error@a:1');
    expect(stack).toHaveBeenCalledTimes(1);
  });
});

test('a value that cannot be read gives the fallback, with the origin passed in', () => {
  const { proxy, revoke } = Proxy.revocable({}, {});
  revoke();
  const throwing = {
    get message() {
      throw new Error('No');
    },
  };
  for (const value of [proxy, throwing]) {
    expect(computeFingerprint(value, { origin: 'transport' })).toEqual({
      fingerprint: '0000000000000000',
      causeFingerprint: '0000000000000000',
      signature: 'unfingerprintable',
      category: 'unknown',
      origin: 'transport',
      inputs: { errorClass: '', category: '', origin: '', toolName: '', normalizedMessage: '', stackSignature: '' },
    });
  }
});
