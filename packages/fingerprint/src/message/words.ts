import { after } from './codes.js';
import { BREAK, KEEPS_VALUE, type Cursor } from './cursor.js';
import { isWordOrConstant } from './shapes.js';
import { Gap, Has, MASK } from './tokens.js';
import { pluralOf, Role } from './vocabulary.js';

const COMPOUND = Has.Underscore | Has.Dash | Has.Dot | Has.Colon;
const CAPITALISED = Has.Upper | Has.Lower;
const LOOKUP_BEFORE = /(?:ENOTFOUND|EAI_AGAIN|: lookup) $/;
const NO_FILE_AFTER = /^: (?:no such file|(?:is|not) a directory)/i;
const DONE_AFTER = /^ (?:failed to |(?!failed)[a-z]{3,}ed\b)/;
const ADDRESS_AFTER = /^ from (?:<\*>|\d)/;
const TARGET_AFTER = /^ (?:to|as|into) /;
const NOT_VALID_AFTER = /^ is not an? (?:valid|number|integer)/;

/** What a word becomes. Words stay, but for the parts of a date or quantity and what is echoed from the input. */
export function judgeWord(at: Cursor): string | undefined {
  const { token } = at;
  const { roles } = token;
  if (roles & (Role.Date | Role.Unit | Role.Counted) && !(token.has & COMPOUND)) {
    const afterNumber = at.afterMask && token.gap === Gap.Space;
    if (roles & Role.Unit && afterNumber) return MASK;
    if (roles & Role.Date && isInDate(at, afterNumber)) return MASK;
    if (roles & Role.Counted && afterNumber && token.has === Has.Lower && at.next?.gap !== Gap.Equals)
      return pluralOf(at.word);
  }
  return roles & Role.Address || isEchoed(at) ? MASK : undefined;
}

function isInDate({ token, next }: Cursor, afterNumber: boolean): boolean {
  if (!(token.has & Has.Upper)) return afterNumber && token.end - token.start === 2;
  return afterNumber || (next !== undefined && (next.has & (Has.Digit | Has.Mask) || next.roles & Role.Date) !== 0);
}

function isEchoed(at: Cursor): boolean {
  const { token, cue } = at;
  if (token.gap & Gap.Equals) return isAssigned(at) && !(cue & KEEPS_VALUE);
  if (token.roles & Role.Grammar && !(token.has & COMPOUND)) return false;
  if (token.gap & Gap.Colon && isEchoedAfterColon(at)) return true;
  if (isRejectedAfter(at)) return !isProse(at);

  const { previous } = at;
  if (previous === undefined || (token.gap & ~Gap.Open) !== Gap.Space) return false;
  if (previous.roles & Role.Filler)
    return (previous.roles & Role.Naming) !== 0 && !(cue & KEEPS_VALUE) && isInstance(at);
  if (cue & Role.Entity && !(cue & Role.Name)) return isInstance(at);
  if (cue & Role.Value) return (endsClause(at) || isConverted(at)) && !isProse(at);
  if (cue & Role.Host) return LOOKUP_BEFORE.test(at.text.slice(Math.max(0, token.start - 10), token.start));
  if (cue & Role.Source)
    return (at.clause & Role.Rejects) !== 0 && at.next === undefined && token.has === Has.Lower && !isProse(at);
  if (cue & Role.Beneficiary) return ADDRESS_AFTER.test(after(at));
  // The rest of a proper name: `customer John Smith`.
  return at.afterMask && token.has === CAPITALISED && previous.has === CAPITALISED && !isProse(at);
}

/** `banana is not a valid date`, `cat: notes: No such file or directory`. */
function isRejectedAfter(at: Cursor): boolean {
  const { next } = at;
  if (next === undefined) return false;
  if (next.gap & Gap.Colon) return !at.first && (next.roles & Role.Grammar) !== 0 && NO_FILE_AFTER.test(after(at));
  return (next.roles & Role.Filler) !== 0 && !(at.cue & Role.Name) && NOT_VALID_AFTER.test(after(at));
}

/** `user=alice` and `user = alice`, but not the next key after an empty `user=`. */
function isAssigned({ text, token, first }: Cursor): boolean {
  if (first || token.gap & (Gap.Other | BREAK)) return false;
  return token.gap === Gap.Equals || text.startsWith(' = ', token.start - 3);
}

/** `Unknown currency: XYZ` and `user: alice` echo a value; `Unknown field: email` names a field. */
function isEchoedAfterColon(at: Cursor): boolean {
  const { subject, clause } = at;
  const rejected = (clause & Role.Rejects) !== 0;
  if (subject & (rejected && !(clause & Role.Message) ? KEEPS_VALUE & ~Role.Code : KEEPS_VALUE)) return false;
  if (!rejected && !(subject & (Role.Entity | Role.Value))) return false;
  return endsClause(at) && (isSlug(at) || !isProse(at));
}

/** `user alice was`, `bucket acme-files`, `city Berlin`; but not `user profile`, `job aborted`. */
function isInstance(at: Cursor): boolean {
  const { token, next } = at;
  if (isSlug(at)) return true;
  if (isProse(at)) return false;
  if (token.has !== Has.Lower || next === undefined || endsClause(at)) return true;
  return (next.gap & Gap.Colon) !== 0 || (next.roles & Role.Predicate) !== 0 || DONE_AFTER.test(after(at));
}

/** `convert banana to`, and the lone character of `token o in`. */
function isConverted(at: Cursor): boolean {
  return at.token.end - at.token.start === 1 || TARGET_AFTER.test(after(at));
}

function endsClause({ next }: Cursor): boolean {
  return next === undefined || (next.gap & (BREAK | Gap.Open | Gap.Close)) !== 0;
}

/** `billing-events` is somebody's name for something, whichever words it is made of. */
function isSlug({ token }: Cursor): boolean {
  return (token.has & Has.Dash) !== 0;
}

function isProse(at: Cursor): boolean {
  return (at.token.roles & Role.Prose) !== 0 || isWordOrConstant(at.word);
}
