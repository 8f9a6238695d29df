// Reads the top level of a JSON object that may be cut off, or of Python's spelling of one. This runs on many successes, so
// what is nested is passed over a character at a time, and nothing is built from it.

/** The members of an object, by their keys in lower case. */
export type Members = ReadonlyMap<string, unknown>;

const [QUOTE, APOSTROPHE, BACKSLASH, COLON] = [34, 39, 92, 58];
const [OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = [91, 93, 123, 125];

const WORD = /\s*([\w.+-]+)/y;
const EMPTY = /.\s*(?:[\]}]|$)/y;
const LITERALS = new Map<string, unknown>(Object.entries({ true: true, false: false, null: null, none: null }));
/** These stand for a nested value that holds something. */
const [SOME_ARRAY, SOME_OBJECT] = [[{}], { some: true }];

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

function endOfString(text: string, start: number, quote: number): number {
  let at = start + 1;
  for (let code; at < text.length && (code = text.charCodeAt(at)) !== quote;) at += code === BACKSLASH ? 2 : 1;
  return at;
}

/**
 * The members of the object that opens at `start`. Of nested objects, only those under
 * `nestedKeys` are read, and within each only those under the keys that come later in that list.
 */
export function parseHead(text: string, start: number, nestedKeys: readonly string[]): Members {
  const members = new Map<string, unknown>();
  let key: string | undefined;
  for (let at = start + 1, depth = 1; at < text.length && depth > 0; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE || code === APOSTROPHE) {
      const from = at + 1;
      at = endOfString(text, at, code);
      if (depth > 1) continue;
      if (key !== undefined) members.set(key, text.slice(from, at));
      key = key === undefined ? text.slice(from, at).toLowerCase() : undefined;
    } else if (code === OPEN_OBJECT || code === OPEN_ARRAY) {
      if (depth++ > 1 || key === undefined) continue;
      const isEmpty = matchAt(EMPTY, text, at) !== null;
      const rank = nestedKeys.indexOf(key);
      if (code === OPEN_ARRAY) members.set(key, isEmpty ? [] : SOME_ARRAY);
      else if (rank >= 0) members.set(key, parseHead(text, at, nestedKeys.slice(rank + 1)));
      else members.set(key, isEmpty ? {} : SOME_OBJECT);
      key = undefined;
    } else if (code === CLOSE_OBJECT || code === CLOSE_ARRAY) {
      depth--;
    } else if (code === COLON && depth === 1 && key !== undefined) {
      const word = matchAt(WORD, text, at + 1)?.[1]?.toLowerCase();
      if (word === undefined) continue;
      members.set(key, LITERALS.has(word) ? LITERALS.get(word) : Number(word));
      key = undefined;
    }
  }
  return members;
}
