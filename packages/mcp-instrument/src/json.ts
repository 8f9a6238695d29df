/** A JSON object of unknown content. */
export type JsonObject = Readonly<Record<string, unknown>>;

/** Narrows to an object that is no array. */
export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
