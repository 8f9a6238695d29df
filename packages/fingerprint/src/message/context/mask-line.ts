import { Cache } from '../../cache.js';
import { Role } from '../tokens/roles.js';
import { Gap, Has, MASK, SEPARATOR, VALUE_LIKE } from '../tokens/token.js';
import { tokenize } from '../tokens/tokenize.js';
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
const WORD: Table = { rules: WORD_RULES, otherwise: KEEP };

/** Lines with nothing to mask come again word for word. Each is kept with its number of tokens. */
const fixedLines = new Cache<number>();
/** A shorter line is masked about as fast as it is looked up. */
const MIN_CACHED_LENGTH = 24;

/** Masks the tokens of one line that vary between occurrences. A run of them becomes one mask. */
export function maskLine(text: string, maxTokens: number): string {
  const isLong = text.length >= MIN_CACHED_LENGTH;
  if (isLong && (fixedLines.get([text]) ?? maxTokens) < maxTokens) return text;
  const tokens = tokenize(text, maxTokens);
  const first = tokens[0];
  if (!first) return text;
  const at = new Cursor(text, tokens, first);

  let out = '';
  let copied = 0;
  let sinceMask = tokens.length;
  for (let i = 0; i < tokens.length; i++, sinceMask++) {
    at.arrive(i);
    const verdict = isOrdinary(at) ? KEEP : verdictOn(at);
    const masked = verdict === MASK;
    if (verdict !== KEEP) {
      const between = text.slice(copied, at.token.start);
      if (!(masked && copied > 0 && sinceMask <= 2 && CONTINUES_LIST.test(between))) out += between + verdict;
      copied = at.token.end;
      sinceMask = masked ? 0 : tokens.length;
    }
    at.depart(masked);
  }
  if (isLong && copied === 0 && tokens.length < maxTokens) fixedLines.set([text], tokens.length);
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

function firstVerdict({ rules, otherwise }: Table, at: Cursor): string {
  for (const rule of rules) {
    const verdict = rule.judge(at);
    if (verdict !== undefined) return verdict;
  }
  return otherwise;
}
