import { after, follows } from './codes.js';
import { BREAK, isLookedUp, KEEPS_VALUE, type Cursor } from './cursor.js';
import {
  CAPITALISED,
  endOfName,
  endOfValue,
  endsClause,
  endsPhrase,
  isProse,
  MAX_VALUE_WORDS,
  take,
  takeName,
  textAfter,
} from './extent.js';
import { isPhrase } from './shapes.js';
import { Gap, Has, type Token } from './tokens.js';
import { Role } from './vocabulary.js';

const COMPOUND = Has.Underscore | Has.Dash | Has.Dot | Has.Colon;
const SLUG = Has.Lower | Has.Dash;
const SNAKE = Has.Lower | Has.Underscore;
/** How code spells its names, and how people do not spell theirs. */
const IDENTIFIER = Has.Hump | Has.Dot | Has.Colon;
/** A clause with one of these is about the program's own names, so its bare words are taken for such. */
const ABOUT_NAMES = Role.Name | Role.Module | Role.Schema;
/** Words that cannot be the kind of thing in `Recipe pesto not found`. */
const NO_KIND = KEEPS_VALUE | Role.Grammar | Role.Rejects | Role.Schema | Role.Modifier;

const LOOKUP_BEFORE = /(?<=(?:ENOTFOUND|EAI_AGAIN|: lookup) )/y;
const NO_FILE_AFTER = /^: (?:no such file|(?:is|not) a directory)/i;
const DONE_AFTER = /^ (?:failed to |(?!failed)[a-z]{3,}ed\b)/;
const ADDRESS_AFTER = /^ from (?:<\*>|\d)/;
/** What is said of a thing, and not of a field. */
const STATE_AFTER = /^ (?:is|was|has) (?!required|missing|invalid|empty|too |not |an? |to be)/;
const FIELD_AFTER = /^ (?:must|should|cannot be|(?:is )?(?:required|missing|invalid|empty|too |not an? ))/;
const TARGET_AFTER = /^ (?:to|as|into) /;
const REFUSED_AFTER =
  /^ (?:is not (?:an? (?:valid|number|integer|member)|authori[sz]ed to|in the )|cannot (?:access|edit|read|write|view|delete) |(?:does not have|has no|lacks) (?:access|permission))/;
/** The user in a line of the Common Log Format. */
const ACCESS_LOG_BEFORE = /(?<=[\d>] - )/y;
const ACCESS_LOG_AFTER = /^ (?:\[\d|"[A-Z]{3})/;
const AGENT_BEFORE = /(?<=(?:requested|owned|held|locked|created|submitted|edited|modified|approved|sent) by )/y;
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
  if (!(token.roles & Role.Prose) && token.end - token.start === at.quotedValue.length && at.word === at.quotedValue)
    return true;
  if (token.gap & Gap.Colon && isEchoedAfterColon(at)) return true;
  if (!(token.roles & Role.Prose) && isRefusedAfter(at)) return !isProse(at, token, true);
  if (token.roles === 0 && token.has === CAPITALISED && at.next?.has === CAPITALISED && isNameRefusedAfter(at))
    return true;
  if (previous === undefined) return false;
  if (at.afterMask && token.gap & Gap.Other && follows(at, ACCESS_LOG_BEFORE) && ACCESS_LOG_AFTER.test(after(at)))
    return true;
  if (isLookedUp(at) || isAside(at)) return !isProse(at, token, !at.afterMask);
  if (token.has === SNAKE && isResource(at)) return true;
  if (token.has === SLUG && isLoneSlug(at)) return true;
  if ((token.gap & ~Gap.Open) !== Gap.Space) return false;

  if (previous.roles & Role.Filler && previous.roles & Role.Naming) return !(cue & KEEPS_VALUE) && isInstance(at);
  if (cue & Role.Host) return follows(at, LOOKUP_BEFORE);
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

/** `process 7 (node)`. */
function isAside({ text, token, afterMask }: Cursor): boolean {
  return afterMask && token.has === Has.Lower && token.gap === (Gap.Space | Gap.Open) && text[token.end] === ')';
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
  if (subject & KEEPS_VALUE && !(rejected && isRefusable(subject, clause))) return false;
  const introduced = at.previous && at.previous.roles & Role.Preposition && !(clause & (ABOUT_NAMES | Role.Message));
  if (!rejected && !introduced && !(subject & (Role.Entity | Role.Value))) return false;
  if (at.token.has & Has.Dash && endsClause(at.next)) return true;
  const end = endOfValue(at, rejected || (subject & Role.Value) !== 0);
  return end > at.index && endsClause(at.tokens[end]) && take(at, end);
}

/** A setting or code tells failures apart, unless it is what was refused: `Unknown action: dance`. */
function isRefusable(subject: number, clause: number): boolean {
  if (subject & Role.Setting) return !(subject & Role.Message);
  return (subject & (Role.Code | Role.Name)) === Role.Code && !(clause & Role.Message);
}

/** `billing-events` is somebody's name for something, unless it describes the next word: `double-quoted name`. */
function isLoneSlug(at: Cursor): boolean {
  const { next, previous } = at;
  if ((at.cue | at.subject) & (KEEPS_VALUE | Role.Schema) || at.clause & Role.Schema) return false;
  if (previous && previous.roles & Role.Filler && !(previous.roles & Role.Preposition)) return false;
  return (
    (next?.gap !== Gap.Space || (next.roles & Role.Grammar) !== 0 || DONE_AFTER.test(after(at))) && !isPhrase(at.word)
  );
}

/** `queue click_stream` is one queue, although its last word is a known one; `user first_name is empty` is a field. */
function isResource(at: Cursor): boolean {
  const { token, next, cue } = at;
  const rest = after(at);
  if (NO_FILE_AFTER.test(rest)) return true;
  if (token.gap !== Gap.Space || (cue & (Role.Entity | Role.Name)) !== Role.Entity || at.clause & Role.Schema)
    return false;
  if (token.roles & (Role.Name | Role.Entity) || isPhrase(at.word)) return false;
  return !next || (!(next.gap & (Gap.Equals | Gap.Colon)) && !FIELD_AFTER.test(rest));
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
  if (follows(at, AGENT_BEFORE)) return endsPhrase(at.next) && !isProse(at, token);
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
  // The kind may take two words: `unsupported hash type walnut`.
  const outer = index > 2 && lead && !(lead & Role.Grammar) && tokens[index - 2]?.gap === Gap.Space;
  const rejected = (lead | (outer ? (tokens[index - 3]?.roles ?? 0) : 0)) & Role.Rejects;
  const isRefusedSetting = rejected && kind.roles & Role.Setting && !(kind.roles & Role.Name && lead & Role.Rejects);
  if (kind.roles & NO_KIND && !isRefusedSetting) return false;
  // Most words are in no such place, and are dismissed before they are spelled out.
  if (!rejected && !isPredicateNear(at)) return false;

  const end = endOfValue(at, true);
  if (end === index) return false;
  const following = tokens[end];
  const refused = rejected && (endsClause(following) || (following && following.roles & Role.Preposition));
  const rest = following && following.roles & Role.Grammar ? textAfter(at, end) : '';
  // `Station Odense is closed`.
  const described = index === 1 && STATE_AFTER.test(rest) && !(kind.roles & Role.Prose && token.has === Has.Lower);
  return (
    Boolean(refused || described || ABSENT_AFTER.test(rest)) &&
    !PARTICIPLE.test(at.text.slice(kind.start, kind.end)) &&
    take(at, end)
  );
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
