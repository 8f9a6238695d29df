import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { computeFingerprint } from '../src/index.js';
import { errorWith, normalized, toolError } from './values.js';

fc.configureGlobal({ seed: 20270102, numRuns: 500 });

const PIECES =
  `user error code status field not found 404 500 1 42 ms Jan alice GET http://a/b a.txt xKqZpW 用户 " ' \` : , . =
  ( ) [ ] { } {"message": \\ / | <*> ^ at`.split(/\s+/);
/** Random text seldom meets a rule, so half of it is made of the pieces that rules look for. */
const text = fc.oneof(
  fc.string({ unit: 'binary' }),
  fc
    .array(fc.tuple(fc.constantFrom(...PIECES), fc.constantFrom(' ', ' ', '', '\n')), { size: 'medium' })
    .map((parts) => parts.flat().join('')),
);
const anything = fc.anything({
  withBigInt: true,
  withMap: true,
  withNullPrototype: true,
  withSparseArray: true,
  withTypedArray: true,
});
const member = fc.oneof(text, anything);
const failure = fc.oneof(
  member,
  fc.array(text).map((texts) => toolError(...texts)),
  fc.record(
    { name: member, message: member, stack: member, code: member, status: member, cause: member, errors: member },
    { requiredKeys: [] },
  ),
  fc
    .tuple(text, fc.array(text.map((name) => `${name} (/srv/${name}.js:1:1)`)))
    .map(([message, frames]) => errorWith(message, frames)),
);
const date = fc.date({ min: new Date(0), max: new Date(4e12), noInvalidDate: true });
const incidental = fc.oneof(
  fc.integer().map(String),
  fc.double({ noNaN: true, noDefaultInfinity: true }).map(String),
  fc.uuid(),
  fc.ulid().filter((id) => /\d/.test(id)),
  fc.ipV4(),
  date.chain((day) => fc.constantFrom(day.toISOString(), day.toUTCString(), day.toDateString())),
);

test('any value gives a well-formed result whose hash recomputes from its inputs', () => {
  fc.assert(
    fc.property(failure, text, (value, toolName) => {
      const { fingerprint, causeFingerprint, signature, inputs } = computeFingerprint(value, { toolName });
      const fields = [
        inputs.errorClass,
        inputs.category,
        inputs.origin,
        inputs.toolName,
        inputs.normalizedMessage,
        inputs.stackSignature,
      ];
      expect(fields.join('')).not.toContain('|');
      expect(fingerprint).toBe(
        createHash('sha256')
          .update(['v1', ...fields].join('|'))
          .digest('hex')
          .slice(0, 16),
      );
      expect(causeFingerprint).toMatch(/^[\da-f]{16}$/);
      expect(signature).toMatch(/^.{1,60}$/s);
    }),
  );
});

test('swapping ids, numbers and dates keeps the fingerprint', () => {
  const template = fc.constantFrom(
    'Order % not found',
    'Cannot ship "%" to dock %',
    'Gave up on % (since %)',
    '{"error":"No cart %","id":"%"}',
  );
  fc.assert(
    fc.property(template, incidental, incidental, (message, first, second) => {
      expect(computeFingerprint(message.replaceAll('%', first))).toEqual(
        computeFingerprint(message.replaceAll('%', second)),
      );
    }),
  );
});

test('changing a status or code changes the fingerprint', () => {
  const carrier = fc.constantFrom<(code: number) => unknown>(
    (code) => `upstream answered ${code}`,
    (code) => `HTTP ${code} for GET /users/7`,
    (code) => toolError(`{"status":${code},"message":"Failed"}`),
    (code) => errorWith('Failed', [], { status: code }),
    (code) => errorWith('Failed', [], { cause: { message: 'No', code: `E${code}` } }),
    (code) => ({ code: code * -1009, message: 'Failed' }),
  );
  const codes = fc.uniqueArray(fc.integer({ min: 100, max: 599 }), { minLength: 2, maxLength: 2 });
  fc.assert(
    fc.property(carrier, codes, (carry, [first, second]) => {
      expect(computeFingerprint(carry(first)).fingerprint).not.toBe(computeFingerprint(carry(second)).fingerprint);
    }),
  );
});

test('normalising twice changes nothing', () => {
  fc.assert(
    fc.property(text, (message) => {
      expect(normalized(normalized(message))).toBe(normalized(message));
    }),
    { numRuns: 2000 },
  );
});

test('a result does not depend on what was fingerprinted before', () => {
  const values = fc.sample(failure, 1500);
  const forwards = values.map((value) => computeFingerprint(value));
  expect(
    values
      .toReversed()
      .map((value) => computeFingerprint(value))
      .reverse(),
  ).toEqual(forwards);
});
