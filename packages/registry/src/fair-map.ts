import { byRecency } from './recency.js';

interface Share<Value> {
  readonly owner: string | undefined;
  /** The least recently used first. */
  readonly entries: Set<Entry<Value>>;
}

interface Entry<Value> {
  readonly key: string;
  readonly value: Value;
  readonly share: Share<Value>;
}

/** A map that makes room at the cost of the owner with the most keys. Keys without an owner count as one owner's. */
export class FairMap<Value> {
  readonly #entries = byRecency<Entry<Value>>();
  readonly #shares = new Map<string | undefined, Share<Value>>();
  /** Shares of two keys or more, by their size, so that the largest is found without a search. */
  readonly #bySize = new Map<number, Set<Share<Value>>>();
  #largest = 1;
  /** Using this one again changes no order, and calls tend to come in runs from one caller. */
  #newest: Entry<Value> | undefined;

  get size(): number {
    return this.#entries.size;
  }

  /** Gives a key's value, and counts as its use. */
  get(key: string): Value | undefined {
    if (this.#newest?.key === key) return this.#newest.value;
    const entry = this.#entries.get(key);
    if (!entry) return undefined;
    if (entry.share.entries.size > 1) {
      entry.share.entries.delete(entry);
      entry.share.entries.add(entry);
    }
    return (this.#newest = entry).value;
  }

  /** Gives a key's value, and does not count as its use. */
  peek(key: string): Value | undefined {
    return this.#entries.peek(key)?.value;
  }

  set(key: string, value: Value, owner: string | undefined): void {
    this.delete(key);
    let share = this.#shares.get(owner);
    if (!share) this.#shares.set(owner, (share = { owner, entries: new Set() }));
    const entry = (this.#newest = { key, value, share });
    this.#entries.set(key, entry);
    share.entries.add(entry);
    this.#resized(share, share.entries.size - 1);
  }

  delete(key: string): void {
    const entry = this.#entries.peek(key);
    if (!entry) return;
    const { share } = entry;
    if (entry === this.#newest) this.#newest = undefined;
    this.#entries.delete(key);
    share.entries.delete(entry);
    if (share.entries.size === 0) this.#shares.delete(share.owner);
    this.#resized(share, share.entries.size + 1);
  }

  /** Drops keys until `max` are left, and gives their values. The oldest key goes first if it `isStale`. */
  trim(max: number, isStale: (value: Value) => boolean = () => false): Value[] {
    const dropped: Value[] = [];
    while (this.#entries.size > max) {
      const oldest = this.#entries.rvalues().next().value as Entry<Value>;
      const [largest] = isStale(oldest.value) ? [] : (this.#bySize.get(this.#largest) ?? []);
      const [victim = oldest] = largest?.entries ?? [];
      this.delete(victim.key);
      dropped.push(victim.value);
    }
    return dropped;
  }

  values(): Value[] {
    return Array.from(this.#entries.values(), ({ value }) => value);
  }

  #resized(share: Share<Value>, from: number): void {
    const to = share.entries.size;
    const former = this.#bySize.get(from);
    former?.delete(share);
    if (former?.size === 0) {
      this.#bySize.delete(from);
      if (from === this.#largest) this.#largest = to;
    }
    if (to < 2) return;
    this.#bySize.set(to, (this.#bySize.get(to) ?? new Set<Share<Value>>()).add(share));
    this.#largest = Math.max(this.#largest, to);
  }
}
