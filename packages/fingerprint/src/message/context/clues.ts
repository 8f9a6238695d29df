import { Role } from '../tokens/roles.js';
import { Gap, Has, SEPARATOR } from '../tokens/token.js';
import type { Cursor } from './cursor.js';

/** What is quick to see about a word and its place. A rule that lists clues is skipped unless the word has one. */
export const Clue = {
  /** It holds a dot, dash, colon or underscore. */
  Compound: 1 << 0,
  /** It is a date, a unit, a counted thing or `localhost`. */
  Varies: 1 << 1,
  /** A value of several words has begun, or a quoted one has been seen. */
  EarlierValue: 1 << 2,
  /** It is first in its line, or something other than a space comes before it. */
  AfterPunctuation: 1 << 3,
  AfterMask: 1 << 4,
  /** A word before it announces a value. */
  Announced: 1 << 5,
  AfterPreposition: 1 << 6,
  /** A colon or a word such as `is` follows it. */
  BeforePredicate: 1 << 7,
  /** It holds a capital. */
  Capital: 1 << 8,
  /** It has some role. */
  Listed: 1 << 9,
} as const;

export const MAY_VARY = Role.Date | Role.Unit | Role.Counted | Role.Localhost;
const ANNOUNCES = Role.Entity | Role.Value | Role.Lookup | Role.Purpose | Role.Stored;

export function cluesOf(at: Cursor): number {
  const { token, previous, next } = at;
  const before = previous ? previous.roles : 0;
  return (
    (token.has & SEPARATOR ? Clue.Compound : 0) |
    (token.roles & MAY_VARY ? Clue.Varies : 0) |
    (at.index < at.valueEnd || at.quotedValue.length > 0 ? Clue.EarlierValue : 0) |
    (!previous || token.gap !== Gap.Space ? Clue.AfterPunctuation : 0) |
    (at.afterMask ? Clue.AfterMask : 0) |
    (at.cue & ANNOUNCES || before & Role.Naming ? Clue.Announced : 0) |
    (before & Role.Preposition ? Clue.AfterPreposition : 0) |
    (next && (next.gap & Gap.Colon || next.roles & Role.Predicate) ? Clue.BeforePredicate : 0) |
    (token.has & Has.Upper ? Clue.Capital : 0) |
    (token.roles ? Clue.Listed : 0)
  );
}
