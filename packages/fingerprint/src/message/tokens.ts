import { isFileOrHost } from './shapes.js';
import { EMPTY_HASH, extendHash, Role, rolesOf } from './vocabulary.js';

/** What stands for anything that varies. One mark for all kinds, since one slot may hold a number, then a date. */
export const MASK = '<*>';

/** The kinds of character in a token. */
export const Has = {
  Lower: 1 << 0,
  Upper: 1 << 1,
  Digit: 1 << 2,
  /** A letter of a script that is written without spaces. */
  Ideograph: 1 << 3,
  Underscore: 1 << 4,
  Dash: 1 << 5,
  Dot: 1 << 6,
  Colon: 1 << 7,
  Slash: 1 << 8,
  Symbol: 1 << 9,
  /** A capital after the first character. */
  Hump: 1 << 10,
  Quotes: 1 << 11,
  Mask: 1 << 12,
} as const;

/** The kinds of punctuation between two tokens. */
export const Gap = { Space: 1, Colon: 2, Equals: 4, Comma: 8, Stop: 16, Open: 32, Close: 64, Other: 128 } as const;

/** A word, number, path, address or quoted text. */
export interface Token {
  readonly start: number;
  readonly end: number;
  readonly has: number;
  /** The roles of its last word: `statusCode` and `exit_code` are both a `code`. */
  readonly roles: number;
  /** What precedes it. */
  readonly gap: number;
}

const LETTER = Has.Lower | Has.Upper;
const ALPHANUMERIC = LETTER | Has.Digit | Has.Ideograph;
const SEPARATOR = Has.Underscore | Has.Dash | Has.Dot | Has.Colon;
const VALUE_LIKE = Has.Digit | Has.Slash | Has.Symbol;
const LABEL = Role.Code | Role.Message | Role.Name | Role.Entity;
const PADDED_LENGTH = 12;
const MAX_PATH_WORDS = 5;
const PATH_START = /^(?:[/\\~.]|\w+:)/;
const FOLDER = /^(?:[/\\~.]|[A-Za-z]:).*[/\\][^/\\.]*$/;
const REQUEST_LINE = /^.(?:GET|POST|PUT|PATCH|DELETE|HEAD) [/<]/;
const SAID_OF_QUOTE = /^ (?:is|does|was|not) /;

const CLOSING_QUOTES: Readonly<Record<string, string>> = {
  '"': '"',
  "'": "'",
  '`': '`',
  '“': '”',
  '‘': '’',
  '„': '“',
  '«': '»',
  '「': '」',
  '『': '』',
};

/** Sets of Latin-1 characters and what each is. Later rows win. */
type Rows = readonly (readonly [RegExp, number])[];

const KIND_ROWS: Rows = [
  [/[a-z$ª-ºß-öø-ÿ]/, Has.Lower],
  [/[A-ZÀ-ÖØ-Þ]/, Has.Upper],
  [/\d/, Has.Digit],
  [/_/, Has.Underscore],
  [/-/, Has.Dash],
  [/\./, Has.Dot],
  [/:/, Has.Colon],
  [/[/\\]/, Has.Slash],
  [/[@#%+~*£¥]/, Has.Symbol],
  [/[«»]/, 0],
];
const GAP_ROWS: Rows = [
  [/./s, Gap.Other],
  [/[^!-~¡-ÿ]/, Gap.Space],
  [/:/, Gap.Colon],
  [/=/, Gap.Equals],
  [/[,|¦]/, Gap.Comma],
  [/[.;!?]/, Gap.Stop],
  [/[([{]/, Gap.Open],
  [/[)\]}]/, Gap.Close],
];
const WIDE_GAPS: Readonly<Record<string, number>> = {
  '：': Gap.Colon,
  '，': Gap.Comma,
  '、': Gap.Comma,
  '。': Gap.Stop,
};

/** The rows as tables. They are filled on first use, so that a program that never fails does not pay for them. */
const KINDS = new Uint16Array(256);
const GAPS = new Uint16Array(256);
let tabulated = false;

function tabulate(): void {
  for (let code = 0; code < 256; code++) {
    const holds = ([chars]: Rows[number]) => chars.test(String.fromCharCode(code));
    KINDS[code] = KIND_ROWS.findLast(holds)?.[1] ?? 0;
    GAPS[code] = GAP_ROWS.findLast(holds)?.[1] ?? 0;
  }
  tabulated = true;
}

function kindAt(text: string, index: number): number {
  if (index >= text.length) return 0;
  const code = text.charCodeAt(index);
  return code < 256 ? (KINDS[code] ?? 0) : wideKind(code);
}

function wideKind(code: number): number {
  // Arabic-Indic, Persian, Devanagari and full-width digits.
  if (within(code, 0x660, 0x669) || within(code, 0x6f0, 0x6f9) || within(code, 0x966, 0x96f)) return Has.Digit;
  if (within(code, 0xff10, 0xff19)) return Has.Digit;
  if (within(code, 0x20a0, 0x20bf)) return Has.Symbol;
  if (within(code, 0xe00, 0xeff) || within(code, 0x3040, 0xd7ff)) return Has.Ideograph;
  return code < 0x2000 ? Has.Lower : 0;
}

function within(code: number, first: number, last: number): boolean {
  return code >= first && code <= last;
}

/** Splits one line into at most `limit` tokens, in one pass. */
export function tokenize(text: string, limit: number): Token[] {
  if (!tabulated) tabulate();
  const tokens: Token[] = [];
  let previous: Token | undefined;
  let unclosed = '';
  let gap = 0;
  for (let at = 0; at < text.length && tokens.length < limit;) {
    const code = text.charCodeAt(at);
    let token: Token | undefined;
    if (code === 0x20) {
      gap |= Gap.Space;
      at++;
      continue;
    }
    if ((code >= 0x61 && code <= 0x7a) || startsWord(text, at)) token = readWord(text, at, gap);
    else if (code === 0x3c && text.startsWith(MASK, at))
      token = { start: at, end: at + 3, has: Has.Mask, roles: 0, gap };
    else if ((code > 255 || GAPS[code] === Gap.Other) && opensQuote(text, at) && !unclosed.includes(text.charAt(at))) {
      const end = endOfQuote(text, at);
      // Searching again for a quote that never closes would be quadratic.
      if (end < 0) unclosed += text.charAt(at);
      else if (!quotesMessage(text, at, end, previous, gap)) token = { start: at, end, has: Has.Quotes, roles: 0, gap };
    }

    if (token && token.has & (ALPHANUMERIC | Has.Quotes | Has.Mask)) {
      if (token.has & (Has.Dot | Has.Slash)) token = joinPath(text, tokens, token);
      tokens.push((previous = token));
      gap = 0;
    } else gap |= code < 256 ? (GAPS[code] ?? 0) : (WIDE_GAPS[text.charAt(at)] ?? Gap.Other);
    at = token ? token.end : at + 1;
  }
  return tokens;
}

function startsWord(text: string, at: number): boolean {
  const kind = kindAt(text, at);
  if (kind === Has.Colon) return kindAt(text, at + 1) === Has.Colon;
  return kind !== 0;
}

function readWord(text: string, start: number, gap: number): Token {
  if (kindAt(text, start) === Has.Ideograph) return readIdeographs(text, start, gap);
  let has = 0;
  let last = 0;
  let hash = EMPTY_HASH;
  let end = start;
  for (; end < text.length; end++) {
    const code = text.charCodeAt(end);
    // Most characters are these, and need no table.
    if (code >= 0x61 && code <= 0x7a) {
      hash = extendHash(hash, code);
      has |= last = Has.Lower;
      continue;
    }
    if (code === 0x20) break;
    const kind = code < 256 ? (KINDS[code] ?? 0) : wideKind(code);
    if (kind !== Has.Lower) {
      if (!(kind & (Has.Upper | Has.Digit)) && end > start && !continuesWord(text, start, end, has, hash)) break;
      if (kind === Has.Upper && end > start) has |= Has.Hump;
      if (kind === Has.Upper && last === Has.Lower) hash = EMPTY_HASH;
    }
    hash = kind & SEPARATOR ? EMPTY_HASH : extendHash(hash, code);
    has |= kind;
    last = kind;
  }
  return { start, end, has, roles: has & VALUE_LIKE ? 0 : rolesOf(hash), gap };
}

/** Whether a character that is no letter or digit belongs to the word before it. */
function continuesWord(text: string, start: number, at: number, has: number, hash: number): boolean {
  const char = text[at];
  const following = kindAt(text, at + 1);
  switch (char) {
    case '.':
      return (following & ~Has.Ideograph) !== 0;
    case ':':
      // `host:port` is one token, `status:404` is two.
      if (!(following & ~Has.Ideograph)) return false;
      return (has & VALUE_LIKE) !== 0 || following === Has.Slash || !(rolesOf(hash) & LABEL);
    case "'":
      return has === (has & (LETTER | Has.Hump)) && following === Has.Lower && at - start > 1;
    case '=':
      // A query string, or the padding of base64.
      return (
        (has & Has.Slash) !== 0 ||
        (at - start >= PADDED_LENGTH && (has & Has.Hump) !== 0 && /^=?(?:[ ,.)]|$)/.test(text.slice(at + 1, at + 3)))
      );
    case '?':
    case '&':
      return (has & Has.Slash) !== 0 && following !== 0;
    default:
      return kindAt(text, at) === Has.Ideograph ? (has & Has.Slash) !== 0 : kindAt(text, at) !== 0;
  }
}

/** With no spaces to go by, a run takes the roles of the longest listed word that ends it. */
function readIdeographs(text: string, start: number, gap: number): Token {
  let end = start;
  while (kindAt(text, end) === Has.Ideograph) end++;
  let roles = 0;
  for (let from = Math.max(start, end - 5); from < end - 1 && roles === 0; from++) {
    let hash = EMPTY_HASH;
    for (let i = from; i < end; i++) hash = extendHash(hash, text.charCodeAt(i));
    roles = rolesOf(hash);
  }
  return { start, end, has: Has.Ideograph, roles, gap };
}

/** Takes back the words since the start of a path when this token ends it: `/srv/Q3 budget final.xlsx`. */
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
  if (!(text.charAt(at) in CLOSING_QUOTES)) return false;
  // After a letter it is an apostrophe, unless the letter is the prefix of Python's b'…'.
  return (
    at === 0 ||
    !(kindAt(text, at - 1) & (LETTER | Has.Digit)) ||
    (text[at - 1] === 'b' && (at < 2 || !kindAt(text, at - 2)))
  );
}

function endOfQuote(text: string, start: number): number {
  const quote = CLOSING_QUOTES[text.charAt(start)] ?? '';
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
