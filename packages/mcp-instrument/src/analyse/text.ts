const MAX_LENGTH = 128;
const UNPRINTABLE = /[\p{C}\p{Zl}\p{Zp}]/gu;

/** Text from outside, cut to 128 characters, with `?` for anything that a terminal or log could act on. */
export function printable(text: string): string {
  // A slice would keep the whole original alive; joining makes a copy.
  const cut = text.length > MAX_LENGTH ? text.slice(0, MAX_LENGTH).split('').join('') : text;
  return cut.replace(UNPRINTABLE, '?');
}

/** An id as a client or a host's callback gives it: text that is not blank, or a number. */
export function idOf(value: unknown): string | undefined {
  if (typeof value === 'string') return value.trim() || undefined;
  return Number.isFinite(value) ? String(value) : undefined;
}
