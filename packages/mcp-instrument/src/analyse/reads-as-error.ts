// Guesses whether a result that has no `isError` is an error all the same. It reads only the start of the result.
import { isObject, type JsonObject } from '../json.js';
import { skimmedOf } from '../tap/wire/skimmed.js';
import { isErrorBody, isErrorBodyText } from './error-body.js';
import { FENCE, opensAsError } from './error-openings.js';
import { itemsOf, plainText, textOf } from './reply-text.js';

const HEAD_CHARS = 1024;
/** The length of the shortest opening, "EPERM". */
const MIN_CHARS = 5;

/** A text that starts in any other way is neither JSON, nor indented, nor coloured. Most do, and are judged as they are. */
const NEEDS_A_CLOSER_LOOK = new RegExp(String.raw`^(?:[\s{\x60]|.{0,3}\x1b)`);
const OPENS_AS_BODY = new RegExp(String.raw`^(?:${FENCE})?\s*\{`);

function textReadsAsError(text: string): boolean {
  if (text.length < MIN_CHARS) return false;
  if (!NEEDS_A_CLOSER_LOOK.test(text)) return opensAsError(text);
  const head = text.slice(0, HEAD_CHARS);
  if (head.startsWith('{')) return isErrorBodyText(head);
  const plain = plainText(head);
  return OPENS_AS_BODY.test(plain) ? isErrorBodyText(plain) : opensAsError(plain);
}

/** The first text of a result, if it has any. Of a long one, it may give only the start. */
export function firstTextOf(result: JsonObject): string | undefined {
  const skimmed = skimmedOf(result);
  if (skimmed) return skimmed.firstText;
  const first = itemsOf(result)[0];
  return isObject(first) && typeof first.text === 'string' ? first.text : undefined;
}

const firstKeyOf = (text: string) => /^\{\s{0,20}("[^"]{0,100}")/.exec(text)?.[1];

/** Python's SDK sends a list as one text for each row, and a row may well have an `error` column. */
function isFirstOfRows(text: string, result: JsonObject): boolean {
  const key = firstKeyOf(text);
  return key !== undefined && firstKeyOf(textOf(itemsOf(result)[1])) === key;
}

/** Whether a result's first text, or its structured content, reads as an error. An empty result does not. */
export function readsAsError(result: JsonObject): boolean {
  const text = firstTextOf(result);
  if (text && textReadsAsError(text)) return !isFirstOfRows(text, result);
  return isErrorBody(result.structuredContent);
}
