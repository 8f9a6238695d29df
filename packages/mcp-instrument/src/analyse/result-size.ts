import { isObject, type JsonObject } from '../json.js';
import { skimmedOf } from '../tap/wire/skimmed.js';
import { itemsOf } from './reply-text.js';

const MAX_NODES = 10_000;
const MAX_DEPTH = 64;
/** Fewer members than this say too little about the rest. */
const FAIR_SAMPLE = 10;
const SHORT_TEXT = 1000;

/** The size of a tool's result in characters. */
export interface ResultSize {
  readonly text: number;
  /** Text, and the base64 of images, audio and blobs. */
  readonly all: number;
}

const lengthOf = (value: unknown) => (typeof value === 'string' ? value.length : 0);

/** Adds up lengths, and serialises nothing. `structuredContent` counts only where the content is too short to repeat it. */
export function sizeOf(result: JsonObject): ResultSize {
  const skimmed = skimmedOf(result);
  let text = skimmed?.text ?? 0;
  let data = skimmed?.data ?? 0;
  for (const item of skimmed ? [] : itemsOf(result)) {
    if (!isObject(item)) continue;
    const holder = isObject(item.resource) ? item.resource : item;
    text += lengthOf(holder.text);
    data += lengthOf(holder.data ?? holder.blob);
  }
  if (text < SHORT_TEXT && result.structuredContent !== undefined)
    text = Math.max(text, structuredSize(skimmed?.structured ?? result.structuredContent, 0, { left: MAX_NODES }));
  return { text, all: text + data };
}

/** The characters of keys and values. Members that the budget does not reach count as the average of those before them. */
function structuredSize(value: unknown, depth: number, budget: { left: number }): number {
  if (typeof value === 'string') return value.length;
  if (typeof value === 'number' || typeof value === 'boolean' || value === null) return String(value).length;
  if (typeof value !== 'object' || depth > MAX_DEPTH) return 0;
  const keys = Array.isArray(value) ? undefined : Object.keys(value);
  const { length } = keys ?? (value as unknown[]);
  let size = 0;
  for (let at = 0; at < length; at++) {
    const key = keys?.[at];
    const member = (key?.length ?? 0) + structuredSize((value as JsonObject)[key ?? at], depth + 1, budget);
    if (--budget.left <= 0) return size + member + (at < FAIR_SAMPLE ? 0 : Math.round((size / at) * (length - at - 1)));
    size += member;
  }
  return size;
}
