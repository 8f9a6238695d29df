import { follows, type Place } from './codes.js';
import { Gap, Has, type Token } from './tokens.js';
import { Role } from './vocabulary.js';

/** Labels whose values tell failures apart: `field=email`, `reason: expired`. */
export const KEEPS_VALUE = Role.Name | Role.Module | Role.Message | Role.Code | Role.Setting;
/** The punctuation that ends a clause. */
export const BREAK = Gap.Comma | Gap.Stop;
/** What is said of a field or identifier, and not of a value. */
export const SAID_OF_NAME =
  /^ (?:must|should|is (?:a )?required|is not (?:a function|a constructor|defined|iterable|allowed)|is missing)/;

const LOOKED_UP_BEFORE = /(?<=(?:such|found (?:with|for)) \w{1,20}:? \[?)/y;

/** Whether the current token is what a store was searched for: `no such key cart`. */
export function isLookedUp(at: Cursor): boolean {
  return (at.cue & Role.Stored) !== 0 && follows(at, LOOKED_UP_BEFORE);
}

/** Moves along the tokens of a line, and remembers what the words so far say about the next. */
export class Cursor implements Place {
  index = 0;
  /** The index after a value of several words. */
  valueEnd = 0;
  /** The last value in quotes, which a message may repeat without them. */
  quotedValue = '';
  next: Token | undefined = undefined;
  previous: Token | undefined = undefined;
  cue = 0;
  gap = 0;
  first = true;
  afterMask = false;
  /** The roles of the last word that is not grammar: what a colon refers back to. */
  subject = 0;
  clause = 0;

  constructor(
    readonly text: string,
    readonly tokens: readonly Token[],
    public token: Token,
  ) {}

  get word(): string {
    return this.text.slice(this.token.start, this.token.end);
  }

  arrive(index: number): void {
    const { tokens } = this;
    const token = (this.token = tokens[index] ?? this.token);
    this.index = index;
    this.next = index + 1 < tokens.length ? tokens[index + 1] : undefined;
    this.gap |= token.gap;
    if (token.gap & BREAK) this.cue = this.subject = this.clause = 0;
  }

  depart(masked: boolean): void {
    const { token } = this;
    const roles = masked ? 0 : token.roles;
    this.previous = token;
    this.afterMask = masked;
    this.first = false;
    this.clause |= roles;
    // The subject of `field name:` is the field.
    const namesField = roles & Role.Naming && this.subject & Role.Name && !(this.clause & Role.Preposition);
    if (!(roles & Role.Grammar || namesField)) this.subject = roles;
    if (roles & Role.Filler && this.cue !== 0) return;
    this.gap = 0;
    this.cue = masked ? this.cue & Role.Method : this.#cueOf(token);
  }

  #cueOf({ has, roles, start }: Token): number {
    if (has & Has.Slash) return this.text.startsWith('HTTP/', start) ? Role.Status : 0;
    // `status of 404` announces a status, but `value of "size"` announces a name.
    if (roles & Role.Introduces && this.text.startsWith('of ', start)) return roles | (this.cue & Role.Code);
    // `get` is a method only as `GET`.
    return has & Has.Lower ? roles & ~Role.Method : roles;
  }
}
