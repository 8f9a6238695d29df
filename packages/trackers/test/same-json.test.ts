import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { sameJson } from '../src/json.js';

const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom(null, 1, '1'),
    fc.array(tie('value'), { maxLength: 1 }),
    fc.dictionary(fc.constantFrom('a', '0'), fc.option(tie('value'), { nil: undefined })),
  ),
}));

test('two values are the same if they are after a trip through JSON', () => {
  const sent = (it) => JSON.parse(JSON.stringify(it));
  const check = (a, b) => sameJson(a, b) === isDeepStrictEqual(sent(a), sent(b)) && sameJson(sent(a), a);
  fc.assert(fc.property(value, value, check), { seed: 3, numRuns: 2000 });
});

test('values that are too deep to compare count as different', () => {
  const deep = () => JSON.parse('['.repeat(100_000) + ']'.repeat(100_000));
  expect(sameJson(deep(), deep())).toBe(false);
});
