interface Entry<T> {
  readonly text: string;
  readonly value: T;
}

const MAX_ENTRIES = 512;
const MAX_BUCKET = 8;

/**
 * Values by text, for a bounded number of texts. It is for what repeats from one occurrence of a failure to the next:
 * its frames, names and masked text. Raw messages do not repeat and are not kept.
 */
export class Memo<T> {
  readonly #buckets = new Map<number, readonly Entry<T>[]>();
  #size = 0;

  get(text: string): T | undefined {
    const bucket = this.#buckets.get(sample(text));
    if (bucket) for (const entry of bucket) if (entry.text === text) return entry.value;
    return undefined;
  }

  set(text: string, value: T): T {
    if (this.#size++ === MAX_ENTRIES) {
      this.#buckets.clear();
      this.#size = 1;
    }
    const key = sample(text);
    const others = (this.#buckets.get(key) ?? []).slice(0, MAX_BUCKET - 1);
    this.#buckets.set(key, [{ text: copyOf(text), value }, ...others]);
    return value;
  }
}

/** Remembers the results of a pure function of text. */
export function memoize<T>(compute: (text: string) => T): (text: string) => T {
  const memo = new Memo<T>();
  return (text) => memo.get(text) ?? memo.set(text, compute(copyOf(text)));
}

/** A slice holds the whole text that it was cut from in memory. Slicing a concatenation copies it first. */
export function copyOf(text: string): string {
  return ` ${text}`.slice(1);
}

/** A `Map` would hash every character of a stack, which costs as much as SHA-256 does. */
function sample(text: string): number {
  const { length } = text;
  const step = (length >> 2) + 1;
  let key = length;
  for (let at = step >> 1; at < length; at += step) key = (Math.imul(key, 31) + text.charCodeAt(at)) & 0x3fffffff;
  return key;
}
