import { FairMap } from './fair-map.js';
import type { Pool, StatePool, Step, Store } from './store.js';

/** For how long after state was dropped the loss is reported. */
export const LOSS_MATTERS_MS = 3_600_000;

interface Slot {
  value: unknown;
  since: number;
}

/** A store in this process, which answers synchronously and keeps no timer. */
class MemoryStore implements Store {
  #pools: Map<string, FairMap<Slot>> | undefined;
  #lostAt = -Infinity;
  readonly #now: () => number;

  constructor(now: () => number = () => Date.now()) {
    this.#now = now;
  }

  step<State, Finding>(
    pool: StatePool<State>,
    key: string,
    step: Step<State, Finding>,
    owner?: string,
  ): readonly Finding[] {
    const slots = this.#pools?.get(pool.name);
    const slot = slots?.get(key);
    const now = slot ? this.#now() : 0;
    const isLive = slot && now - slot.since < pool.ttlMs;
    const { state, findings } = step(isLive ? (slot.value as State) : undefined);
    if (state === undefined) {
      if (slot) slots?.delete(key);
    } else if (isLive) {
      slot.value = state;
      slot.since = now;
    } else {
      this.#insert(pool, key, state, owner);
    }
    return findings;
  }

  add(pool: Pool, key: string, amount: number, owner?: string): number {
    const slots = this.#pools?.get(pool.name);
    const slot = slots?.get(key);
    if (slot && this.#now() - slot.since < pool.ttlMs) return (slot.value = (slot.value as number) + amount);
    if (amount !== 0) this.#insert(pool, key, amount, owner);
    else if (slot) slots?.delete(key);
    return amount;
  }

  trouble(): 'state_evicted' | undefined {
    return this.#now() - this.#lostAt < LOSS_MATTERS_MS ? 'state_evicted' : undefined;
  }

  #insert(pool: Pool, key: string, value: unknown, owner: string | undefined): void {
    this.#pools ??= new Map();
    let slots = this.#pools.get(pool.name);
    if (!slots) this.#pools.set(pool.name, (slots = new FairMap()));
    const now = this.#now();
    const { ttlMs, liveMs = ttlMs } = pool;
    slots.set(key, { value, since: now }, owner);
    // A pool whose keys never count as lost is still shared fairly, until they expire.
    const dropped = slots.trim(pool.maxKeys, ({ since }) => now - since >= (liveMs || ttlMs));
    if (dropped.some(({ since }) => now - since < liveMs)) this.#lostAt = now;
  }
}

/** Makes a store in this process. `now` gives milliseconds. */
export const createMemoryStore = (options: { now?: () => number } = {}): Store => new MemoryStore(options.now);
