/** The codes of the characters that the readers of text look for. */
export const Char = {
  Space: 0x20,
  Quote: 0x22,
  Ampersand: 0x26,
  Apostrophe: 0x27,
  Comma: 0x2c,
  Dot: 0x2e,
  Nine: 0x39,
  Colon: 0x3a,
  Less: 0x3c,
  Equals: 0x3d,
  Question: 0x3f,
  OpenBracket: 0x5b,
  Backslash: 0x5c,
  CloseBracket: 0x5d,
  OpenBrace: 0x7b,
  CloseBrace: 0x7d,
} as const;

/** V8 copies a shorter slice by itself. */
const MIN_SLICE_LENGTH = 13;
// eslint-disable-next-line @typescript-eslint/unbound-method -- it is only used with `call`
const { charCodeAt } = String.prototype;

/**
 * `text.charCodeAt(index)` for loops. V8 stores strings in many forms, and once a line of code has met five of them it
 * looks up `charCodeAt` anew for each character. The same holds for `length`, so loops read that once.
 * The index must be inside the text: one that is not would slow down every caller.
 */
export function codeAt(text: string, index: number): number {
  return charCodeAt.call(text, index);
}

/** In V8, a slice keeps the whole text that it was cut from in memory. This copy does not. */
export function copyOf(text: string): string {
  return text.length < MIN_SLICE_LENGTH ? text : [text.charAt(0), text.slice(1)].join('');
}
