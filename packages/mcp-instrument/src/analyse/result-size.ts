import { asSent } from '@x/trackers';
import { isObject, type JsonObject } from '../json.js';
import { skimmedOf } from '../tap/wire/skimmed.js';
import { itemsOf } from './reply-text.js';

/** `structuredContent` is measured only if the content has less text than this. */
const SHORT_TEXT = 1000;
const MAX_NODES = 2000;
const MAX_DEPTH = 64;
/** An object with more keys than this is taken to be a list of like items, by their ids. */
const MAP_KEYS = 1000;
/** Fewer items than this say too little about the rest. */
const FAIR_SAMPLE = 10;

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
  if (text < SHORT_TEXT && 'structuredContent' in result)
    text = Math.max(text, skimmed?.structured ?? structuredSize(result.structuredContent, 0, { left: MAX_NODES }));
  return { text, all: text + data };
}

/**
 * The characters of keys and values. Once the budget is spent, the rest of a list is estimated from the items that
 * were read, and a reserve pays for an object's other members and for a few items of each later list.
 */
function structuredSize(given: unknown, depth: number, budget: { left: number }): number {
  const value = asSent(given);
  if (typeof value === 'string') return value.length;
  if (typeof value === 'number' || typeof value === 'boolean' || value === null) return String(value).length;
  if (typeof value !== 'object' || depth > MAX_DEPTH) return 0;
  const keys = Array.isArray(value) ? undefined : Object.keys(value);
  const { length } = keys ?? (value as unknown[]);
  const isList = !keys || length > MAP_KEYS;
  // Steps of a prime that does not divide the length reach each item once, and spread a sample over the whole list.
  const stride = length % 7919 === 0 ? 7907 : 7919;
  let size = 0;
  let at = 0;
  for (; at < length && budget.left > (isList && at >= FAIR_SAMPLE ? 0 : -MAX_NODES); at++) {
    const index = isList ? (at * stride) % length : at;
    const key = keys?.[index];
    budget.left--;
    size += (key?.length ?? 0) + structuredSize((value as JsonObject)[key ?? index], depth + 1, budget);
  }
  return isList && at >= FAIR_SAMPLE ? Math.round((size / at) * length) : size;
}
