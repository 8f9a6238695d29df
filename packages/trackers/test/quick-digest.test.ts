import fc from 'fast-check';
import { quickDigest } from '../src/quick-digest.js';

const inKeyOrder = (order) => (_key, value) =>
  value && typeof value === 'object' && !Array.isArray(value)
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -order : order)))
    : value;

/** Few keys and values, so that many pairs are equal or nearly so. */
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom(0, -0, 1, 1.5, 2 ** 32, '', '1', 'a', 'true', true, null),
    fc.array(tie('value'), { maxLength: 2 }),
    fc.dictionary(fc.constantFrom('a', 'b', 'ab'), tie('value'), { maxKeys: 3 }),
  ),
}));

test('values have one digest exactly if their JSON is the same, whatever the order of their keys', () => {
  const textOf = new Map();
  for (const item of fc.sample(value, { numRuns: 5000, seed: 1 })) {
    const text = JSON.stringify(item, inKeyOrder(1));
    const digest = quickDigest(item, 7, false);
    expect(quickDigest(JSON.parse(JSON.stringify(item, inKeyOrder(-1))), 7, false)).toBe(digest);
    expect(textOf.get(digest) ?? text).toBe(text);
    textOf.set(digest, text);
  }
  expect(textOf.size).toBeGreaterThan(1000);
});

test.each([
  ['a page number', (n) => ({ query: 'kettle', page: n })],
  ['two numbers that swap', (n) => ({ from: n >> 6, to: n & 63 })],
  ['an id in a text', (n) => ({ path: `/orders/${n}.json` })],
])('calls that differ only in %s spread evenly over the 12 bits that are kept', (_what, argumentsOf) => {
  const digests = new Set(Array.from({ length: 4096 }, (_, n) => quickDigest(argumentsOf(n), 7, false) >>> 20));
  // Random digests would fill 1 - 1/e of the 4,096 places, which is 2,589.
  expect(digests.size).toBeGreaterThan(2500);
});
