import { Role } from '../tokens/roles.js';
import { Gap, Has, SEPARATOR, type Token } from '../tokens/token.js';
import type { Cursor } from './cursor.js';

/** Labels whose values tell failures apart: `field=email`, `reason: expired`. */
export const KEEPS_VALUE = Role.Name | Role.Module | Role.Message | Role.Code | Role.Setting;
/** What is said of a field or identifier, and not of a value. */
export const SAID_OF_NAME =
  /^ (?:must|should|is (?:a )?required|is not (?:a function|a constructor|defined|iterable|allowed)|is missing)/;
/** What is said of a thing that was looked for. */
export const ABSENT_AFTER =
  /^ (?:(?:is |was |could |can)?not (?:be )?(?:found|supported|recogni[sz]ed|registered)|does(?: not|n't) exist|(?:is |has |was )?already )/;

const LOOKED_UP_BEFORE = /(?<=(?:such|found (?:with|for)) \w{1,20}:? \[?)/y;
const COMPLAINT =
  /Invalid (?:input|option|enum|string|email)|Too (?:small|big)|Required|Expected (?:\w+,|string|number|integer|boolean|array|object|union|required)|Unexpected property/;
/** What follows `.price` when it is a field and not a file. */
const EXPECTATION = /^(?::| -| \(?)\s?(?:expected|missing|invalid|must|required)/i;
const POINTER_BEFORE = /(?<=\b(?:at|path):? )/y;

/** Whether the token is what a store was searched for: `no such key cart`. */
export function isLookedUp(at: Cursor): boolean {
  return (at.cue & Role.Stored) !== 0 && at.follows(LOOKED_UP_BEFORE);
}

/** Whether the token is the field that a validator names: `line2: Required`, `Required at line2`. */
export function isSchemaPath(at: Cursor): boolean {
  const { text, token, next } = at;
  if (next && next.gap & Gap.Colon && startsComplaint(text, next)) return true;
  return (at.cue & Role.BeforeName) !== 0 && text.startsWith('at ', token.start - 3) && COMPLAINT.test(text);
}

/** Whether a path is a JSON pointer to a field: `#/age`, `/age: Expected number`, `Expected number at /age`. */
export function isPointer(at: Cursor): boolean {
  const { text, token, next } = at;
  if (text.startsWith('#/', token.start)) return true;
  if (next && startsComplaint(text, next)) return !(at.cue & Role.Method);
  return (at.cue & Role.BeforeName) !== 0 && at.follows(POINTER_BEFORE) && COMPLAINT.test(text);
}

function startsComplaint(text: string, { start }: Token): boolean {
  return text.slice(start, start + 20).search(COMPLAINT) === 0;
}

/** Whether the token before has one of these roles. */
export function previousIs({ previous }: Cursor, role: number): boolean {
  return previous !== undefined && (previous.roles & role) !== 0;
}

/** Whether the token has this role as a word of its own, and not as the last part of `max_retry`. */
export function isPlain({ token }: Cursor, role: number): boolean {
  return (token.roles & role) !== 0 && !(token.has & SEPARATOR);
}

export function followsMask({ afterMask, token }: Cursor): boolean {
  return afterMask && token.gap === Gap.Space;
}

export function isInDate(at: Cursor): boolean {
  const { token, next } = at;
  if (!(token.has & Has.Upper)) return followsMask(at) && token.end - token.start === 2;
  return followsMask(at) || (next !== undefined && (next.has & (Has.Digit | Has.Mask) || next.roles & Role.Date) !== 0);
}

/** Whether a word that is spelled like a file or host stands where a member or field does. */
export function isMember(at: Cursor): boolean {
  if ((at.token.gap & ~Gap.Open) === Gap.Close || at.cue & (Role.Name | Role.Module)) return true;
  return SAID_OF_NAME.test(at.after) || isSchemaPath(at) || (at.word.startsWith('.') && EXPECTATION.test(at.after));
}
