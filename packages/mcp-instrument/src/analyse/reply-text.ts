// What a reply says in words.
import { isObject, type JsonObject } from '../json.js';
import type { Ending } from '../tap/wire/exchange.js';
import { unwrapped } from './error-body.js';
import { PYTHON_BUG } from './error-openings.js';

const MAX_CHARS = 4000;
const MAX_ITEMS = 20;
const NO_ITEMS: readonly unknown[] = [];

export const itemsOf = ({ content }: JsonObject): readonly unknown[] => (Array.isArray(content) ? content : NO_ITEMS);

export const textOf = (item: unknown): string => (isObject(item) && typeof item.text === 'string' ? item.text : '');

/** The start of the text in a string, an error or a tool's result. */
export function wordsIn(value: unknown, maxChars = MAX_CHARS): string {
  if (typeof value === 'string') return value.slice(0, maxChars);
  if (!isObject(value)) return '';
  if (typeof value.message === 'string') return value.message.slice(0, maxChars);
  let text = '';
  const items = itemsOf(value);
  for (let i = 0; i < items.length && i < MAX_ITEMS && text.length < maxChars; i++) {
    const more = textOf(items[i]).slice(0, maxChars - text.length);
    text = text && more ? `${text}\n${more}` : text + more;
  }
  return text;
}

// eslint-disable-next-line no-control-regex -- a terminal's colours start with a control character
const COLOURS = /\x1b\[[\d;]{0,20}[A-Za-z]/g;

/** A text without a terminal's colours, and without the blanks before it. */
export const plainText = (text: string): string => text.replace(COLOURS, '').trimStart();

function errorMember(data: unknown, depth = 0): string {
  if (typeof data === 'string') return data.slice(0, MAX_CHARS);
  if (typeof data !== 'object' || data === null || depth > 3) return '';
  if (Array.isArray(data)) return errorMember(data[0], depth + 1);
  const members = Object.entries(data).filter(([key]) =>
    /^(?:err(?:ors?)?|(?:error_?)?(?:message|msg)|detail)$/i.test(key),
  );
  return members
    .map(([, value]) => errorMember(value, depth + 1))
    .filter(Boolean)
    .join(': ');
}

/** The part of a suspected result that states the error: its first line, or its JSON's error. The rest is content. */
export function statedError(result: unknown): string {
  const text = plainText(wordsIn(result)).trimEnd();
  if (text && !/^[{[`]/.test(text)) return text.split('\n', 1)[0] ?? '';
  try {
    return errorMember(unwrapped(text ? JSON.parse(text) : (result as JsonObject).structuredContent));
  } catch {
    return /^\[[\w -]+\].*/.exec(text)?.[0] ?? '';
  }
}

/** What frameworks put before the message of an error that a tool threw. */
const CAUGHT = String.raw`mcp error -?\d+:|error (?:executing|calling) tool \S+(?!\S)|tool \S+ execution failed:?`;
const INVOKING = String.raw`an error occurred invoking \S+(?!\S)`;
/** What `fastmcp` says in place of an HTTP client's error. */
const REWORDED = '(?:upstream request timed out|rate limited by upstream api), please retry';
/** The engine's words for a bug, which no tool writes on purpose. A quoted word alone is Python's `KeyError`. */
const BUG = new RegExp(
  String.raw`Cannot (?:read|set|destructure) propert| is not (?:a function|a constructor|iterable)|^Traceback \(|^'\w+'$|${PYTHON_BUG}`,
);
const OPENS_AS_CAUGHT = new RegExp(`^(?:error: )?(?:${CAUGHT}|${INVOKING}|${REWORDED})`, 'i');

/** Whether a result's words show that the tool threw, and that a framework then set `isError`. */
export function wasCaught(result: unknown): boolean {
  const words = wordsIn(result, 200);
  return OPENS_AS_CAUGHT.test(words) || BUG.test(words);
}

const EMPTY_WORDS = [
  '(?:an? )?(?:(?:internal|unknown|unexpected|unhandled|server|tool|execution)[ _]?)*(?:error|exception|failure)' +
    '(?:(?: has)? occurred)?',
  '(?:(?:the|tool|task|request|operation|execution|call) )*failed',
  'something went wrong|oops|sorry(?=,)|internal|undefined|null|none|(?:http )?500|-32603',
  '(?:(?:please|or) )?(?:try again(?: later)?|contact (?:support|(?:an|the|your) administrator))',
].join('|');
/** It is sticky, so `replace` takes off the start of a text all that says nothing, and stops at the first word that does. */
const EMPTY_START = new RegExp(
  String.raw`${CAUGHT}|${INVOKING}|(?:${EMPTY_WORDS})\b|\[object object\]|[\s.,:;!()-]`,
  'giy',
);
const MAX_OPAQUE_CHARS = 400;
/** The members of an error's body that say which request failed, and not why. */
const INCIDENTAL = /^(?:(?:request|trace|correlation|error)_?id|timestamp|path|method|success|ok|isError)$/i;

/** Whether a text, or each member of a body, has only words that fit any failure. */
function isEmpty(value: unknown, depth = 0): boolean {
  if (value === undefined || value === null) return true;
  if (typeof value === 'string' || typeof value === 'number') {
    const words = String(value);
    if (words.length > MAX_OPAQUE_CHARS) return false;
    const rest = words.replace(EMPTY_START, '');
    return rest === '' || (rest.startsWith('{') && isEmptyBody(rest, depth));
  }
  // An `Error` or a `Map` holds more than its keys show.
  if (depth > 2 || Object.prototype.toString.call(value) !== '[object Object]') return false;
  const members = Object.entries(value);
  return members.length <= 8 && members.every(([key, it]) => INCIDENTAL.test(key) || isEmpty(it, depth + 1));
}

function isEmptyBody(text: string, depth: number): boolean {
  try {
    return isEmpty(JSON.parse(text), depth);
  } catch {
    return false;
  }
}

/** Whether a failure, as a thrown value, an error or a result, says nothing of its cause. */
export function saysNothing(value: unknown): boolean {
  const words = wordsIn(value);
  if (!isEmpty(words)) return false;
  if (!isObject(value)) return true;
  // A thrown object may say all in members of its own.
  if (!words && !('content' in value || 'message' in value || 'isError' in value)) return false;
  return isEmpty(value.structuredContent ?? value.data ?? value.cause);
}

/** Whether the reply leaves an agent with nothing to go on. */
export function isOpaque({ error, result, task }: Ending): boolean {
  const reply = task?.evidence?.value ?? error ?? result;
  return reply !== undefined && saysNothing(reply);
}
