/** What stands for anything that varies. One mark for all kinds, since one slot may hold a number, then a date. */
export const MASK = '<*>';

/** The kinds of character in a token. */
export const Has = {
  Lower: 1 << 0,
  Upper: 1 << 1,
  Digit: 1 << 2,
  /** A letter of a script that is written without spaces. */
  Ideograph: 1 << 3,
  Underscore: 1 << 4,
  Dash: 1 << 5,
  Dot: 1 << 6,
  Colon: 1 << 7,
  Slash: 1 << 8,
  Symbol: 1 << 9,
  /** A capital after the first character. */
  Hump: 1 << 10,
  Quotes: 1 << 11,
  Mask: 1 << 12,
} as const;

/** The kinds of punctuation between two tokens. */
export const Gap = { Space: 1, Colon: 2, Equals: 4, Comma: 8, Stop: 16, Open: 32, Close: 64, Other: 128 } as const;

/** A word, number, path, address or quoted text. */
export interface Token {
  readonly start: number;
  readonly end: number;
  /** The kinds of character in it. */
  readonly has: number;
  /** The roles of its last word: `statusCode` and `exit_code` are both a `code`. */
  readonly roles: number;
  /** The punctuation before it. */
  readonly gap: number;
}

export const LETTER = Has.Lower | Has.Upper;
/** A token has exactly these if it is a word such as `Paris`. */
export const CAPITALISED = LETTER;
/** What joins the parts of `first_name`, `read-only` or `users.email`. */
export const SEPARATOR = Has.Underscore | Has.Dash | Has.Dot | Has.Colon;
/** What numbers, ids, paths and addresses have, and words do not. */
export const VALUE_LIKE = Has.Digit | Has.Slash | Has.Symbol;
/** The punctuation that ends a clause. */
export const BREAK = Gap.Comma | Gap.Stop;
