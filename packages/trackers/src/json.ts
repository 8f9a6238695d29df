import { hash } from 'node:crypto';
import { crc32 } from 'node:zlib';

/** A JSON object of unknown content. */
export type JsonObject = Readonly<Record<string, unknown>>;

/** Narrows to an object that is no array. */
export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const isArrayOf = <T>(value: unknown, isItem: (item: unknown) => item is T): value is T[] =>
  Array.isArray(value) && value.every(isItem);

export const isText = (value: unknown): value is string => typeof value === 'string';

export const isNumber = (value: unknown): value is number => Number.isFinite(value);

const MAX_DEPTH = 64;
const MAX_NODES = 20_000;

/** A text for a JSON value that ignores key order. What lies past 64 levels or 20,000 nodes is left out. */
function canonical(root: unknown): string {
  let nodes = 0;
  function write(value: unknown, depth: number): string {
    if (typeof value === 'string') return `"${value.length}:${value}`;
    if (typeof value !== 'object' || value === null) return String(value);
    if (depth > MAX_DEPTH) return '…';
    let text = '';
    if (Array.isArray(value)) {
      for (let i = 0; i < value.length && ++nodes < MAX_NODES; i++) text += `${write(value[i], depth + 1)},`;
      return `[${value.length}:${text}]`;
    }
    for (const key of Object.keys(value).sort()) {
      if (++nodes >= MAX_NODES) break;
      const item = (value as JsonObject)[key];
      if (item !== undefined) text += `${key.length}:${key}${write(item, depth + 1)},`;
    }
    return `{${text}}`;
  }
  return write(root, 0);
}

/** A short digest of a JSON value, which a server cannot make collide to hide a change. */
export const digestJson = (value: unknown): string => hash('sha256', canonical(value), 'hex').slice(0, 16);

/** Tells whether a call's arguments are those of the last one. It is quicker than a digest, and says less about them. */
export const checksumJson = (value: unknown): string => String(crc32(canonical(value)));
