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
