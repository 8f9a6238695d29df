import { sha256 } from '@x/registry';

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

/** A short digest of a JSON value that ignores key order. What lies past 64 levels or 20,000 nodes is left out. */
export function digestJson(root: unknown): string {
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
  return sha256(write(root, 0), 'hex').slice(0, 16);
}
