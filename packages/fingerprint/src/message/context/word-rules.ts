import { Role } from '../tokens/roles.js';
import { isFileOrHost } from '../tokens/spelling.js';
import { CAPITALISED, Gap, Has, MASK, SEPARATOR } from '../tokens/token.js';
import { pluralOf } from '../tokens/vocabulary.js';
import type { Cursor } from './cursor.js';
import { endsClause, isProse } from './extent.js';
import {
  continuesName,
  isAssigned,
  isFromAddress,
  isInstance,
  isLoneSlug,
  isNameRefusedAfter,
  isObject,
  isOfKind,
  isRefusedAfter,
  isResource,
  isValueAfterColon,
} from './guesses.js';
import { isLookedUp, isSchemaPath, KEEPS_VALUE, previousIs, SAID_OF_NAME } from './places.js';
import { KEEP, maskIf, type ContextRule } from './rule.js';

const SLUG = Has.Lower | Has.Dash;
const SNAKE = Has.Lower | Has.Underscore;
/** Code spells its names with these, and people do not. */
const IDENTIFIER = Has.Hump | Has.Dot | Has.Colon;

/** What follows `.price` when it is a field and not a file. */
const EXPECTATION = /^(?::| -| \(?)\s?(?:expected|missing|invalid|must|required)/i;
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
    judge: (at) => (at.token.has & Has.Dot && isFileOrHost(at.word) && !isMember(at) ? MASK : undefined),
  },
  {
    name: 'an id in capitals',
    example: ['Sync of ‹SKU-BANANA› stopped', MASK],
    counterExample: 'Bad header ‹X-TENANT-REF›',
    judge: ({ token, cue }) =>
      (token.has & ~Has.Underscore) === (Has.Upper | Has.Hump | Has.Dash) && !token.roles && !(cue & Role.Name)
        ? MASK
        : undefined,
  },
  {
    name: 'the unit of a number',
    example: ['Gave up after 5 ‹seconds›', MASK],
    counterExample: 'Give the delay in ‹seconds›',
    judge: (at) => (isPlain(at, Role.Unit) && followsMask(at) ? MASK : undefined),
  },
  {
    name: 'part of a date',
    example: ['Closed ‹Jun› 3', MASK],
    counterExample: 'Only 3 ‹may› join',
    judge: (at) => (isPlain(at, Role.Date) && isInDate(at) ? MASK : undefined),
  },
  {
    name: 'a counted thing',
    example: ['Gave up after 1 ‹retry›', 'retries'],
    counterExample: 'Gave up the ‹retry›',
    judge: (at) =>
      isPlain(at, Role.Counted) && followsMask(at) && at.token.has === Has.Lower && at.next?.gap !== Gap.Equals
        ? pluralOf(at.word)
        : undefined,
  },
  {
    name: 'localhost',
    example: ['Cannot reach ‹localhost›', MASK],
    counterExample: 'Cannot reach ‹upstream›',
    judge: ({ token }) => (token.roles & Role.Localhost ? MASK : undefined),
  },
  {
    name: 'a later word of a value',
    example: ['Recipe lemon ‹tart› not found', MASK],
    counterExample: 'Recipe lemon is ‹tart›',
    judge: (at) => (at.index < at.valueEnd ? MASK : undefined),
  },
  {
    name: 'after an equals sign',
    example: ['Stopped, user=‹ana›', MASK],
    counterExample: 'Stopped, reason=‹unpaid_fee›',
    judge: (at) => (at.token.gap & Gap.Equals ? maskIf(isAssigned(at) && !(at.cue & KEEPS_VALUE)) : undefined),
  },
  {
    name: 'grammar',
    example: ['Stopped for ‹The› from 10.0.0.1', KEEP],
    counterExample: 'Stopped for ‹Ana› from 10.0.0.1',
    judge: (at) => (isPlain(at, Role.Grammar) ? KEEP : undefined),
  },
  {
    name: 'a quoted value, repeated without quotes',
    example: ["Text 'mango' is odd, so ‹mango› went", MASK],
    counterExample: "Text 'mango' is odd, so ‹melon› went",
    judge: (at) => (!(at.token.roles & Role.Prose) && at.quotedValue && at.word === at.quotedValue ? MASK : undefined),
  },
  {
    name: 'a value after a colon',
    example: ['Unknown currency: ‹Peso›', MASK],
    counterExample: 'Unknown field: ‹nickname›',
    judge: (at) => (at.token.gap & Gap.Colon && isValueAfterColon(at) ? MASK : undefined),
  },
  {
    name: 'a word that is then refused',
    example: ['‹banana› is not a valid date', MASK],
    counterExample: '‹banana› is not defined',
    judge: (at) =>
      !(at.token.roles & Role.Prose) && isRefusedAfter(at) ? maskIf(!isProse(at, at.token, true)) : undefined,
  },
  {
    name: 'a full name that is then refused',
    example: ['‹Ana› Lee does not have access', MASK],
    counterExample: '‹Billing› Service does not have access',
    judge: (at) =>
      at.token.roles === 0 && at.token.has === CAPITALISED && at.next?.has === CAPITALISED && isNameRefusedAfter(at)
        ? MASK
        : undefined,
  },
  {
    name: 'the first word of a line',
    example: ['‹spin-lock› is busy', KEEP],
    counterExample: 'Sorry, ‹billing-events› is busy',
    judge: (at) => (at.first ? KEEP : undefined),
  },
  {
    name: 'the user in an access log',
    example: ['10.0.0.1 - ‹ana› "GET /a HTTP/1.1" 499', MASK],
    counterExample: '10.0.0.1 - ‹ana› left',
    judge: (at) =>
      at.afterMask && at.token.gap & Gap.Other && at.follows(ACCESS_LOG_BEFORE) && ACCESS_LOG_AFTER.test(at.after)
        ? MASK
        : undefined,
  },
  {
    name: 'a key of a store, without quotes',
    example: ['no such index ‹books›', MASK],
    counterExample: 'corrupt index ‹books›',
    judge: (at) => (isLookedUp(at) ? maskIf(!isProse(at, at.token, !at.afterMask)) : undefined),
  },
  {
    name: 'an aside on a value',
    example: ['Killed process 7 (‹java›)', MASK],
    counterExample: 'Killed process 7 (‹expired›)',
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
    judge: (at) => (at.token.has === SNAKE && isResource(at) ? MASK : undefined),
  },
  {
    name: 'a slug',
    example: ['Failed to clone ‹user-guide›', MASK],
    counterExample: 'Volume is ‹read-only›',
    judge: (at) => (at.token.has === SLUG && isLoneSlug(at) ? MASK : undefined),
  },
  {
    name: 'after punctuation',
    example: ['Bad user - ‹retrial›', KEEP],
    counterExample: 'Bad user ‹alice›',
    judge: ({ token }) => ((token.gap & ~Gap.Open) === Gap.Space ? undefined : KEEP),
  },
  {
    name: 'what something is called',
    example: ['No entity named ‹Bob›', MASK],
    counterExample: 'No column named ‹nick›',
    judge: (at) =>
      previousIs(at, Role.Filler) && previousIs(at, Role.Naming)
        ? maskIf(!(at.cue & KEEPS_VALUE) && isInstance(at))
        : undefined,
  },
  {
    name: 'a host that was looked up',
    example: ['getaddrinfo EAI_AGAIN ‹billing›', MASK],
    counterExample: 'Try again ‹tomorrow›',
    judge: (at) => (at.cue & Role.Lookup ? maskIf(at.follows(LOOKUP_BEFORE)) : undefined),
  },
  {
    name: 'one of a known kind of thing',
    example: ['User ‹alice› was banned', MASK],
    counterExample: 'User ‹profile› not found',
    judge: (at) =>
      (at.cue & (Role.Entity | Role.Name)) === Role.Entity && !previousIs(at, Role.Filler)
        ? maskIf(isInstance(at))
        : undefined,
  },
  {
    name: 'the offending value',
    example: ['Cannot convert ‹banana› to a BigInt', MASK],
    counterExample: 'Cannot convert ‹undefined› to a BigInt',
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
    judge: (at) => (at.cue & Role.Purpose && isFromAddress(at) ? MASK : undefined),
  },
  {
    name: 'an identifier, or in brackets',
    example: ['No results for ‹fetchBanana›', KEEP],
    counterExample: 'No results for ‹banana›',
    judge: ({ token }) => (token.has & IDENTIFIER || token.gap !== Gap.Space ? KEEP : undefined),
  },
  {
    name: 'a known word',
    example: ['No results for ‹rows›', KEEP],
    counterExample: 'No results for ‹cows›',
    judge: ({ token }) => (token.roles & (Role.Prose | Role.Counted) && token.has !== CAPITALISED ? KEEP : undefined),
  },
  {
    name: 'the rest of a proper name',
    example: ['Cannot open /home/John ‹Smith›', MASK],
    counterExample: 'Cannot open /home/john ‹Timeout›',
    judge: (at) => (at.afterMask ? maskIf(at.token.has === CAPITALISED && continuesName(at)) : undefined),
  },
  {
    name: 'after a preposition',
    example: ['Meeting with ‹Priya›', MASK],
    counterExample: 'Could not connect to ‹Mailgun›',
    judge: (at) => (at.previous && previousIs(at, Role.Preposition) ? maskIf(isObject(at, at.previous)) : undefined),
  },
  {
    name: 'one of any kind of thing',
    example: ['Recipe ‹pesto› not found', MASK],
    counterExample: 'Shipping ‹carrier› not found',
    judge: (at) => (at.previous && isOfKind(at, at.previous) ? MASK : undefined),
  },
];

/** Whether the token has this role as a word of its own, and not as the last part of `max_retry`. */
function isPlain({ token }: Cursor, role: number): boolean {
  return (token.roles & role) !== 0 && !(token.has & SEPARATOR);
}

function followsMask({ afterMask, token }: Cursor): boolean {
  return afterMask && token.gap === Gap.Space;
}

function isInDate(at: Cursor): boolean {
  const { token, next } = at;
  if (!(token.has & Has.Upper)) return followsMask(at) && token.end - token.start === 2;
  return followsMask(at) || (next !== undefined && (next.has & (Has.Digit | Has.Mask) || next.roles & Role.Date) !== 0);
}

/** Whether a word that is spelled like a file or host stands where a member or field does. */
function isMember(at: Cursor): boolean {
  if ((at.token.gap & ~Gap.Open) === Gap.Close || at.cue & (Role.Name | Role.Module)) return true;
  return SAID_OF_NAME.test(at.after) || isSchemaPath(at) || (at.word.startsWith('.') && EXPECTATION.test(at.after));
}
