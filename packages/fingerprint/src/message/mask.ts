import { after, follows, isCode } from './codes.js';
import { Cursor, SAID_OF_NAME } from './cursor.js';
import { judgeQuoted } from './quoted.js';
import { asModule, asName, isFieldPath, isFileOrHost, isTerm } from './shapes.js';
import { Gap, Has, MASK, tokenize } from './tokens.js';
import { Role } from './vocabulary.js';
import { judgeWord } from './words.js';

const LETTERS = Has.Lower | Has.Upper;
const MAY_VARY = Role.Date | Role.Unit | Role.Counted | Role.Address;
const ANNOUNCES_ANY_WORD = Role.Entity | Role.Host | Role.Beneficiary;
const COMPLAINT =
  /Invalid (?:input|option|enum|string|email)|Too (?:small|big)|Required|Expected (?:\w+,|string|number|integer|boolean|array|object|union|required)|Unexpected property/;
/** What follows `.price` when it is a field and not a file. */
const EXPECTATION = /^(?::| -| \(?)\s?(?:expected|missing|invalid|must|required)/i;
const POINTER_BEFORE = /(?<=\b(?:at|path):? )/y;
const CONTINUES_LIST = /^(?:[ ,.:;/+-]*|,? (?:and|or) )$/;

/** Masks the tokens of one line that vary between occurrences. A run of them becomes one mask. */
export function maskLine(text: string, maxTokens: number): string {
  const tokens = tokenize(text, maxTokens);
  const first = tokens[0];
  if (!first) return text;
  const at = new Cursor(text, tokens, first);

  let out = '';
  let copied = 0;
  let sinceMask = tokens.length;
  for (let i = 0; i < tokens.length; i++, sinceMask++) {
    at.arrive(i);
    const replacement = isOrdinary(at) ? undefined : judge(at);
    const masked = replacement === MASK;
    if (replacement !== undefined) {
      const between = text.slice(copied, at.token.start);
      if (!(masked && copied > 0 && sinceMask <= 2 && CONTINUES_LIST.test(between))) out += between + replacement;
      copied = at.token.end;
      sinceMask = masked ? 0 : tokens.length;
    }
    at.depart(masked);
  }
  return out + text.slice(copied, tokens.length < maxTokens ? text.length : at.token.end);
}

/** Most tokens are known words in a place where no value is announced, and need no rule. */
function isOrdinary({ token, cue }: Cursor): boolean {
  const isKnown = token.has === Has.Lower && (token.roles & (Role.Prose | MAY_VARY)) === Role.Prose;
  return isKnown && !(token.gap & Gap.Equals) && ((token.roles & Role.Grammar) !== 0 || !(cue & ANNOUNCES_ANY_WORD));
}

/** The replacement of the current token; `undefined` leaves it as it is. */
function judge(at: Cursor): string | undefined {
  const { has } = at.token;
  if (has & Has.Mask) return MASK;
  if (has & Has.Quotes) return judgeQuoted(at);
  if (has & (Has.Digit | Has.Slash | Has.Symbol)) return judgeValue(at);
  if (has & Has.Ideograph) return undefined;
  if (has & (Has.Dot | Has.Dash) && isOpaque(at)) return MASK;
  return judgeWord(at);
}

/** Numbers, ids, paths and addresses vary, unless their place makes them a code or a name. */
function judgeValue(at: Cursor): string | undefined {
  const { token, cue, word } = at;
  const { has } = token;
  if ((has & Has.Digit || cue & Role.Code) && isCode(word, at)) return undefined;
  if (!(has & LETTERS)) return MASK;
  if (cue & Role.Module && has & (Has.Slash | Has.Symbol)) return asModule(word) ?? MASK;
  if (has & Has.Colon) return MASK;
  if (isTerm(word) && !(cue & Role.Entity)) return undefined;

  const named =
    has & Has.Slash
      ? (SAID_OF_NAME.test(after(at)) || isPointer(at)) && !isFileOrHost(word)
      : ((cue & Role.Name || isSchemaPath(at)) && !(has & Has.Dash)) || (has & Has.Dot && isFieldPath(word));
  return (named ? asName(word) : undefined) ?? MASK;
}

/** A schema validator names the field before its complaint, `line2: Required`, or after it, `Required at line2`. */
function isSchemaPath(at: Cursor): boolean {
  const { text, token, next } = at;
  if (next && next.gap & Gap.Colon && text.slice(next.start, next.start + 20).search(COMPLAINT) === 0) return true;
  return (at.cue & Role.Introduces) !== 0 && text.startsWith('at ', token.start - 3) && COMPLAINT.test(text);
}

/** `#/age`, `/age: Expected number`, `Expected number at /age`. */
function isPointer(at: Cursor): boolean {
  const { text, token, next } = at;
  if (text.startsWith('#/', token.start)) return true;
  if (next && text.slice(next.start, next.start + 20).search(COMPLAINT) === 0) return !(at.cue & Role.Method);
  return (at.cue & Role.Introduces) !== 0 && follows(at, POINTER_BEFORE) && COMPLAINT.test(text);
}

/** Whether a compound of letters is a file, a host or an id. */
function isOpaque(at: Cursor): boolean {
  const { token, cue, word } = at;
  if (token.has & Has.Dot && isFileOrHost(word)) {
    const member =
      (token.gap & ~Gap.Open) === Gap.Close || cue & (Role.Name | Role.Module) || SAID_OF_NAME.test(after(at));
    if (!member && !isSchemaPath(at) && !(word.startsWith('.') && EXPECTATION.test(after(at)))) return true;
  }
  // `SKU-QWERTY`, unlike the header `X-API-KEY`.
  return (token.has & ~Has.Underscore) === (Has.Upper | Has.Hump | Has.Dash) && token.roles === 0 && !(cue & Role.Name);
}
