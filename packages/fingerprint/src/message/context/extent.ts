import { isCommonWord } from '../tokens/english.js';
import { Role } from '../tokens/roles.js';
import { isWordOrConstant } from '../tokens/spelling.js';
import { BREAK, CAPITALISED, Gap, Has, type Token } from '../tokens/token.js';
import type { Cursor } from './cursor.js';

export const MAX_VALUE_WORDS = 4;

/** Where a value that starts here would end: the index of the first token that is part of the sentence again. */
export function endOfValue(at: Cursor, expected: boolean): number {
  const { tokens, index } = at;
  let end = index;
  for (let token = tokens[end]; token && end < index + MAX_VALUE_WORDS; token = tokens[++end]) {
    if (end > index && (token.gap !== Gap.Space || token.has & (Has.Quotes | Has.Mask | Has.Slash))) break;
    if (isProse(at, token, expected)) break;
  }
  return at.token.has === CAPITALISED ? Math.max(end, endOfName(at)) : end;
}

/** Where a proper name that starts here would end. One of its words must be unknown, as `York` is in `New York`. */
export function endOfName(at: Cursor): number {
  const { tokens, index } = at;
  let end = index;
  let isName = false;
  for (let token = tokens[end]; token?.has === CAPITALISED && end < index + MAX_VALUE_WORDS; token = tokens[++end]) {
    if (token.roles & (Role.Grammar | Role.Message) || (end > index && token.gap !== Gap.Space)) break;
    isName ||= !isProse(at, token);
  }
  return isName ? end : index;
}

/** Marks the proper name that starts here as a value, unless it is a well-known service. */
export function takeName(at: Cursor): boolean {
  const end = at.token.roles & Role.Modifier && !(at.token.roles & Role.Prose) ? at.index : endOfName(at);
  // `Zendesk ticket` is a kind of ticket.
  const following = at.tokens[end];
  return end > at.index && !(following?.gap === Gap.Space && following.roles & Role.Entity) && take(at, end);
}

/** Marks the tokens before this index as one value, so that its other words are masked too. */
export function take(at: Cursor, end: number): true {
  at.valueEnd = end;
  return true;
}

export function endsClause(next: Token | undefined): boolean {
  return next === undefined || (next.gap & (BREAK | Gap.Open | Gap.Close)) !== 0;
}

export function endsPhrase(next: Token | undefined): boolean {
  return !next || endsClause(next) || (next.gap & Gap.Colon) !== 0 || (next.roles & Role.Preposition) !== 0;
}

/** Whether a word is listed, or spelled as part of a sentence is. Where a value is expected, spelling counts less. */
export function isProse(at: Cursor, token: Token, valueExpected = false): boolean {
  if (token.roles & Role.Prose) return true;
  const word = at.text.slice(token.start, token.end);
  if (!isWordOrConstant(word, valueExpected)) return false;
  // Names have English endings too: `Mohammed`, `Emily`, `Beijing`.
  return token.has !== CAPITALISED || !isCapitalOfName(at, token, valueExpected) || isCommonWord(word);
}

/** Whether a word's capital is explained neither by the start of a sentence nor by a title's case. */
function isCapitalOfName({ tokens }: Cursor, token: Token, valueExpected: boolean): boolean {
  const index = tokens.indexOf(token);
  if (index === 0 || token.gap !== Gap.Space) return valueExpected;
  return tokens.some((other, i) => Math.abs(i - index) <= 2 && other.has === Has.Lower);
}
