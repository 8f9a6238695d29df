import { codeAt, copyOf } from './text.js';

interface Entry<T> {
  readonly text: string;
  readonly value: T;
  /** The entry that was in this slot before, and how many were. */
  readonly earlier: Entry<T> | undefined;
  readonly depth: number;
}

const MAX_ENTRIES = 1024;
const SLOTS = 2048;
const SAMPLES = 8;
/** With this many entries in a slot, the sampled characters are taken not to tell its texts apart. */
const CROWDED = 4;
/** Many tools and call sites may fail with one text, so the search of a slot may go deep. */
const MAX_DEPTH = 128;

/**
 * Remembers a bounded number of values by a text, and starts afresh when it is full. It is for what the occurrences
 * of a failure share: frames, names and masked text. Raw messages are not kept.
 */
export class Cache<T> {
  private readonly slots = new Array<Entry<T> | undefined>(SLOTS).fill(undefined);
  private size = 0;

  /**
   * Where a text belongs, for `get` and `set`. It goes by a few characters while that works, since hashing all of a
   * stack, as a `Map` would, costs as much as SHA-256 does.
   */
  slotOf(text: string): number {
    const { length } = text;
    const slot = hash(text, length, ((length / SAMPLES) | 0) + 1);
    return (this.slots[slot]?.depth ?? 0) < CROWDED ? slot : hash(text, length, 1);
  }

  /** Several values may have one text, and `accepts` then tells them apart. */
  get(slot: number, text: string, accepts?: (value: T) => boolean): T | undefined {
    for (let entry = this.slots[slot]; entry; entry = entry.earlier)
      if ((!accepts || accepts(entry.value)) && entry.text === text) return entry.value;
    return undefined;
  }

  /** The text is kept as it is, so it must be a `copyOf` any that may be a slice. */
  set(slot: number, text: string, value: T): T {
    if (this.size++ === MAX_ENTRIES) {
      this.slots.fill(undefined);
      this.size = 1;
    }
    const latest = this.slots[slot];
    const earlier = latest && latest.depth < MAX_DEPTH ? latest : undefined;
    this.slots[slot] = { text, value, earlier, depth: (earlier?.depth ?? 0) + 1 };
    return value;
  }
}

/** Remembers the results of a pure function of text. */
export function memoize<T>(compute: (text: string) => T): (text: string) => T {
  const cache = new Cache<T>();
  const remember = (slot: number, text: string) => cache.set(slot, text, compute(text));
  return (text) => {
    const slot = cache.slotOf(text);
    return cache.get(slot, text) ?? remember(slot, copyOf(text));
  };
}

function hash(text: string, length: number, step: number): number {
  let sum = length;
  for (let at = length - 1; at >= 0; at -= step) sum = (Math.imul(sum, 31) + codeAt(text, at)) | 0;
  return sum & (SLOTS - 1);
}
