import type { Pool } from '../store.js';
import type { Driver } from './driver.js';
import { keyOf } from './format.js';
import { Shard } from './shard.js';
import { slotOf } from './slots.js';

const MAX_SHARDS = 1000;

/** Where a pool's key is in Redis. */
export interface Place {
  readonly key: string;
  readonly slot: number;
}

/** The servers behind one client. Each is up or down by itself, so one bad node does not stop the others' keys. */
export class Shards {
  readonly #byNode = new Map<string, Shard>();
  readonly #driver: Driver;
  readonly #onRecovery: () => void;

  constructor(driver: Driver, onRecovery: () => void) {
    this.#driver = driver;
    this.#onRecovery = onRecovery;
  }

  get anyDown(): boolean {
    return [...this.#byNode.values()].some(({ down }) => down);
  }

  locate(pool: Pool, name: string): Place {
    const key = keyOf(pool, name);
    return { key, slot: slotOf(this.#driver.keyPrefix + key) };
  }

  /** The shard that serves a slot now, which changes with a failover. */
  of(slot: number): Shard {
    const node = this.#driver.nodeOf(slot);
    let shard = this.#byNode.get(node);
    if (shard) return shard;
    // A node that appears after trouble may have taken over from the one that had it.
    const troubled = [...this.#byNode.values()].some(({ down, recoveredAt }) => down || recoveredAt !== undefined);
    if (this.#byNode.size >= MAX_SHARDS) this.#byNode.clear();
    shard = new Shard(this.#driver, this.#onRecovery, troubled ? performance.now() : undefined);
    this.#byNode.set(node, shard);
    return shard;
  }
}
