import { Cache } from '../../cache.js';
import { NO_ARGUMENTS, type Argument } from '../../read/arguments.js';
import type { Echoes } from '../structure/echoes.js';
import { Role } from '../tokens/roles.js';
import { Gap, Has, MASK, SEPARATOR, VALUE_LIKE } from '../tokens/token.js';
import { tokenize } from '../tokens/tokenize.js';
import { ARGUMENT_RULES } from './argument-rules.js';
import { Cursor } from './cursor.js';
import { QUOTED_RULES } from './quoted-rules.js';
import { KEEP, type ContextRule } from './rule.js';
import { VALUE_RULES } from './value-rules.js';
import { WORD_RULES } from './word-rules.js';

const MAY_VARY = Role.Date | Role.Unit | Role.Counted | Role.Localhost;
/** After one of these, even a known word may be a value. */
const ANNOUNCES_ANY_WORD = Role.Entity | Role.Lookup | Role.Purpose;
const CONTINUES_LIST = /^(?:[ ,.:;/+-]*|,? (?:and|or) )$/;

/** The rules for one shape of token, and the verdict when none of them gives one. */
interface Table {
  readonly rules: readonly ContextRule[];
  readonly otherwise: string;
}

const QUOTED: Table = { rules: QUOTED_RULES, otherwise: MASK };
const VALUE: Table = { rules: VALUE_RULES, otherwise: MASK };
const ARGUMENT: Table = { rules: ARGUMENT_RULES, otherwise: KEEP };
const WORD: Table = { rules: WORD_RULES, otherwise: KEEP };

/** Lines with nothing to mask come again word for word. Each is kept with its number of tokens. */
const fixedLines = new Cache<number>();
/** A shorter line is masked about as fast as it is looked up. */
const MIN_CACHED_LENGTH = 24;

/** Masks the tokens of one line that vary between occurrences. A run of them becomes one mask. */
export function maskLine(text: string, maxTokens: number, echoes?: Echoes): string {
  const words = echoes?.words.filter((word) => text.includes(word.text)) ?? NO_ARGUMENTS.strings;
  const isCached = text.length >= MIN_CACHED_LENGTH && words.length === 0;
  if (isCached && (fixedLines.get([text]) ?? maxTokens) < maxTokens) return text;
  const tokens = tokenize(text, maxTokens);
  const first = tokens[0];
  if (!first) return text;
  const at = new Cursor(text, tokens, first, (echoes ?? NO_ARGUMENTS).keys);

  let out = '';
  let copied = 0;
  let sinceMask = tokens.length;
  for (let i = 0; i < tokens.length; i++, sinceMask++) {
    at.arrive(i);
    let verdict = isOrdinary(at) ? KEEP : verdictOn(at);
    // Arguments only ever add masks, so a message that the other rules get right is the same with and without them.
    if (verdict !== MASK && words.length > 0 && isEchoed(at, words)) verdict = MASK;
    const masked = verdict === MASK;
    if (verdict !== KEEP) {
      const between = text.slice(copied, at.token.start);
      if (!(masked && copied > 0 && sinceMask <= 2 && CONTINUES_LIST.test(between))) out += between + verdict;
      copied = at.token.end;
      sinceMask = masked ? 0 : tokens.length;
    }
    at.depart(masked);
  }
  if (isCached && copied === 0 && tokens.length < maxTokens) fixedLines.set([text], tokens.length);
  return out + text.slice(copied, tokens.length < maxTokens ? text.length : at.token.end);
}

/** Most tokens are known words in a place where no value is announced, and need no rule. */
function isOrdinary({ token, cue, index }: Cursor): boolean {
  if ((token.roles & (Role.Prose | MAY_VARY)) !== Role.Prose) return false;
  if (token.has !== Has.Lower) return index === 0 && !(token.has & SEPARATOR);
  return !(token.gap & Gap.Equals) && ((token.roles & Role.Grammar) !== 0 || !(cue & ANNOUNCES_ANY_WORD));
}

/** Picks the table by the token's shape. */
function verdictOn(at: Cursor): string {
  const { has } = at.token;
  if (has & Has.Mask) return MASK;
  if (has & Has.Ideograph && !(has & VALUE_LIKE)) return KEEP;
  if (!(has & Has.Quotes)) return firstVerdict(has & VALUE_LIKE ? VALUE : WORD, at);
  const verdict = firstVerdict(QUOTED, at);
  if (verdict === MASK) at.quotedValue = at.word;
  return verdict;
}

function isEchoed(at: Cursor, words: readonly Argument[]): boolean {
  const { start, end, has } = at.token;
  const length = end - start - (has & Has.Quotes ? 2 : 0);
  const argument = words.find(({ text }) => text.length === length && text === at.word);
  if (!argument) return false;
  at.argumentKey = argument.key;
  return firstVerdict(ARGUMENT, at) === MASK;
}

function firstVerdict({ rules, otherwise }: Table, at: Cursor): string {
  for (const rule of rules) {
    const verdict = rule.judge(at);
    if (verdict !== undefined) return verdict;
  }
  return otherwise;
}
