/**
 * Copies a string that is going to be kept. In V8, a string that was cut from a longer one keeps all of that alive, and
 * is slow to compare. `join` writes a plain new one.
 */
export const detach = (text: string): string => [text.slice(0, 1), text.slice(1)].join('');
