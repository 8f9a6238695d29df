import { ARGUMENT_RULES } from '../src/message/context/argument-rules.js';
import { Cursor } from '../src/message/context/cursor.js';
import { IDEOGRAPH_RULES } from '../src/message/context/ideograph-rules.js';
import { maskLine } from '../src/message/context/mask-line.js';
import { QUOTED_RULES } from '../src/message/context/quoted-rules.js';
import { KEEP } from '../src/message/context/rule.js';
import { VALUE_RULES } from '../src/message/context/value-rules.js';
import { WORD_RULES } from '../src/message/context/word-rules.js';
import { MASK } from '../src/message/tokens/token.js';
import { COMMON_WORDS, FAULT_WORDS } from '../src/message/tokens/english.js';
import { WORDS } from '../src/message/tokens/words.js';
import { Arguments } from '../src/read/arguments.js';

const RULES = [...QUOTED_RULES, ...VALUE_RULES, ...IDEOGRAPH_RULES, ...WORD_RULES, ...ARGUMENT_RULES];

let runs = 0;

/** Masks a line, and tells which rule decided its marked token, and whether that token was masked. */
function decide(marked: string, asArgument: boolean, skipped?: string) {
  const [before, token, after] = marked.split(/[‹›]/);
  const isMarked = (at: Cursor) => at.token.start === before.length && at.token.end === before.length + token.length;
  const outcome: { rule?: string; verdict?: string; masked?: boolean } = {};
  for (const rule of RULES) {
    const { judge } = rule;
    jest.spyOn(rule, 'judge').mockImplementation((at) => {
      const verdict = rule.name === skipped ? undefined : judge(at);
      // A name that is spelled as before is kept.
      if (verdict !== undefined && isMarked(at))
        Object.assign(outcome, { rule: rule.name, verdict: verdict === token ? KEEP : verdict });
      return verdict;
    });
  }
  const { depart } = Cursor.prototype;
  jest.spyOn(Cursor.prototype, 'depart').mockImplementation(function (this: Cursor, masked) {
    if (isMarked(this)) outcome.masked = masked;
    depart.call(this, masked);
  });
  // The spaces make each line new, so that none is answered from a cache.
  const words = asArgument ? [{ key: 'sheet', text: token.replaceAll('"', '') }] : [];
  maskLine(before + token + after + ' '.repeat(runs++), 96, { words, phrases: [], args: new Arguments({}) });
  jest.restoreAllMocks();
  return outcome;
}

describe.each(RULES)('$name', ({ name, example: [example, verdict], counterExample }) => {
  const asArgument = ARGUMENT_RULES.some((rule) => rule.name === name);

  test(`decides ${example}, which no other rule would decide so`, () => {
    expect(decide(example, asArgument)).toEqual({ rule: name, verdict, masked: verdict === MASK });
    const { masked, verdict: otherwise = masked ? MASK : KEEP } = decide(example, asArgument, name);
    expect(otherwise).not.toBe(verdict);
  });

  test(`goes the other way in ${counterExample}`, () => {
    const outcome = decide(counterExample, asArgument);
    expect(outcome.masked).toBe(verdict === KEEP);
    if (verdict !== KEEP) expect(outcome.verdict ?? KEEP).toBe(KEEP);
  });
});

test.each(Object.entries({ ...WORDS, COMMON_WORDS, FAULT_WORDS }))(
  'the words of %s are sorted, and listed once',
  (_, list) => {
    const words = list.split(/\s+/);
    expect(words).toEqual([...new Set(words)].sort());
  },
);
