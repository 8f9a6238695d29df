import type { Arguments } from '../../read/arguments.js';
import { Role } from '../tokens/roles.js';
import { BREAK, Has, type Token } from '../tokens/token.js';

/** How many characters after a token the rules look at. */
const LOOKAHEAD = 32;

/** Moves along the tokens of a line, and remembers what the words so far say about the current one. */
export class Cursor {
  index = 0;
  next: Token | undefined = undefined;
  previous: Token | undefined = undefined;
  /** Whether the previous token was masked. */
  afterMask = false;
  /** The roles of the word that announces the token, fillers aside; 0 after a comma, a full stop or a mask. */
  cue = 0;
  /** The punctuation since that word. */
  gap = 0;
  /** The roles of the last word that is not grammar, which is what a colon refers to: `city not found: Paris`. */
  topic = 0;
  /** The roles of all the words in the clause so far. */
  clause = 0;
  /** The index after a value of several words, once a rule has found its first. */
  valueEnd = 0;
  /** The last value in quotes, which a message may repeat without them. */
  quotedValue = '';
  /** The name of the argument that the token equals, while the rules for arguments judge it. */
  argumentKey = '';
  private knownWord: string | undefined = undefined;
  private knownAfter: string | undefined = undefined;

  constructor(
    readonly text: string,
    readonly tokens: readonly Token[],
    public token: Token,
    /** The call's arguments, if the line may repeat one. */
    readonly args: Arguments | undefined,
  ) {}

  /** Whether the token starts its line. */
  get first(): boolean {
    return this.index === 0;
  }

  /** The token's text, without its quotes. */
  get word(): string {
    const { start, end, has } = this.token;
    return (this.knownWord ??= has & Has.Quotes ? this.text.slice(start + 1, end - 1) : this.text.slice(start, end));
  }

  /** The text that follows the token. */
  get after(): string {
    return (this.knownAfter ??= this.textAfter(this.index + 1));
  }

  /** Whether a sticky lookbehind holds at the start of the token. It reads backwards, so it fails fast on most text. */
  follows(lookbehind: RegExp): boolean {
    lookbehind.lastIndex = this.token.start;
    return lookbehind.test(this.text);
  }

  /** The text that follows a run of tokens, given the index after its last one. */
  textAfter(end: number): string {
    const start = this.tokens[end - 1]?.end ?? 0;
    return this.text.slice(start, start + LOOKAHEAD);
  }

  arrive(index: number): void {
    const { tokens } = this;
    const token = (this.token = tokens[index] ?? this.token);
    this.index = index;
    this.next = index + 1 < tokens.length ? tokens[index + 1] : undefined;
    this.knownWord = this.knownAfter = undefined;
    this.gap |= token.gap;
    if (token.gap & BREAK) this.cue = this.topic = this.clause = 0;
  }

  depart(masked: boolean): void {
    const { token } = this;
    const roles = masked ? 0 : token.roles;
    this.previous = token;
    this.afterMask = masked;
    this.clause |= roles;
    // The topic of `field name:` is the field.
    const namesField = roles & Role.Naming && this.topic & Role.Name && !(this.clause & Role.Preposition);
    if (!(roles & Role.Grammar || namesField)) this.topic = roles;
    if (roles & Role.Filler && this.cue !== 0) return;
    this.gap = 0;
    this.cue = masked ? this.cue & Role.Method : this.cueOf(token);
  }

  private cueOf({ has, roles, start }: Token): number {
    if (has & Has.Slash) return this.text.startsWith('HTTP/', start) ? Role.Status : 0;
    // `status of 404` announces a status, but `value of "size"` announces a name.
    if (roles & Role.BeforeName && this.text.startsWith('of ', start)) return roles | (this.cue & Role.Code);
    // `get` is a method only as `GET`.
    return has & Has.Lower ? roles & ~Role.Method : roles;
  }
}
