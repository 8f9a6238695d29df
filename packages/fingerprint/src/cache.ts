interface Entry<T> {
  readonly key: readonly string[];
  readonly value: T;
}

const MAX_ENTRIES = 1024;
const MAX_BUCKET = 8;
/** V8 copies a shorter slice by itself. */
const MIN_SLICE_LENGTH = 13;

/**
 * Remembers a bounded number of values, each by a key of a few texts, and starts afresh when it is full. It is for
 * what the occurrences of a failure share: frames, names and masked text. Raw messages are not kept.
 */
export class Cache<T> {
  readonly #buckets = new Map<number, readonly Entry<T>[]>();
  #size = 0;

  get(key: readonly string[]): T | undefined {
    const bucket = this.#buckets.get(sample(key));
    if (bucket) for (const entry of bucket) if (isSame(entry.key, key)) return entry.value;
    return undefined;
  }

  /** The key is kept as it is, so any text in it that may be a slice must be a `copyOf` it. */
  set(key: readonly string[], value: T): T {
    if (this.#size++ === MAX_ENTRIES) {
      this.#buckets.clear();
      this.#size = 1;
    }
    const slot = sample(key);
    const others = (this.#buckets.get(slot) ?? []).slice(0, MAX_BUCKET - 1);
    this.#buckets.set(slot, [{ key, value }, ...others]);
    return value;
  }
}

/** Remembers the results of a pure function of text. */
export function memoize<T>(compute: (text: string) => T): (text: string) => T {
  const cache = new Cache<T>();
  const remember = (text: string) => cache.set([text], compute(text));
  return (text) => cache.get([text]) ?? remember(copyOf(text));
}

/** In V8, a slice keeps the whole text that it was cut from in memory. This copy does not. */
export function copyOf(text: string): string {
  return text.length < MIN_SLICE_LENGTH ? text : [text.charAt(0), text.slice(1)].join('');
}

function isSame(a: readonly string[], b: readonly string[]): boolean {
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return a.length === b.length;
}

/** Hashes a few characters of each text. A `Map` would hash all of a stack, which costs as much as SHA-256 does. */
function sample(key: readonly string[]): number {
  const text = key[0] ?? '';
  const { length } = text;
  const step = (length >> 2) + 1;
  let hash = length;
  for (let at = step >> 1; at < length; at += step) hash = mix(hash, text.charCodeAt(at));
  for (let i = 1; i < key.length; i++) {
    const other = key[i] ?? '';
    if (other !== '') hash = mix(hash + other.length, other.charCodeAt(other.length - 1));
  }
  return hash;
}

function mix(hash: number, charCode: number): number {
  return (Math.imul(hash, 31) + charCode) & 0x3fffffff;
}
