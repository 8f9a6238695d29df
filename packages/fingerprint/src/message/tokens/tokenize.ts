import { Char, codeAt } from '../../text.js';
import { fillTables, gapAt, kindAt, kindOf } from './characters.js';
import { Role } from './roles.js';
import { isFileOrHost } from './spelling.js';
import { Gap, Has, LETTER, MASK, SEPARATOR, VALUE_LIKE, type Token } from './token.js';
import { EMPTY_HASH, extendHash, rolesOf, rolesOfWord } from './vocabulary.js';

const ALPHANUMERIC = LETTER | Has.Digit | Has.Ideograph;
const LABEL = Role.Code | Role.Message | Role.Name | Role.Entity;
const PADDED_LENGTH = 12;
const MAX_PATH_WORDS = 5;
const PATH_START = /^(?:[/\\~.]|\w+:)/;
const FOLDER = /^(?:[/\\~.]|[A-Za-z]:).*[/\\][^/\\.]*$/;
const REQUEST_LINE = /^.(?:GET|POST|PUT|PATCH|DELETE|HEAD) [/<]/;
const SAID_OF_QUOTE = /^ (?:is|does|was|not) /;

const CLOSING_QUOTES: ReadonlyMap<number, string> = new Map(
  `"" '' \`\` “” ‘’ „“ «» 「」 『』`.split(' ').map((pair) => [codeAt(pair, 0), pair.charAt(1)]),
);

/** Splits one line into at most `limit` tokens, in one pass. */
export function tokenize(text: string, limit: number): Token[] {
  fillTables();
  const { length } = text;
  const tokens: Token[] = [];
  let previous: Token | undefined;
  let unclosed = '';
  let gap = 0;
  for (let at = 0; at < length && tokens.length < limit;) {
    const code = codeAt(text, at);
    let token: Token | undefined;
    if (code === Char.Space) {
      gap |= Gap.Space;
      at++;
      continue;
    }
    const kind = kindOf(code);
    if (kind === Has.Ideograph) token = readIdeographs(text, at, gap);
    else if (kind === Has.Colon ? kindAt(text, at + 1) === Has.Colon : kind !== 0)
      token = readWord(text, length, at, gap);
    else if (code === Char.Less && text.startsWith(MASK, at))
      token = { start: at, end: at + 3, has: Has.Mask, roles: 0, gap };
    else if (gapAt(text, at) === Gap.Other && opensQuote(text, at) && !unclosed.includes(text.charAt(at))) {
      const end = endOfQuote(text, at);
      // Searching again for a quote that never closes would be quadratic.
      if (end < 0) unclosed += text.charAt(at);
      else if (!quotesMessage(text, at, end, previous, gap)) token = { start: at, end, has: Has.Quotes, roles: 0, gap };
    }

    if (token && token.has & (ALPHANUMERIC | Has.Quotes | Has.Mask)) {
      if (token.has & (Has.Dot | Has.Slash)) token = joinPath(text, tokens, token);
      tokens.push((previous = token));
      gap = 0;
    } else gap |= gapAt(text, at);
    at = token ? token.end : at + 1;
  }
  return tokens;
}

function readWord(text: string, length: number, start: number, gap: number): Token {
  let has = 0;
  let last = 0;
  let hash = EMPTY_HASH;
  let end = start;
  for (; end < length; end++) {
    const code = codeAt(text, end);
    const kind = kindOf(code);
    // One branch for both, since the processor cannot guess which comes next in an id.
    if (kind & (Has.Lower | Has.Digit)) hash = extendHash(hash, code);
    else if (kind === Has.Upper) {
      if (end > start) has |= Has.Hump;
      hash = extendHash(last === Has.Lower ? EMPTY_HASH : hash, code);
    } else if (code === Char.Space || (end > start && !continuesWord(text, start, end, has, hash))) break;
    else hash = kind & SEPARATOR ? EMPTY_HASH : extendHash(hash, code);
    has |= kind;
    last = kind;
  }
  return { start, end, has, roles: has & VALUE_LIKE ? 0 : rolesOf(hash), gap };
}

/** Whether a character that is no letter or digit belongs to the word before it. */
function continuesWord(text: string, start: number, at: number, has: number, hash: number): boolean {
  const code = codeAt(text, at);
  const following = kindAt(text, at + 1);
  switch (code) {
    case Char.Dot:
      return (following & ~Has.Ideograph) !== 0;
    case Char.Colon:
      // `host:port` is one token, `status:404` is two.
      if (!(following & ~Has.Ideograph)) return false;
      return (has & VALUE_LIKE) !== 0 || following === Has.Slash || !(rolesOf(hash) & LABEL);
    case Char.Apostrophe:
      // `O'Brien`.
      if (has === Has.Upper && at - start === 1 && following === Has.Upper) return kindAt(text, at + 2) === Has.Lower;
      return has === (has & (LETTER | Has.Hump)) && following === Has.Lower && at - start > 1;
    case Char.Equals:
      // A query string, or the padding of base64.
      return (
        (has & Has.Slash) !== 0 ||
        (at - start >= PADDED_LENGTH && (has & Has.Hump) !== 0 && /^=?(?:[ ,.)]|$)/.test(text.slice(at + 1, at + 3)))
      );
    case Char.Question:
    case Char.Ampersand:
      return (has & Has.Slash) !== 0 && following !== 0;
    default:
      return kindOf(code) === Has.Ideograph ? (has & Has.Slash) !== 0 : kindOf(code) !== 0;
  }
}

/** These scripts have no spaces, so a run is one token, with the roles of the longest listed word at its end. */
function readIdeographs(text: string, start: number, gap: number): Token {
  let end = start;
  while (kindAt(text, end) === Has.Ideograph) end++;
  let roles = 0;
  for (let from = Math.max(start, end - 5); from < end - 1 && roles === 0; from++)
    roles = rolesOfWord(text.slice(from, end));
  return { start, end, has: Has.Ideograph, roles, gap };
}

/** Makes one token of a path with spaces, `/srv/Q3 budget final.xlsx`, by removing its earlier parts from `tokens`. */
function joinPath(text: string, tokens: Token[], last: Token): Token {
  let following = last;
  for (let i = tokens.length - 1; i >= 0 && i >= tokens.length - MAX_PATH_WORDS && following.gap === Gap.Space; i--) {
    const token = tokens[i] ?? last;
    if (token.has & Has.Slash) {
      const word = text.slice(last.start, last.end);
      const continues = !PATH_START.test(word) && (last.has & Has.Slash ? word.includes('\\') : isFileOrHost(word));
      if (!continues || !FOLDER.test(text.slice(token.start, token.end))) break;
      tokens.length = i;
      return { start: token.start, end: last.end, has: token.has | last.has | Has.Colon, roles: 0, gap: token.gap };
    }
    if (token.roles & (Role.Grammar | Role.Message) || token.has & (Has.Quotes | Has.Mask)) break;
    following = token;
  }
  return last;
}

function opensQuote(text: string, at: number): boolean {
  if (!CLOSING_QUOTES.has(codeAt(text, at))) return false;
  // After a letter it is an apostrophe, unless the letter is the prefix of Python's b'…'.
  return (
    at === 0 ||
    !(kindAt(text, at - 1) & (LETTER | Has.Digit)) ||
    (text[at - 1] === 'b' && (at < 2 || !kindAt(text, at - 2)))
  );
}

function endOfQuote(text: string, start: number): number {
  const quote = CLOSING_QUOTES.get(codeAt(text, start)) ?? '';
  for (let at = text.indexOf(quote, start + 1); at >= 0; at = text.indexOf(quote, at + 1)) {
    if (text[at - 1] !== '\\' && !(kindAt(text, at + 1) & (LETTER | Has.Digit))) return at + 1;
  }
  return -1;
}

/** A sentence quoted after `error` or after its code is read as part of the line, and so is an HTTP request line. */
function quotesMessage(text: string, start: number, end: number, previous: Token | undefined, gap: number): boolean {
  const quote = text.slice(start, end);
  if (!quote.includes(' ')) return false;
  if (!previous) return end === text.length;
  const afterCode = previous.has === Has.Digit && previous.gap & Gap.Open && gap & Gap.Comma;
  if (previous.roles & Role.Message || afterCode) return !SAID_OF_QUOTE.test(text.slice(end, end + 6));
  return REQUEST_LINE.test(quote);
}
