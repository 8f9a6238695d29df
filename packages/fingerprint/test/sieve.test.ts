import { join } from 'node:path';
import fc from 'fast-check';
import { CATEGORY_RULES } from '../src/category/categories.js';
import { literalsOf } from '../src/category/literals.js';
import { Sieve } from '../src/category/sieve.js';
import { loadGroups } from './failures/load.js';

/** Works from the innermost group outwards, hiding the brackets of each group that stays. */
function withoutAssertions(source: string): string {
  const next = source.replace(/\(([^()]*)\)/, (_, inner: string) => (/^\?<?[=!]/.test(inner) ? '' : `‹${inner}›`));
  return next === source
    ? source.replaceAll('\\b', '').replaceAll('‹', '(').replaceAll('›', ')')
    : withoutAssertions(next);
}

test.each([
  [/timeout|timed out/, ['timeout', 'timed out']],
  [/colou?r/, ['colo']],
  [/no (?:response|answer)/, ['response', 'answer']],
  [/(?:absolutely )?not/, ['not']],
  [/(?<!something )bad(?! enough|\))/, ['bad']],
  [/[|(]abc\|de{2}/, ['abc']],
  [/abc|\d+/, ['abc', '']],
])('each match of %s holds one of %j', (pattern, literals) => {
  expect(literalsOf(pattern)).toEqual(literals);
});

test('a pattern is a candidate only if the text holds what it needs, or it needs too little', () => {
  const sieve = new Sieve([/disk (?:is )?full/, /quota/, /\d+%/]);
  expect(['the disk is full', 'quota', 'quot', ''].map((text) => sieve.candidates(text))).toEqual([5, 6, 4, 4]);
});

describe.each(['evidence', 'wording'] as const)('the sieve for %s', (kind) => {
  const patterns = CATEGORY_RULES.map((rule) => rule[kind]);
  const sieve = new Sieve(patterns);
  const missed = (text: string) => {
    const bits = sieve.candidates(text);
    return patterns.some((pattern, index) => pattern.test(text) && !(bits & (1 << index)));
  };

  test('has a bit for each rule, and patterns that it can read', () => {
    expect(patterns.length).toBeLessThanOrEqual(8);
    expect(patterns.filter(({ flags, source }) => flags || /\\[1-9ckpPux]|\(\?<\w/.test(source))).toEqual([]);
  });

  test('passes each rule that matches a recorded message', () => {
    const values = loadGroups(join(__dirname, 'failures/messages.jsonl')).flatMap((group) => group.values);
    const texts = values.map((value) => (value instanceof Error ? String(value) : JSON.stringify(value)));
    expect(texts.flatMap((text) => [text, text.toLowerCase()]).filter(missed)).toEqual([]);
  });

  test('passes each rule that matches a text drawn from its own pattern', () => {
    for (const { source } of patterns) {
      // The generator takes no assertions, so some of its texts do not match.
      const plain = withoutAssertions(source);
      const texts = fc.sample(fc.stringMatching(new RegExp(`^(?:${plain})$`)), { numRuns: 400, seed: 1 });
      expect(texts.some((text) => new RegExp(source).test(text))).toBe(true);
      expect(texts.filter(missed)).toEqual([]);
    }
  });
});
