/** A JSON object of unknown content. */
export type JsonObject = Readonly<Record<string, unknown>>;

/** Narrows to an object that is no array. */
export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const isArrayOf = <T>(value: unknown, isItem: (item: unknown) => item is T): value is T[] =>
  Array.isArray(value) && value.every(isItem);

export const isText = (value: unknown): value is string => typeof value === 'string';

export const isNumber = (value: unknown): value is number => Number.isFinite(value);

/** A host's value as JSON will carry it, which for a `Date` is its text. */
export function asSent(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  const own = value as { toJSON?: unknown };
  return typeof own.toJSON === 'function' ? (own as Date).toJSON() : value;
}

const MAX_COMPARED_DEPTH = 500;

/**
 * Whether two values are the same JSON. The order of keys does not count, and nor do keys that are set to `undefined`.
 * Values that are cyclic, or too deep for the stack, count as different.
 */
export function sameJson(a: unknown, b: unknown, depth = 0): boolean {
  if (a === b) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null || depth > MAX_COMPARED_DEPTH)
    return false;
  if (Array.isArray(a) || Array.isArray(b)) {
    if (!Array.isArray(a) || !Array.isArray(b) || a.length !== b.length) return false;
    for (let i = 0; i < a.length; i++) if (!sameJson(a[i], b[i], depth + 1)) return false;
    return true;
  }
  let keys = 0;
  for (const key in a) {
    const value = (a as JsonObject)[key];
    if (value === undefined) continue;
    if (!sameJson(value, (b as JsonObject)[key], depth + 1)) return false;
    keys++;
  }
  for (const key in b) if ((b as JsonObject)[key] !== undefined) keys--;
  return keys === 0;
}
