// Reads the top level of a JSON object that may be cut off, or of Python's spelling of one. This runs on many successes, so
// what is nested is passed over a character at a time, and nothing is built from it.
import type { JsonObject } from '../json.js';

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

/** The members of the object that opens at `start`. Of nested objects, only the one under `nestedKey`, in any case, is read. */
export function parseHead(text: string, start: number, nestedKey?: string): JsonObject {
  const members = Object.create(null) as Record<string, unknown>;
  let key: string | undefined;
  for (let at = start + 1, depth = 1; at < text.length && depth > 0; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE || code === APOSTROPHE) {
      const from = at + 1;
      at = endOfString(text, at, code);
      if (depth > 1) continue;
      if (key !== undefined) members[key] = text.slice(from, at);
      key = key === undefined ? text.slice(from, at) : undefined;
    } else if (code === OPEN_OBJECT || code === OPEN_ARRAY) {
      if (depth++ > 1 || key === undefined) continue;
      const isEmpty = matchAt(EMPTY, text, at) !== null;
      if (code === OPEN_ARRAY) members[key] = isEmpty ? [] : SOME_ARRAY;
      else members[key] = key.toLowerCase() === nestedKey ? parseHead(text, at) : isEmpty ? {} : SOME_OBJECT;
      key = undefined;
    } else if (code === CLOSE_OBJECT || code === CLOSE_ARRAY) {
      depth--;
    } else if (code === COLON && depth === 1 && key !== undefined) {
      const word = matchAt(WORD, text, at + 1)?.[1]?.toLowerCase();
      if (word === undefined) continue;
      members[key] = LITERALS.has(word) ? LITERALS.get(word) : Number(word);
      key = undefined;
    }
  }
  return members;
}
