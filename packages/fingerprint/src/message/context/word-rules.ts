import { Role } from '../tokens/roles.js';
import { isFileOrHost } from '../tokens/spelling.js';
import { CAPITALISED, Gap, Has, MASK } from '../tokens/token.js';
import { pluralOf } from '../tokens/vocabulary.js';
import { Clue } from './clues.js';
import { endsClause, isProse } from './extent.js';
import {
  continuesName,
  isAssigned,
  isFaultOfThing,
  isFromAddress,
  isInstance,
  isLoneSlug,
  isNameRefusedAfter,
  isObject,
  isOfKind,
  isRefusedAfter,
  isResource,
  isUnusualName,
  isValueAfterColon,
} from './guesses.js';
import { namesOwner, resumesName } from './names.js';
import { followsMask, isInDate, isLookedUp, isMember, isPlain, KEEPS_VALUE, previousIs } from './places.js';
import { KEEP, maskIf, type ContextRule } from './rule.js';

const SLUG = Has.Lower | Has.Dash;
const SNAKE = Has.Lower | Has.Underscore;
/** Code spells its names with these, and people do not. */
const IDENTIFIER = Has.Hump | Has.Dot | Has.Colon;

const LOOKUP_BEFORE = /(?<=(?:ENOTFOUND|EAI_AGAIN|: lookup) )/y;
const TARGET_AFTER = /^ (?:to|as|into) /;
/** The user in a line of the Common Log Format. */
const ACCESS_LOG_BEFORE = /(?<=[\d>] - )/y;
const ACCESS_LOG_AFTER = /^ (?:\[\d|"[A-Z]{3})/;

/**
 * A word is kept, unless it varies or is a value from the input. No list can hold every value, so a word counts as one
 * when it stands where values do and is not known as part of a sentence.
 */
export const WORD_RULES: readonly ContextRule[] = [
  {
    name: 'a file or host',
    example: ['Cannot open ‹notes.txt›', MASK],
    counterExample: '‹res.json› is not a function',
    clues: Clue.Compound,
    judge: (at) => (at.token.has & Has.Dot && isFileOrHost(at.word) && !isMember(at) ? MASK : undefined),
  },
  {
    name: 'an id in capitals',
    example: ['Sync of ‹SKU-BANANA› stopped', MASK],
    counterExample: 'Bad header ‹X-TENANT-REF›',
    clues: Clue.Compound,
    judge: ({ token, cue }) =>
      (token.has & ~Has.Underscore) === (Has.Upper | Has.Hump | Has.Dash) && !token.roles && !(cue & Role.Name)
        ? MASK
        : undefined,
  },
  {
    name: 'the unit of a number',
    example: ['Gave up after 5 ‹seconds›', MASK],
    counterExample: 'Give the delay in ‹seconds›',
    clues: Clue.Varies,
    judge: (at) => (isPlain(at, Role.Unit) && followsMask(at) ? MASK : undefined),
  },
  {
    name: 'part of a date',
    example: ['Closed ‹Jun› 3', MASK],
    counterExample: 'Only 3 ‹may› join',
    clues: Clue.Varies,
    judge: (at) => (isPlain(at, Role.Date) && isInDate(at) ? MASK : undefined),
  },
  {
    name: 'a counted thing',
    example: ['Gave up after 1 ‹retry›', 'retries'],
    counterExample: 'Gave up the ‹retry›',
    clues: Clue.Varies,
    judge: (at) =>
      isPlain(at, Role.Counted) && followsMask(at) && at.token.has === Has.Lower && at.next?.gap !== Gap.Equals
        ? pluralOf(at.word)
        : undefined,
  },
  {
    name: 'localhost',
    example: ['Cannot reach ‹localhost›', MASK],
    counterExample: 'Cannot reach ‹upstream›',
    clues: Clue.Varies,
    judge: ({ token }) => (token.roles & Role.Localhost ? MASK : undefined),
  },
  {
    name: 'a later word of a value',
    example: ['Recipe lemon ‹tart› not found', MASK],
    counterExample: 'Recipe lemon is ‹tart›',
    clues: Clue.EarlierValue,
    judge: (at) => (at.index < at.valueEnd ? MASK : undefined),
  },
  {
    name: 'a name that goes on after a title or a particle',
    example: ['No results for Rio ‹de› Janeiro', MASK],
    counterExample: 'No results for Rio ‹in› Brazil',
    clues: Clue.AfterMask,
    judge: (at) => (resumesName(at) ? MASK : undefined),
  },
  {
    name: 'the owner of something',
    example: ["‹Priya's› calendar is private", MASK],
    counterExample: "‹Owner's› calendar is private",
    clues: Clue.Possessive | Clue.BeforeCapital,
    judge: (at) => (namesOwner(at) ? MASK : undefined),
  },
  {
    name: 'after an equals sign',
    example: ['Stopped, user=‹ana›', MASK],
    counterExample: 'Stopped, reason=‹unpaid_fee›',
    clues: Clue.AfterEquals,
    judge: (at) => (at.token.gap & Gap.Equals ? maskIf(isAssigned(at) && !(at.cue & KEEPS_VALUE)) : undefined),
  },
  {
    name: 'grammar',
    example: ['Stopped for ‹The› from 10.0.0.1', KEEP],
    counterExample: 'Stopped for ‹Ana› from 10.0.0.1',
    clues: Clue.Grammar,
    judge: (at) => (isPlain(at, Role.Grammar) ? KEEP : undefined),
  },
  {
    name: 'a quoted value, repeated without quotes',
    example: ["Text 'mango' is odd, so ‹mango› went", MASK],
    counterExample: "Text 'mango' is odd, so ‹melon› went",
    clues: Clue.EarlierValue,
    judge: (at) => (!(at.token.roles & Role.Prose) && at.quotedValue && at.word === at.quotedValue ? MASK : undefined),
  },
  {
    name: 'what went wrong with a thing',
    example: ['Database ‹deadlock› detected', KEEP],
    counterExample: 'Database ‹deadlock› not found',
    clues: Clue.Announced | Clue.AfterColonOrBracket,
    judge: (at) => (isFaultOfThing(at) ? KEEP : undefined),
  },
  {
    name: 'a value after a colon',
    example: ['Unknown currency: ‹Peso›', MASK],
    counterExample: 'Unknown field: ‹nickname›',
    clues: Clue.AfterColonOrBracket,
    judge: (at) => (at.token.gap & Gap.Colon && isValueAfterColon(at) ? MASK : undefined),
  },
  {
    name: 'a word that is then refused',
    example: ['‹banana› is not a valid date', MASK],
    counterExample: '‹banana› is not defined',
    clues: Clue.BeforePredicate,
    judge: (at) =>
      !(at.token.roles & Role.Prose) && isRefusedAfter(at) ? maskIf(!isProse(at, at.token, true)) : undefined,
  },
  {
    name: 'a full name that is then refused',
    example: ['‹Ana› Lee does not have access', MASK],
    counterExample: '‹Billing› Service does not have access',
    clues: Clue.BeforeCapital,
    judge: (at) =>
      at.token.roles === 0 && at.token.has === CAPITALISED && at.next?.has === CAPITALISED && isNameRefusedAfter(at)
        ? MASK
        : undefined,
  },
  {
    name: 'the first word of a line',
    example: ['‹spin-lock› is busy', KEEP],
    counterExample: 'Sorry, ‹billing-events› is busy',
    clues: Clue.First,
    judge: (at) => (at.first ? KEEP : undefined),
  },
  {
    name: 'the user in an access log',
    example: ['10.0.0.1 - ‹ana› "GET /a HTTP/1.1" 499', MASK],
    counterExample: '10.0.0.1 - ‹ana› left',
    clues: Clue.AfterMask,
    judge: (at) =>
      at.afterMask && at.token.gap & Gap.Other && at.follows(ACCESS_LOG_BEFORE) && ACCESS_LOG_AFTER.test(at.after)
        ? MASK
        : undefined,
  },
  {
    name: 'a key of a store, without quotes',
    example: ['no such index ‹books›', MASK],
    counterExample: 'corrupt index ‹books›',
    clues: Clue.Announced,
    judge: (at) => (isLookedUp(at) ? maskIf(!isProse(at, at.token, !at.afterMask)) : undefined),
  },
  {
    name: 'an aside on a value',
    example: ['Killed process 7 (‹java›)', MASK],
    counterExample: 'Killed process 7 (‹expired›)',
    clues: Clue.AfterMask,
    judge(at) {
      const { token } = at;
      if (!at.afterMask || token.has !== Has.Lower || token.gap !== (Gap.Space | Gap.Open)) return undefined;
      return at.text[token.end] === ')' ? maskIf(!isProse(at, token)) : undefined;
    },
  },
  {
    name: 'a resource in snake case',
    example: ['Permission denied for project ‹click_stream›', MASK],
    counterExample: 'Order ‹start_date› is required',
    clues: Clue.Compound,
    judge: (at) => (at.token.has === SNAKE && isResource(at) ? MASK : undefined),
  },
  {
    name: 'a slug',
    example: ['Failed to clone ‹user-guide›', MASK],
    counterExample: 'Volume is ‹read-only›',
    clues: Clue.Compound,
    judge: (at) => (at.token.has === SLUG && isLoneSlug(at) ? MASK : undefined),
  },
  {
    name: 'after punctuation',
    example: ['Bad user - ‹retrial›', KEEP],
    counterExample: 'Bad user ‹alice›',
    clues: Clue.AfterPunctuation,
    judge: ({ token }) => ((token.gap & ~Gap.Open) === Gap.Space ? undefined : KEEP),
  },
  {
    name: 'what something is called',
    example: ['No entity named ‹Bob›', MASK],
    counterExample: 'No column named ‹nick›',
    clues: Clue.Announced,
    judge: (at) =>
      previousIs(at, Role.Filler) && previousIs(at, Role.Naming)
        ? maskIf(!(at.cue & KEEPS_VALUE) && isInstance(at))
        : undefined,
  },
  {
    name: 'a host that was looked up',
    example: ['getaddrinfo EAI_AGAIN ‹billing›', MASK],
    counterExample: 'Try again ‹tomorrow›',
    clues: Clue.Announced,
    judge: (at) => (at.cue & Role.Lookup ? maskIf(at.follows(LOOKUP_BEFORE)) : undefined),
  },
  {
    name: 'one of a known kind of thing',
    example: ['User ‹alice› was banned', MASK],
    counterExample: 'User ‹profile› not found',
    clues: Clue.Announced,
    judge: (at) =>
      (at.cue & (Role.Entity | Role.Name)) === Role.Entity && !previousIs(at, Role.Filler)
        ? maskIf(isInstance(at))
        : undefined,
  },
  {
    name: 'the offending value',
    example: ['Cannot convert ‹banana› to a BigInt', MASK],
    counterExample: 'Cannot convert ‹undefined› to a BigInt',
    clues: Clue.Announced,
    judge(at) {
      if (!(at.cue & Role.Value) || previousIs(at, Role.Filler)) return undefined;
      // A lone character is what a parser met: `token o in JSON`.
      return maskIf(
        !isProse(at, at.token) && (endsClause(at.next) || at.word.length === 1 || TARGET_AFTER.test(at.after)),
      );
    },
  },
  {
    name: 'who signed in from an address',
    example: ['Accepted key for ‹backup› from 10.0.0.1', MASK],
    counterExample: 'Accepted key for ‹backup› from disk',
    clues: Clue.Announced,
    judge: (at) => (at.cue & Role.Purpose && isFromAddress(at) ? MASK : undefined),
  },
  {
    name: 'a name of two parts, or in another alphabet',
    example: ['Meeting with ‹Jean-Luc› failed', MASK],
    counterExample: 'Trouble with ‹Content-Length› here',
    clues: Clue.AfterPreposition,
    judge: (at) => (isUnusualName(at) ? MASK : undefined),
  },
  {
    name: 'an identifier, or in brackets',
    example: ['No results for ‹fetchBanana›', KEEP],
    counterExample: 'No results for ‹banana›',
    clues: Clue.Compound | Clue.Hump | Clue.AfterPunctuation,
    judge: ({ token }) => (token.has & IDENTIFIER || token.gap !== Gap.Space ? KEEP : undefined),
  },
  {
    name: 'a known word',
    example: ['No results for ‹rows›', KEEP],
    counterExample: 'No results for ‹cows›',
    clues: Clue.Listed,
    judge: ({ token }) => (token.roles & (Role.Prose | Role.Counted) && token.has !== CAPITALISED ? KEEP : undefined),
  },
  {
    name: 'the rest of a proper name',
    example: ['Cannot open /home/John ‹Smith›', MASK],
    counterExample: 'Cannot open /home/john ‹Timeout›',
    clues: Clue.AfterMask,
    judge: (at) => (at.afterMask ? maskIf(at.token.has === CAPITALISED && continuesName(at)) : undefined),
  },
  {
    name: 'after a preposition',
    example: ['Meeting with ‹Priya›', MASK],
    counterExample: 'Could not connect to ‹Mailgun›',
    clues: Clue.AfterPreposition,
    judge: (at) => (at.previous && previousIs(at, Role.Preposition) ? maskIf(isObject(at, at.previous)) : undefined),
  },
  {
    name: 'one of any kind of thing',
    example: ['Recipe ‹pesto› not found', MASK],
    counterExample: 'Shipping ‹carrier› not found',
    judge: (at) => (at.previous && isOfKind(at, at.previous) ? MASK : undefined),
  },
];
