import { Cache } from '../../cache.js';
import type { Argument } from '../../read/arguments.js';
import { copyOf } from '../../text.js';
import type { Echoes } from '../structure/echoes.js';
import { Role } from '../tokens/roles.js';
import { Gap, Has, MASK, SEPARATOR, VALUE_LIKE } from '../tokens/token.js';
import { tokenize } from '../tokens/tokenize.js';
import { ARGUMENT_RULES } from './argument-rules.js';
import { cluesOf, MAY_VARY } from './clues.js';
import { Cursor } from './cursor.js';
import { IDEOGRAPH_RULES } from './ideograph-rules.js';
import { QUOTED_RULES } from './quoted-rules.js';
import { KEEP, type ContextRule } from './rule.js';
import { VALUE_RULES } from './value-rules.js';
import { WORD_RULES } from './word-rules.js';

/** After one of these, even a known word may be a value. */
const ANNOUNCES_ANY_WORD = Role.Entity | Role.Lookup | Role.Purpose;
const CONTINUES_LIST = /^(?:[ ,.:;/+-]*|,? (?:and|or) )$/;

/** The word rules that each set of clues leaves, filled as they are met. */
const wordRules = new Map<number, readonly ContextRule[]>();

/** Lines with nothing to mask come again word for word. The kept copy is returned, as it is quicker to compare. */
const fixedLines = new Cache<{ readonly line: string; readonly tokens: number }>();

/** Masks the tokens of one line that vary between occurrences. A run of them becomes one mask. */
export function maskLine(text: string, maxTokens: number, echoes?: Echoes): string {
  const words = echoes?.words.length ? echoes.words : undefined;
  const slot = fixedLines.slotOf(text);
  const fixed = fixedLines.get(slot, text);
  const isFixed = fixed !== undefined && fixed.tokens < maxTokens;
  if (isFixed && !(words && holdsAny(text, words))) return fixed.line;
  const tokens = tokenize(text, maxTokens);
  const first = tokens[0];
  if (!first) return text;
  const at = new Cursor(text, tokens, first, echoes?.args);

  let out = '';
  let copied = 0;
  let changed = false;
  let sinceMask = tokens.length;
  for (let i = 0; i < tokens.length; i++, sinceMask++) {
    at.arrive(i);
    let verdict = isOrdinary(at) ? KEEP : verdictOn(at);
    // Arguments only ever add masks, so a message that the other rules get right is the same with and without them.
    if (verdict !== MASK && words && isEchoed(at, words)) verdict = MASK;
    const masked = verdict === MASK;
    if (verdict !== KEEP) {
      const between = text.slice(copied, at.token.start);
      const continuesRun = masked && copied > 0 && sinceMask <= 2 && CONTINUES_LIST.test(between);
      if (!continuesRun) out += between + verdict;
      changed ||= continuesRun || at.token.has !== Has.Mask;
      copied = at.token.end;
      sinceMask = masked ? 0 : tokens.length;
    }
    at.depart(masked);
  }
  if (tokens.length >= maxTokens) return out + text.slice(copied, at.token.end);
  if (changed) return out + text.slice(copied);
  if (isFixed || copied > 0) return text;
  const line = copyOf(text);
  return fixedLines.set(slot, line, { line, tokens: tokens.length }).line;
}

function holdsAny(text: string, words: readonly Argument[]): boolean {
  return words.some((word) => text.includes(word.text));
}

/** Most tokens are known words in a place where no value is announced, and need no rule. */
function isOrdinary({ token, cue, index }: Cursor): boolean {
  if ((token.roles & (Role.Prose | MAY_VARY)) !== Role.Prose) return false;
  if (token.has !== Has.Lower) return index === 0 && !(token.has & SEPARATOR);
  return !(token.gap & Gap.Equals) && ((token.roles & Role.Grammar) !== 0 || !(cue & ANNOUNCES_ANY_WORD));
}

/** The token's shape picks the table of rules, and the verdict when none of them gives one. */
function verdictOn(at: Cursor): string {
  const { has } = at.token;
  if (has & Has.Mask) return MASK;
  if (has & Has.Ideograph && !(has & VALUE_LIKE)) return firstVerdict(IDEOGRAPH_RULES, at) ?? KEEP;
  if (has & VALUE_LIKE) return firstVerdict(VALUE_RULES, at) ?? MASK;
  if (!(has & Has.Quotes)) return firstVerdict(wordRulesFor(cluesOf(at)), at) ?? KEEP;
  const verdict = firstVerdict(QUOTED_RULES, at) ?? MASK;
  if (verdict === MASK) at.quotedValue = at.word;
  return verdict;
}

function isEchoed(at: Cursor, words: readonly Argument[]): boolean {
  const { start, end, has } = at.token;
  const length = end - start - (has & Has.Quotes ? 2 : 0);
  for (const { key, text } of words) {
    if (text.length !== length || text !== at.word) continue;
    at.argumentKey = key;
    return firstVerdict(ARGUMENT_RULES, at) === MASK;
  }
  return false;
}

function wordRulesFor(clues: number): readonly ContextRule[] {
  return wordRules.get(clues) ?? selectWordRules(clues);
}

function selectWordRules(clues: number): readonly ContextRule[] {
  const rules = WORD_RULES.filter((rule) => rule.clues === undefined || rule.clues & clues);
  wordRules.set(clues, rules);
  return rules;
}

function firstVerdict(rules: readonly ContextRule[], at: Cursor): string | undefined {
  for (const rule of rules) {
    const verdict = rule.judge(at);
    if (verdict !== undefined) return verdict;
  }
  return undefined;
}
