import { isCode, type Place } from './codes.js';
import { asName, isFieldPath, isFileOrHost, isRandom, isTerm, isWordOrConstant } from './shapes.js';
import { Gap, Has, MASK, tokenize, type Token } from './tokens.js';
import { pluralOf, Role } from './vocabulary.js';

/** The place of the current token, updated as the line is read. */
interface Cursor extends Place {
  token: Token;
  next: Token | undefined;
  cue: number;
  gap: number;
  first: boolean;
  /** The roles of the last word that is not grammar: what a colon refers back to. */
  subject: number;
  /** The roles of all the words in the clause so far. */
  clause: number;
  previous: Token | undefined;
  afterMask: boolean;
}

/** The replacement of a token; `undefined` leaves it as it is. */
type Verdict = string | undefined;

const LETTERS = Has.Lower | Has.Upper;
const BREAK = Gap.Comma | Gap.Stop;
const KEEPS_VALUE = Role.Name | Role.Message | Role.Code | Role.Setting;
const SAID_OF_NAME =
  /^ (?:must|should|is (?:a )?required|is not (?:a function|a constructor|defined|iterable|allowed)|is missing|has no attribute)/;
const SAID_OF_VALUE =
  /^ (?:is not (?:an? )?(?:valid|of type|one of|in |number|integer)|is (?:an )?invalid \w|is too |does not match)/;
const CONTINUES_LIST = /^(?:[ ,.:;/+-]*|,? (?:and|or) )$/;

/** Masks the tokens of one line that vary between occurrences. A run of them becomes one mask. */
export function maskLine(text: string): string {
  const tokens = tokenize(text);
  const [token] = tokens;
  if (!token) return text;
  const at: Cursor = {
    text,
    token,
    next: undefined,
    cue: 0,
    gap: 0,
    first: true,
    subject: 0,
    clause: 0,
    previous: undefined,
    afterMask: false,
  };

  let out = '';
  let copied = 0;
  let lastMasked = -Infinity;
  for (let i = 0; i < tokens.length; i++) {
    arrive(at, tokens[i] ?? token, tokens[i + 1]);
    const verdict = judge(at);
    if (verdict !== undefined) {
      const between = text.slice(copied, at.token.start);
      const joins = verdict === MASK && i - lastMasked <= 2 && CONTINUES_LIST.test(between);
      if (!joins) out += between + verdict;
      copied = at.token.end;
      lastMasked = verdict === MASK ? i : -Infinity;
    }
    depart(at, verdict === MASK);
  }
  return out + text.slice(copied);
}

function arrive(at: Cursor, token: Token, next: Token | undefined): void {
  at.token = token;
  at.next = next;
  at.gap |= token.gap;
  if (token.gap & BREAK) at.cue = at.subject = at.clause = 0;
}

function depart(at: Cursor, masked: boolean): void {
  const { token } = at;
  const roles = masked ? 0 : token.roles;
  at.previous = token;
  at.afterMask = masked;
  at.first = false;
  at.clause |= roles;
  if (!(roles & Role.Grammar)) at.subject = roles;
  if (roles & Role.Filler && at.cue !== 0) return;
  at.gap = 0;
  if (masked) at.cue &= Role.Method;
  else if (token.has & Has.Slash && at.text.startsWith('HTTP/', token.start)) at.cue = Role.Status;
  // `get` is a method only as `GET`.
  else at.cue = token.has & Has.Lower ? roles & ~Role.Method : roles;
}

function judge(at: Cursor): Verdict {
  const { has } = at.token;
  if (has & Has.Mask) return MASK;
  if (has & Has.Quotes) return judgeQuoted(at);
  if (has & (Has.Digit | Has.Slash | Has.Symbol)) return judgeValue(at);
  if (has === Has.Ideograph) return undefined;
  if (has & ~LETTERS && isOpaque(at)) return MASK;
  return judgeWord(at);
}

/** Numbers, ids, paths and addresses vary, unless their place makes them a code or a name. */
function judgeValue(at: Cursor): Verdict {
  const { token, cue } = at;
  const word = wordOf(at);
  if (token.has & Has.Digit && isCode(word, at)) return undefined;
  if (!(token.has & LETTERS)) return MASK;
  if (isTerm(word)) return undefined;
  if (token.has & Has.Slash) {
    if (cue & Role.Module) return asModule(word) ?? MASK;
    return (follows(at, SAID_OF_NAME) && !isFileOrHost(word) ? asName(word) : undefined) ?? MASK;
  }
  const named =
    (cue & Role.Name && token.gap !== Gap.Equals && !(token.has & Has.Dash)) ||
    (token.has & Has.Dot && isFieldPath(word));
  return (named ? asName(word) : undefined) ?? MASK;
}

/** Whether a compound of letters is a file, a host or an id. */
function isOpaque(at: Cursor): boolean {
  const { has } = at.token;
  const word = wordOf(at);
  if (has & Has.Dot && isFileOrHost(word)) {
    const member =
      at.text[at.token.start - 1] === ']' || at.cue & (Role.Name | Role.Module) || follows(at, SAID_OF_NAME);
    if (!member) return true;
  }
  if (!(has & Has.Hump)) return false;
  if (has & Has.Lower) return isRandom(word);
  // `SKU-QWERTY`, unlike the header `X-API-KEY`.
  return (has & Has.Dash) !== 0 && at.token.roles === 0 && !(at.cue & Role.Name);
}

/** Words stay, but for the parts of a date or quantity and what is echoed from the input. */
function judgeWord(at: Cursor): Verdict {
  const { token, next, cue } = at;
  const { roles } = token;
  if (roles & (Role.Date | Role.Unit | Role.Counted) && !(token.has & (Has.Underscore | Has.Dash | Has.Dot))) {
    const afterNumber = at.afterMask && token.gap === Gap.Space;
    if (roles & Role.Unit && afterNumber) return MASK;
    if (roles & Role.Date && isInDate(at, afterNumber)) return MASK;
    if (roles & Role.Counted && afterNumber && token.has === Has.Lower) return pluralOf(wordOf(at));
  }
  if (token.gap === Gap.Equals && !at.first) return cue & KEEPS_VALUE ? undefined : MASK;
  if (cue & Role.Host && token.gap === Gap.Space && followsLookup(at)) return MASK;
  if (roles & Role.Grammar) return undefined;

  const endsClause = !next || (next.gap & (BREAK | Gap.Open | Gap.Close)) !== 0;
  if (token.gap & Gap.Colon) return endsClause && isEchoedAfterColon(at) && !isProse(at) ? MASK : undefined;
  if (token.gap !== Gap.Space) return undefined;
  if (
    cue & Role.Entity &&
    !(cue & Role.Name) &&
    at.gap === Gap.Space &&
    !(at.previous && at.previous.roles & Role.Filler)
  ) {
    const framed = endsClause || next.gap & Gap.Colon || next.roles & Role.Predicate;
    return (framed || token.has & (Has.Dash | Has.Hump | Has.Underscore | Has.Dot)) && !isProse(at) ? MASK : undefined;
  }
  if (cue & Role.Value && endsClause) return isProse(at) ? undefined : MASK;
  return undefined;
}

function followsLookup(at: Cursor): boolean {
  return /(?:ENOTFOUND|EAI_AGAIN) $/.test(at.text.slice(Math.max(0, at.token.start - 10), at.token.start));
}

function isInDate({ token, next }: Cursor, afterNumber: boolean): boolean {
  if (!(token.has & Has.Upper)) return afterNumber && token.end - token.start === 2;
  return afterNumber || (next !== undefined && (next.has & (Has.Digit | Has.Mask) || next.roles & Role.Date) !== 0);
}

/** `Unknown currency: XYZ` and `user: alice` echo a value; `Unknown field: email` names a field. */
function isEchoedAfterColon({ subject, clause }: Cursor): boolean {
  if (subject & KEEPS_VALUE || subject & Role.Module) return false;
  return (clause & Role.Rejects) !== 0 || (subject & (Role.Entity | Role.Value)) !== 0;
}

function isProse(at: Cursor): boolean {
  return at.token.roles !== 0 || isWordOrConstant(wordOf(at));
}

/** Quoted text is a value, unless it is spelled like a name and stands where names do. */
function judgeQuoted(at: Cursor): Verdict {
  const { text, token, cue } = at;
  const inner = text.slice(token.start + 1, token.end - 1);
  // The token that a parser met or wanted.
  if (/^[!-/:-@[-`{-~]$/.test(inner) && !(cue & Role.Entity) && !(at.gap & Gap.Colon)) return undefined;
  if (cue & Role.Code && isCode(inner, at)) return undefined;

  const module = (at.gap & Gap.Colon ? at.subject : cue) & Role.Module;
  const name = module ? asModule(inner) : standsAsName(at, inner) ? asName(inner) : undefined;
  return name === undefined ? MASK : `${text.charAt(token.start)}${name}${text.charAt(token.end - 1)}`;
}

function standsAsName(at: Cursor, inner: string): boolean {
  const { token, next, previous } = at;
  if (follows(at, SAID_OF_VALUE) && !(at.cue & Role.Name)) return false;
  const cue = at.gap & (Gap.Colon | Gap.Equals) ? at.subject & ~Role.Introduces : at.cue;
  if (cue & Role.Name) return !inner.includes('/') || follows(at, SAID_OF_NAME) || !isFileOrHost(inner);
  if (cue & (Role.Entity | Role.Value)) return false;
  if (follows(at, SAID_OF_NAME)) return true;
  if (inner.includes('/') || isFileOrHost(inner)) return false;
  if (next?.gap === Gap.Space && next.roles & Role.Names) return true;
  // The items of a list are all names or all values.
  if (previous && previous.has & (Has.Quotes | Has.Mask) && !(token.gap & (Gap.Colon | Gap.Equals)))
    return !at.afterMask;
  return at.first || (cue & (KEEPS_VALUE | Role.Introduces)) !== 0;
}

/** A package keeps its whole name; a file only its last part, since folders differ between installs. */
function asModule(text: string): string | undefined {
  return asName(
    /^(?:[/\\]|[A-Za-z]:|file:)/.test(text)
      ? text.slice(Math.max(text.lastIndexOf('/'), text.lastIndexOf('\\')) + 1)
      : text,
  );
}

function wordOf({ text, token }: Cursor): string {
  return text.slice(token.start, token.end);
}

function follows({ text, token }: Cursor, phrase: RegExp): boolean {
  return phrase.test(text.slice(token.end, token.end + 24));
}
