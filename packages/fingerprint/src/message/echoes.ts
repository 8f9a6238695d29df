import { after, before } from './codes.js';
import { BREAK, KEEPS_VALUE, type Cursor } from './cursor.js';
import { isPhrase, isWordOrConstant } from './shapes.js';
import { Gap, Has, type Token } from './tokens.js';
import { Role } from './vocabulary.js';

const COMPOUND = Has.Underscore | Has.Dash | Has.Dot | Has.Colon;
const CAPITALISED = Has.Upper | Has.Lower;
const SLUG = Has.Lower | Has.Dash;
/** How code spells its names, and how people do not spell theirs. */
const IDENTIFIER = Has.Hump | Has.Dot | Has.Colon;
/** A clause with one of these is about the program's own names, so its bare words are taken for such. */
const ABOUT_NAMES = Role.Name | Role.Module | Role.Schema;
/** Words that cannot be the kind of thing in `Recipe pesto not found`. */
const NO_KIND = KEEPS_VALUE | Role.Grammar | Role.Rejects | Role.Schema | Role.Modifier;
const MAX_VALUE_WORDS = 4;

const LOOKUP_BEFORE = /(?:ENOTFOUND|EAI_AGAIN|: lookup) $/;
const NO_FILE_AFTER = /^: (?:no such file|(?:is|not) a directory)/i;
const DONE_AFTER = /^ (?:failed to |(?!failed)[a-z]{3,}ed\b)/;
const ADDRESS_AFTER = /^ from (?:<\*>|\d)/;
const TARGET_AFTER = /^ (?:to|as|into) /;
const REFUSED_AFTER =
  /^ (?:is not (?:an? (?:valid|number|integer|member)|authori[sz]ed to|in the )|cannot (?:access|edit|read|write|view|delete) |(?:does not have|has no|lacks) (?:access|permission))/;
const PARTICIPLE = /(?:ed|ing)$/;
const ABSENT_AFTER =
  /^ (?:(?:is |was |could |can)?not (?:be )?(?:found|supported|recogni[sz]ed|registered)|does(?: not|n't) exist|(?:is |has |was )?already )/;

/**
 * Whether a bare word is a value echoed from the input. No list can hold every value, so a word is one when it stands
 * where values do and is not known as part of a sentence. A value of several words is noted on the cursor.
 */
export function isEchoed(at: Cursor): boolean {
  const { token, previous, cue } = at;
  if (at.index < at.valueEnd) return true;
  if (token.gap & Gap.Equals) return isAssigned(at) && !(cue & KEEPS_VALUE);
  if (token.roles & Role.Grammar && !(token.has & COMPOUND)) return false;
  const isOrdinary = token.roles & Role.Prose && token.has === Has.Lower;
  if (isOrdinary && !(cue & (Role.Entity | Role.Host | Role.Beneficiary))) return false;
  if (token.end - token.start === at.quotedValue.length && at.word === at.quotedValue) return true;
  if (token.gap & Gap.Colon && isEchoedAfterColon(at)) return true;
  if (!(token.roles & Role.Prose) && isRefusedAfter(at)) return !isProse(at, token, true);
  if (token.roles === 0 && token.has === CAPITALISED && at.next?.has === CAPITALISED && isNameRefusedAfter(at))
    return true;
  if (previous === undefined) return false;
  if (token.has === SLUG && isLoneSlug(at)) return true;
  if ((token.gap & ~Gap.Open) !== Gap.Space) return false;

  if (previous.roles & Role.Filler && previous.roles & Role.Naming) return !(cue & KEEPS_VALUE) && isInstance(at);
  if (cue & Role.Host) return LOOKUP_BEFORE.test(before(at));
  if (!(previous.roles & Role.Filler)) {
    if (cue & Role.Entity && !(cue & Role.Name)) return isInstance(at);
    if (cue & Role.Value) return !isProse(at, token) && (endsClause(at.next) || isConverted(at));
  }
  if (cue & Role.Beneficiary && at.next && at.next.roles & Role.Source && ADDRESS_AFTER.test(after(at))) return true;
  if (token.has & IDENTIFIER || token.gap !== Gap.Space) return false;
  if (token.roles & (Role.Prose | Role.Counted) && token.has !== CAPITALISED) return false;
  if (at.afterMask) return token.has === CAPITALISED && continuesName(at, previous);
  return previous.roles & Role.Preposition ? isObject(at, previous) : isOfKind(at, previous);
}

/** The rest of a proper name, also at the end of a path: `/home/John Smith`. */
function continuesName(at: Cursor, previous: Token): boolean {
  const { token, next } = at;
  const endsPath = previous.has & Has.Slash && (!next || next.roles & Role.Grammar);
  return (previous.has === CAPITALISED || Boolean(endsPath)) && !isProse(at, token);
}

/** `banana is not a valid date`, `cat: notes: No such file or directory`. */
function isRefusedAfter(at: Cursor): boolean {
  const { next } = at;
  if (next === undefined) return false;
  if (next.gap & Gap.Colon) return !at.first && (next.roles & Role.Grammar) !== 0 && NO_FILE_AFTER.test(after(at));
  return (
    (next.roles & (Role.Predicate | Role.Preposition)) === Role.Predicate &&
    !(at.cue & Role.Name) &&
    REFUSED_AFTER.test(after(at))
  );
}

/** `John Smith is not a member`. */
function isNameRefusedAfter(at: Cursor): boolean {
  const end = endOfName(at);
  return end > at.index && REFUSED_AFTER.test(textAfter(at, end)) && take(at, end);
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
  // The value of a setting tells failures apart, unless it is what was refused: `Unknown action: dance`.
  const refused =
    rejected &&
    (subject & Role.Setting
      ? !(subject & Role.Message)
      : subject & Role.Code && !(clause & Role.Message) && !(subject & Role.Name));
  if (subject & KEEPS_VALUE && !refused) return false;
  const introduced = at.previous && at.previous.roles & Role.Preposition && !(clause & (ABOUT_NAMES | Role.Message));
  if (!rejected && !introduced && !(subject & (Role.Entity | Role.Value))) return false;
  if (at.token.has & Has.Dash && endsClause(at.next)) return true;
  const end = endOfValue(at, rejected || (subject & Role.Value) !== 0);
  return end > at.index && endsClause(at.tokens[end]) && take(at, end);
}

/** `billing-events` is somebody's name for something, unless it describes the next word: `double-quoted name`. */
function isLoneSlug(at: Cursor): boolean {
  const { next, previous } = at;
  if ((at.cue | at.subject) & (KEEPS_VALUE | Role.Schema) || at.clause & Role.Schema) return false;
  if (previous && previous.roles & Role.Filler && !(previous.roles & Role.Preposition)) return false;
  return (next?.gap !== Gap.Space || (next.roles & Role.Grammar) !== 0) && !isPhrase(at.word);
}

/** `user alice was`, `bucket acme-files`, `city New York`; but not `user profile`, `job aborted`. */
function isInstance(at: Cursor): boolean {
  const { token, next, previous } = at;
  if (token.has & Has.Dash) return true;
  // Somebody may well be called `deploy`.
  if (next && next.roles & Role.Source && at.cue & Role.Entity && ADDRESS_AFTER.test(after(at)))
    return (at.clause & Role.Rejects) !== 0 || !isProse(at, token);
  if (token.has === Has.Lower && token.roles & Role.Prose) return false;
  // `Job waiting` is a sentence, but `stopping container staging` has had its verb.
  const hadVerb = at.index > 1 && previous?.has === Has.Lower;
  const end = endOfValue(at, hadVerb || ABSENT_AFTER.test(after(at)));
  if (end === at.index) return false;
  if (ABSENT_AFTER.test(textAfter(at, end))) return take(at, end);
  if (token.has === CAPITALISED) return take(at, Math.max(at.index + 1, endOfName(at)));
  if (token.has !== Has.Lower || !next || endsClause(next)) return true;
  if (hadVerb && next.has & (Has.Digit | Has.Mask)) return true;
  return (next.gap & Gap.Colon) !== 0 || (next.roles & Role.Predicate) !== 0 || DONE_AFTER.test(after(at));
}

/** `Meeting with Priya`, `No results for banana`, `cannot parse a URL from banana`. */
function isObject(at: Cursor, preposition: Token): boolean {
  const { token, clause } = at;
  if (clause & ABOUT_NAMES && !(clause & Role.Rejects && preposition.roles & Role.Source)) return false;
  const governor = at.index > 1 ? at.tokens[at.index - 2] : undefined;
  if (token.has === CAPITALISED) return !(governor && governor.roles & Role.Calls) && takeName(at);
  if (!(token.has & Has.Lower)) return false;

  const sought = preposition.roles & Role.Beneficiary || (preposition.roles & Role.Source && clause & Role.Rejects);
  if (sought) {
    const end = endOfValue(at, (clause & (Role.Rejects | Role.Outcome)) !== 0);
    return end > at.index && (endsPhrase(at.tokens[end]) || DONE_AFTER.test(textAfter(at, end))) && take(at, end);
  }
  // One value is often moved to another: `assign ticket 7 to alice`.
  const followsValue =
    preposition.gap === Gap.Space &&
    governor !== undefined &&
    (governor.has & (Has.Digit | Has.Quotes | Has.Mask)) !== 0;
  return followsValue && (endsClause(at.next) || Boolean(at.next && at.next.gap & Gap.Colon)) && !isProse(at, token);
}

/** A word after the kind of thing it is, whatever the kind: `Recipe pesto not found`, `Unsupported unit furlong`. */
function isOfKind(at: Cursor, kind: Token): boolean {
  const { token, tokens, index } = at;
  if (!(token.has & Has.Lower) || kind.has & ~CAPITALISED) return false;
  const lead = index > 1 && kind.gap === Gap.Space ? (tokens[index - 2]?.roles ?? 0) : 0;
  // `Failed to notify Priya`.
  if (token.has === CAPITALISED && kind.has === Has.Lower && lead & Role.Infinitive && !(at.clause & ABOUT_NAMES))
    return !(kind.roles & Role.Grammar) && takeName(at);
  if (kind.roles & NO_KIND & ~(lead & Role.Rejects ? Role.Setting : 0)) return false;
  // Most words are in no such place, and are dismissed before they are spelled out.
  if (!(lead & Role.Rejects) && !isPredicateNear(at)) return false;

  const end = endOfValue(at, true);
  if (end === index) return false;
  const following = tokens[end];
  const refused = lead & Role.Rejects && (endsClause(following) || (following && following.roles & Role.Preposition));
  const absent = following && following.roles & Role.Grammar && ABSENT_AFTER.test(textAfter(at, end));
  return Boolean(refused || absent) && !PARTICIPLE.test(at.text.slice(kind.start, kind.end)) && take(at, end);
}

function isPredicateNear({ tokens, index }: Cursor): boolean {
  for (let i = index + 1; i <= index + MAX_VALUE_WORDS && i < tokens.length; i++) {
    const roles = tokens[i]?.roles ?? 0;
    if (roles & Role.Prose) return (roles & Role.Predicate) !== 0;
  }
  return false;
}

/** `convert banana to`, and the lone character of `token o in`. */
function isConverted(at: Cursor): boolean {
  return at.token.end - at.token.start === 1 || TARGET_AFTER.test(after(at));
}

/** The index after the words, from this one on, that are not known as parts of a sentence. */
function endOfValue(at: Cursor, expected: boolean): number {
  const { tokens, index } = at;
  let end = index;
  for (let token = tokens[end]; token && end < index + MAX_VALUE_WORDS; token = tokens[++end]) {
    if (end > index && (token.gap !== Gap.Space || token.has & (Has.Quotes | Has.Mask | Has.Slash))) break;
    if (isProse(at, token, expected)) break;
  }
  return at.token.has === CAPITALISED ? Math.max(end, endOfName(at)) : end;
}

/** The index after a run of capitalised words, of which some may be ordinary ones, but not all: `New York`. */
function endOfName(at: Cursor): number {
  const { tokens, index } = at;
  let end = index;
  let isName = false;
  for (let token = tokens[end]; token?.has === CAPITALISED && end < index + MAX_VALUE_WORDS; token = tokens[++end]) {
    if (token.roles & (Role.Grammar | Role.Message) || (end > index && token.gap !== Gap.Space)) break;
    isName ||= !isProse(at, token);
  }
  return isName ? end : index;
}

function takeName(at: Cursor): boolean {
  const end = at.token.roles & Role.Modifier && !(at.token.roles & Role.Prose) ? at.index : endOfName(at);
  // `Zendesk ticket` is a kind of ticket.
  const following = at.tokens[end];
  return end > at.index && !(following?.gap === Gap.Space && following.roles & Role.Entity) && take(at, end);
}

function take(at: Cursor, end: number): true {
  at.valueEnd = end;
  return true;
}

function textAfter({ text, tokens }: Cursor, end: number): string {
  const start = tokens[end - 1]?.end ?? 0;
  return text.slice(start, start + 32);
}

function endsClause(next: Token | undefined): boolean {
  return next === undefined || (next.gap & (BREAK | Gap.Open | Gap.Close)) !== 0;
}

function endsPhrase(next: Token | undefined): boolean {
  return !next || endsClause(next) || (next.gap & Gap.Colon) !== 0 || (next.roles & Role.Preposition) !== 0;
}

function isProse({ text }: Cursor, token: Token, valueExpected = false): boolean {
  return (token.roles & Role.Prose) !== 0 || isWordOrConstant(text.slice(token.start, token.end), valueExpected);
}
