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
const WHOLE = { nodes: 20_000, chars: Infinity };

/** About `chars` characters of a longer text: both of its ends, and pieces from all along it. */
function sampled(text: string, chars: number): string {
  const [end, piece] = [chars / 4, chars / 32];
  let sample = text.slice(0, end) + text.slice(-end);
  for (let n = 1; n <= 16; n++) {
    const at = Math.floor((text.length * n) / 17);
    sample += text.slice(at, at + piece);
  }
  return sample;
}

/** A short digest of a JSON value that ignores key order. What lies past 64 levels or past the limits is left out. */
export function digestWithin(root: unknown, limits: typeof WHOLE): string {
  let nodes = 0;
  function write(value: unknown, depth: number): string {
    if (typeof value === 'string')
      return `"${value.length}:${value.length > limits.chars ? sampled(value, limits.chars) : value}`;
    if (typeof value !== 'object' || value === null) return String(value);
    if (depth > MAX_DEPTH) return '…';
    let text = '';
    if (Array.isArray(value)) {
      for (let i = 0; i < value.length && ++nodes < limits.nodes; i++) text += `${write(value[i], depth + 1)},`;
      return `[${value.length}:${text}]`;
    }
    for (const key of Object.keys(value).sort()) {
      if (++nodes >= limits.nodes) break;
      const item = (value as JsonObject)[key];
      if (item !== undefined) text += `${key.length}:${key}${write(item, depth + 1)},`;
    }
    return `{${text}}`;
  }
  return sha256(write(root, 0), 'hex').slice(0, 16);
}

/** The same for all of a value, up to 20,000 nodes. Stored schemas depend on its values. */
export const digestJson = (root: unknown): string => digestWithin(root, WHOLE);
