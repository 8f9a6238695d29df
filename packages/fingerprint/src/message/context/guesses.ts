// The longer tests of `word-rules.ts`. Each guesses whether a bare word is a value from the input.
import { isCommonWord, isFaultWord } from '../tokens/english.js';
import { Role } from '../tokens/roles.js';
import { isPhrase } from '../tokens/spelling.js';
import { BREAK, CAPITALISED, Gap, Has, SEPARATOR, type Token } from '../tokens/token.js';
import type { Cursor } from './cursor.js';
import { endOfName, endOfValue, endsClause, endsPhrase, isProse, MAX_VALUE_WORDS, take, takeName } from './extent.js';
import { ABSENT_AFTER, KEEPS_VALUE, previousIs } from './places.js';

/** A clause with one of these is about the program's own names, so its bare words are kept. */
const ABOUT_NAMES = Role.Name | Role.Module | Role.Schema;
/** Words that cannot be the kind of thing in `Recipe pesto not found`. */
const NO_KIND = KEEPS_VALUE | Role.Grammar | Role.Rejects | Role.Schema | Role.Modifier;

const NO_FILE_AFTER = /^: (?:no such file|(?:is|not) a directory)/i;
const DONE_AFTER = /^ (?:failed to |(?!failed)[a-z]{3,}ed\b)/;
const ADDRESS_AFTER = /^ from (?:<\*>|\d)/;
/** What is said of a thing, and not of a field. */
const STATE_AFTER = /^ (?:is|was|has) (?!required|missing|invalid|empty|too |not |an? |to be)/;
const FIELD_AFTER = /^ (?:must|should|cannot be|(?:is )?(?:required|missing|invalid|empty|too |not an? ))/;
const REFUSED_AFTER =
  /^ (?:is not (?:an? (?:valid|number|integer|member)|authori[sz]ed to|in the )|cannot (?:access|edit|read|write|view|delete) |(?:does not have|has no|lacks) (?:access|permission))/;
const AGENT_BEFORE = /(?<=(?:requested|owned|held|locked|created|submitted|edited|modified|approved|sent) by )/y;
/** A call to something is a request, but a call with someone is a meeting. */
const CALL_WITH_BEFORE = /(?<=\bcall (?:with|from) )/iy;
const ERROR_LABEL = /^\w*Error: /;
const UNUSUAL_NAME = /^(?:[A-Z][a-z]*['-][A-Z][a-z]{2,}$|[\u0370-\u1fff])/;
const PARTICIPLE = /(?:ed|ing)$/;

/** The rest of a proper name, also at the end of a path: `/home/John Smith`. */
export function continuesName(at: Cursor): boolean {
  const { token, next, previous } = at;
  const endsPath = previous && previous.has & Has.Slash && (!next || next.roles & Role.Grammar);
  return (previous?.has === CAPITALISED || Boolean(endsPath)) && !isProse(at, token);
}

/** `banana is not a valid date`, `cat: notes: No such file or directory`. */
export function isRefusedAfter(at: Cursor): boolean {
  const { next } = at;
  if (next === undefined) return false;
  if (next.gap & Gap.Colon) return !at.first && (next.roles & Role.Grammar) !== 0 && NO_FILE_AFTER.test(at.after);
  return (
    (next.roles & (Role.Predicate | Role.Preposition)) === Role.Predicate &&
    !(at.cue & Role.Name) &&
    REFUSED_AFTER.test(at.after)
  );
}

/** `John Smith is not a member`. */
export function isNameRefusedAfter(at: Cursor): boolean {
  const end = endOfName(at);
  return end > at.index && REFUSED_AFTER.test(at.textAfter(end)) && take(at, end);
}

/** `user=alice` and `user = alice`, but not the next key after an empty `user=`. */
export function isAssigned({ text, token, first }: Cursor): boolean {
  if (first || token.gap & (Gap.Other | BREAK)) return false;
  return token.gap === Gap.Equals || text.startsWith(' = ', token.start - 3);
}

/** `Unknown currency: XYZ` and `user: alice` echo a value; `Unknown field: email` names a field. */
export function isValueAfterColon(at: Cursor): boolean {
  const { topic, clause } = at;
  const rejected = (clause & Role.Rejects) !== 0;
  if (topic & KEEPS_VALUE && !(rejected && isRefusable(topic, clause))) return false;
  const introduced = at.previous && at.previous.roles & Role.Preposition && !(clause & (ABOUT_NAMES | Role.Message));
  if (!rejected && !introduced && !(topic & (Role.Entity | Role.Value))) return false;
  if (at.token.has & Has.Dash && endsClause(at.next)) return true;
  const end = endOfValue(at, rejected || (topic & Role.Value) !== 0);
  return end > at.index && endsClause(at.tokens[end]) && take(at, end);
}

/** A setting or code tells failures apart, unless it is what was refused: `Unknown action: dance`. */
export function isRefusable(topic: number, clause: number): boolean {
  if (topic & Role.Setting) return !(topic & Role.Message);
  return (topic & (Role.Code | Role.Name)) === Role.Code && !(clause & Role.Message);
}

/** A word with dashes, `billing-events`, is a value unless it describes the next word: `double-quoted name`. */
export function isLoneSlug(at: Cursor): boolean {
  const { next, previous } = at;
  if ((at.cue | at.topic) & (KEEPS_VALUE | Role.Schema) || at.clause & Role.Schema) return false;
  if (previous && previous.roles & Role.Filler && !(previous.roles & Role.Preposition)) return false;
  return (
    (next?.gap !== Gap.Space || (next.roles & Role.Grammar) !== 0 || DONE_AFTER.test(at.after)) && !isPhrase(at.word)
  );
}

/** `queue click_stream` is one queue, although its last word is a known one; `user first_name is empty` is a field. */
export function isResource(at: Cursor): boolean {
  const { token, next, cue } = at;
  const rest = at.after;
  if (NO_FILE_AFTER.test(rest)) return true;
  if (token.gap !== Gap.Space || (cue & (Role.Entity | Role.Name)) !== Role.Entity || at.clause & Role.Schema)
    return false;
  if (token.roles & (Role.Name | Role.Entity) || isPhrase(at.word)) return false;
  return !next || (!(next.gap & (Gap.Equals | Gap.Colon)) && !FIELD_AFTER.test(rest));
}

/** `user alice was`, `bucket acme-files`, `city New York`; but not `user profile`, `job aborted`. */
export function isInstance(at: Cursor): boolean {
  const { token, next, previous } = at;
  if (token.has & Has.Dash) return true;
  // In `Invalid user deploy from 10.0.0.1`, even a known word is a user's name.
  if (at.cue & Role.Entity && isFromAddress(at)) return (at.clause & Role.Rejects) !== 0 || !isProse(at, token);
  if (token.has === Has.Lower && token.roles & Role.Prose) return false;
  // In `Job waiting` the word is the verb. `stopping container staging` already has one, so there it is a name.
  const hadVerb = at.index > 1 && previous?.has === Has.Lower;
  const end = endOfValue(at, hadVerb || ABSENT_AFTER.test(at.after));
  if (end === at.index) return false;
  if (ABSENT_AFTER.test(at.textAfter(end))) return take(at, end);
  if (token.has === CAPITALISED) return take(at, Math.max(at.index + 1, endOfName(at)));
  if (token.has !== Has.Lower || !next || endsClause(next)) return true;
  if (hadVerb && next.has & (Has.Digit | Has.Mask)) return true;
  return (next.gap & Gap.Colon) !== 0 || (next.roles & Role.Predicate) !== 0 || DONE_AFTER.test(at.after);
}

/** `Meeting with Priya`, `No results for banana`, `cannot parse a URL from banana`. */
export function isObject(at: Cursor, preposition: Token): boolean {
  const { token, clause } = at;
  if (clause & ABOUT_NAMES && !(clause & Role.Rejects && preposition.roles & Role.Source)) return false;
  const governor = at.index > 1 ? at.tokens[at.index - 2] : undefined;
  if (token.has === CAPITALISED) {
    const isService = governor && governor.roles & Role.Contacts && !at.follows(CALL_WITH_BEFORE);
    return !isService && takeName(at);
  }
  if (!(token.has & Has.Lower)) return false;

  const sought = preposition.roles & Role.Purpose || (preposition.roles & Role.Source && clause & Role.Rejects);
  if (sought) {
    const end = endOfValue(at, (clause & (Role.Rejects | Role.Outcome)) !== 0);
    return end > at.index && (endsPhrase(at.tokens[end]) || DONE_AFTER.test(at.textAfter(end))) && take(at, end);
  }
  if (at.follows(AGENT_BEFORE)) return endsPhrase(at.next) && !isProse(at, token);
  // A preposition after one value often leads to another: `assign ticket 7 to alice`.
  const followsValue =
    preposition.gap === Gap.Space &&
    governor !== undefined &&
    (governor.has & (Has.Digit | Has.Quotes | Has.Mask)) !== 0;
  return followsValue && (endsClause(at.next) || Boolean(at.next && at.next.gap & Gap.Colon)) && !isProse(at, token);
}

/** A word after the kind of thing it is, whatever the kind: `Recipe pesto not found`, `Unsupported unit furlong`. */
export function isOfKind(at: Cursor, kind: Token): boolean {
  const { token, tokens, index } = at;
  if (!(token.has & Has.Lower) || kind.has & ~CAPITALISED) return false;
  const lead = index > 1 && kind.gap === Gap.Space ? (tokens[index - 2]?.roles ?? 0) : 0;
  // `Failed to notify Priya`.
  if (token.has === CAPITALISED && kind.has === Has.Lower && lead & Role.BeforeVerb && !(at.clause & ABOUT_NAMES))
    return !(kind.roles & Role.Grammar) && takeName(at);
  // The kind may take two words: `unsupported hash type walnut`.
  const outer = index > 2 && lead && !(lead & Role.Grammar) && tokens[index - 2]?.gap === Gap.Space;
  const rejected = (lead | (outer ? (tokens[index - 3]?.roles ?? 0) : 0)) & Role.Rejects;
  const isRefusedSetting = rejected && kind.roles & Role.Setting && !(kind.roles & Role.Name && lead & Role.Rejects);
  if (kind.roles & NO_KIND && !isRefusedSetting) return false;
  // Most words stop here, before the slower tests of their spelling.
  if (!rejected && !isPredicateNear(at)) return false;

  const end = endOfValue(at, true);
  if (end === index) return false;
  const following = tokens[end];
  const refused = rejected && (endsClause(following) || (following && following.roles & Role.Preposition));
  const rest = following && following.roles & Role.Grammar ? at.textAfter(end) : '';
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

/** Whether `from` and a network address follow the token. */
export function isFromAddress(at: Cursor): boolean {
  return at.next !== undefined && (at.next.roles & Role.Source) !== 0 && ADDRESS_AFTER.test(at.after);
}

/** Whether a word says what went wrong with a thing, rather than which one it was: `Database deadlock`. */
export function isFaultOfThing(at: Cursor): boolean {
  const { token, next, cue, index } = at;
  if (!(cue & (Role.Entity | Role.Value) || token.gap & (Gap.Colon | Gap.Open))) return false;
  if (token.has & (SEPARATOR & ~Has.Dash) || at.clause & Role.Rejects || previousIs(at, Role.Naming)) return false;
  // A thing and its name alone would be no message, so in a message of two words the second is the fault.
  const isHeadline = !next && (index === 1 || (index === 2 && ERROR_LABEL.test(at.text)));
  if (isHeadline && token.has === Has.Lower && token.gap === Gap.Space && cue & Role.Entity) return true;
  return isFaultWord(at.word) && !ABSENT_AFTER.test(at.after);
}

/** `with Jean-Luc`, `for O'Brien`, `to Иван`; but not `for Content-Type`. */
export function isUnusualName(at: Cursor): boolean {
  if (!previousIs(at, Role.Preposition) || at.clause & ABOUT_NAMES || !UNUSUAL_NAME.test(at.word)) return false;
  return !at.word.split('-').every(isCommonWord);
}
