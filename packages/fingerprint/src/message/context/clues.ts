import { Role } from '../tokens/roles.js';
import { CAPITALISED, Gap, Has, SEPARATOR } from '../tokens/token.js';
import type { Cursor } from './cursor.js';

/** What is quick to see about a word and its place. A rule that lists clues is skipped unless the word has one. */
export const Clue = {
  /** It holds a dot, dash, colon or underscore. */
  Compound: 1 << 0,
  /** It is a date or `localhost`, or a unit or counted thing after a mask. */
  Varies: 1 << 1,
  /** A value of several words has begun, or a quoted one has been seen. */
  EarlierValue: 1 << 2,
  First: 1 << 3,
  /** Something other than a space comes before it. */
  AfterPunctuation: 1 << 4,
  AfterEquals: 1 << 5,
  AfterColonOrBracket: 1 << 6,
  AfterMask: 1 << 7,
  /** A word before it announces a value. */
  Announced: 1 << 8,
  AfterPreposition: 1 << 9,
  /** A colon or a word such as `is` follows it. */
  BeforePredicate: 1 << 10,
  /** A word such as `Smith` follows it. */
  BeforeCapital: 1 << 11,
  /** It holds a capital after its first character. */
  Hump: 1 << 12,
  Grammar: 1 << 13,
  /** It has some role. */
  Listed: 1 << 14,
  /** Its last character but one is an apostrophe. */
  Possessive: 1 << 15,
} as const;

export const MAY_VARY = Role.Date | Role.Unit | Role.Counted | Role.Localhost;
const ANNOUNCES = Role.Entity | Role.Value | Role.Lookup | Role.Purpose | Role.Stored;

export function cluesOf(at: Cursor): number {
  const { token, previous, next } = at;
  const before = previous ? previous.roles : 0;
  return (
    (token.has & SEPARATOR ? Clue.Compound : 0) |
    (token.roles & (at.afterMask ? MAY_VARY : Role.Date | Role.Localhost) ? Clue.Varies : 0) |
    (at.index < at.valueEnd || at.quotedValue !== '' ? Clue.EarlierValue : 0) |
    (previous ? 0 : Clue.First) |
    (token.gap === Gap.Space ? 0 : Clue.AfterPunctuation) |
    (token.gap & Gap.Equals ? Clue.AfterEquals : 0) |
    (token.gap & (Gap.Colon | Gap.Open) ? Clue.AfterColonOrBracket : 0) |
    (at.afterMask ? Clue.AfterMask : 0) |
    (at.cue & ANNOUNCES || before & Role.Naming ? Clue.Announced : 0) |
    (before & Role.Preposition ? Clue.AfterPreposition : 0) |
    (next && (next.gap & Gap.Colon || next.roles & Role.Predicate) ? Clue.BeforePredicate : 0) |
    (next?.has === CAPITALISED ? Clue.BeforeCapital : 0) |
    (token.has & Has.Hump ? Clue.Hump : 0) |
    (token.roles & Role.Grammar ? Clue.Grammar : 0) |
    (token.roles ? Clue.Listed : 0) |
    (at.text[token.end - 2] === "'" ? Clue.Possessive : 0)
  );
}
