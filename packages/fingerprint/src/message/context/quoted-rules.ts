import { Role } from '../tokens/roles.js';
import { asModule, asName, isFileOrHost } from '../tokens/spelling.js';
import { Gap, Has, MASK } from '../tokens/token.js';
import { isCode } from './codes.js';
import type { Cursor } from './cursor.js';
import { isLookedUp, KEEPS_VALUE, SAID_OF_NAME } from './places.js';
import { KEEP, type ContextRule } from './rule.js';

const SAID_OF_VALUE =
  /^ (?:is not (?:an? (?!function|constructor|required)|valid|of type|one of|in )|is (?:an )?invalid \w|is too |does(?: not|n't) (?:match|exist|appear|look|seem)|(?:is )?already|(?:was )?not found)/;
/** The arguments of a command line are values, unlike those of a function. */
const OPERAND_BEFORE = /(?<=(?:ambiguous|: invalid|Unexpected|' ) ?argument )/y;
const PATH_BEFORE = /(?<=\bat path: )/y;
const COMMAND = /\bcommand\b[^[]{0,8}\[/i;
const PUNCTUATION = /^[!-/:-@[-`{-~]$/;
const PROPER_NOUN = /^[A-Z][a-z]+$/;

/** Quoted text is masked, unless it is spelled like a name and stands where names do. */
export const QUOTED_RULES: readonly ContextRule[] = [
  {
    name: 'a sign that a parser met or wanted',
    example: ["Expected ‹';'› here", KEEP],
    counterExample: "No user ‹';'›",
    judge: (at) =>
      at.word.length === 1 && PUNCTUATION.test(at.word) && !isLabelled(at) && !(at.cue & Role.Entity)
        ? KEEP
        : undefined,
  },
  {
    name: 'a quoted code',
    example: ["Failed with code ‹'42P01'›", KEEP],
    counterExample: "Invalid zip code ‹'90210'›",
    judge: (at) => (at.cue & Role.Code && isCode(at) ? KEEP : undefined),
  },
  {
    name: 'a quoted module',
    example: ["Cannot find module ‹'@acme/billing'›", KEEP],
    counterExample: "Cannot find file ‹'@acme/billing'›",
    judge: (at) => (announcer(at) & Role.Module ? requote(at, asModule(at.word)) : undefined),
  },
  {
    name: 'a setting that was refused',
    example: ["Unknown level: ‹'loud'›", MASK],
    counterExample: "Stopped at level: ‹'debug'›",
    judge: (at) => (isLabelled(at) && at.topic & Role.Setting && at.clause & Role.Rejects ? MASK : undefined),
  },
  {
    name: 'a field after "at path:"',
    example: ["Bad object at path: ‹'price'›", KEEP],
    counterExample: "Bad object at path: ‹'price.json'›",
    judge: (at) => (isLabelled(at) && at.follows(PATH_BEFORE) ? nameIf(at, !isPath(at.word)) : undefined),
  },
  {
    name: 'a key of a store',
    example: ["No such key ‹'cart'›", MASK],
    counterExample: "Missing key ‹'amount'›",
    judge: (at) => (announcer(at) & Role.Stored && (isLookedUp(at) || SAID_OF_VALUE.test(at.after)) ? MASK : undefined),
  },
  {
    name: 'announced as a name',
    example: ["Column ‹'email'› already exists", KEEP],
    counterExample: "ambiguous argument ‹'topic'›",
    judge(at) {
      if (!(announcer(at) & Role.Name)) return undefined;
      return nameIf(at, !(at.word.includes('/') && isFileOrHost(at.word)) && !at.follows(OPERAND_BEFORE));
    },
  },
  {
    name: 'announced as a value',
    example: ["User ‹'ana'› must sign in", MASK],
    counterExample: "Then ‹'email'› must be set",
    judge: (at) => (announcer(at) & (Role.Entity | Role.Value) ? MASK : undefined),
  },
  {
    name: 'described as a value',
    example: ["‹'ana'› is too short", MASK],
    counterExample: "‹'nick'› has a fault",
    judge: (at) => (SAID_OF_VALUE.test(at.after) ? MASK : undefined),
  },
  {
    name: 'described as a name',
    example: ["Sorry, ‹'city'› is required", KEEP],
    counterExample: "Sorry, ‹'Paris'› is closed",
    judge: (at) => (SAID_OF_NAME.test(at.after) ? nameIf(at, true) : undefined),
  },
  {
    name: 'a quoted file or host',
    example: ["Stopped in ‹'notes.txt'›", MASK],
    counterExample: "Stopped in ‹'render'›",
    judge: (at) => (isPath(at.word) ? MASK : undefined),
  },
  {
    name: 'followed by the kind of name that it is',
    example: ["Bad ‹'exp'› claim", KEEP],
    counterExample: "Bad ‹'ana'› photo",
    judge: (at) => (at.next?.gap === Gap.Space && at.next.roles & Role.AfterName ? nameIf(at, true) : undefined),
  },
  {
    name: 'an item in a list of names',
    example: ["Expected 'asc', ‹'desc'›", KEEP],
    counterExample: "Lost users 'ana', ‹'bo'›",
    judge(at) {
      const { token, previous } = at;
      if (!previous || !(previous.has & (Has.Quotes | Has.Mask))) return undefined;
      if (isLabelled(at) || token.gap === (Gap.Close | Gap.Space)) return undefined;
      // The items of a list are all names or all values, unless they are a command and its arguments.
      return nameIf(at, !at.afterMask && !COMMAND.test(at.text));
    },
  },
  {
    name: 'after a word that leads to a name',
    example: ["The size of ‹'offset'› is odd", KEEP],
    counterExample: "The login of ‹'ana'› is odd",
    judge: (at) =>
      announcer(at) & Role.BeforeName ? nameIf(at, !PROPER_NOUN.test(at.word) && !(at.topic & Role.Entity)) : undefined,
  },
  {
    name: 'first in its line, or a reason',
    example: ["KeyError: ‹'amount'›", KEEP],
    counterExample: "Cannot ship ‹'amount'›",
    judge: (at) => (at.first || announcer(at) & KEEPS_VALUE ? nameIf(at, true) : undefined),
  },
];

/** Whether a colon or an equals sign comes before the token. */
function isLabelled({ gap }: Cursor): boolean {
  return (gap & (Gap.Colon | Gap.Equals)) !== 0;
}

/** The roles of the word that says what the quoted text is. */
function announcer(at: Cursor): number {
  return isLabelled(at) ? at.topic & ~Role.BeforeName : at.cue;
}

function isPath(word: string): boolean {
  return word.includes('/') || isFileOrHost(word);
}

function nameIf(at: Cursor, standsAsName: boolean): string {
  return standsAsName ? requote(at, asName(at.word)) : MASK;
}

function requote({ text, token, word }: Cursor, name: string | undefined): string {
  if (name === word) return KEEP;
  return name === undefined ? MASK : `${text.charAt(token.start)}${name}${text.charAt(token.end - 1)}`;
}
