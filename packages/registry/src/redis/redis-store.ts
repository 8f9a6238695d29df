import { MemoryStore } from '../memory-store.js';
import type { Eventually, Pool, StatePool, Step, Store } from '../store.js';
import { decode, encode, keyOf, PROBE_KEY, ttlOf } from './format.js';
import { Link, type RedisClient } from './link.js';
import { ADD, READ, SWAP } from './scripts.js';

const MAX_WAITING = 1000;
const MAX_SWAPS = 16;

/** Amounts for one key that travel as one command. */
interface Batch {
  sum: number;
  /** The total before any of them. */
  readonly before: Promise<number>;
}

class RedisStore implements Store {
  #waiting = 0;
  readonly #link: Link;
  readonly #local = new MemoryStore();
  readonly #lastInLine = new Map<string, Promise<unknown>>();
  readonly #batches = new Map<string, Batch>();

  constructor(client: RedisClient) {
    this.#link = new Link(client, PROBE_KEY);
  }

  step<State, Finding>(
    pool: StatePool<State>,
    key: string,
    step: Step<State, Finding>,
  ): Eventually<readonly Finding[]> {
    const locally = () => this.#local.step(pool, key, step);
    if (!this.#accepts()) return locally();
    const name = keyOf(pool, key);
    return this.#inTurn(name, () => this.#swap(pool, name, step)).catch(locally);
  }

  add(pool: Pool, key: string, amount: number): Eventually<number> {
    const locally = () => this.#local.add(pool, key, amount);
    if (!this.#accepts()) return locally();
    const name = keyOf(pool, key);
    const batch = this.#batches.get(name) ?? this.#openBatch(pool, name);
    const upToThis = (batch.sum += amount);
    return batch.before.then((before) => before + upToThis, locally);
  }

  trouble(): 'store_down' | undefined {
    return this.#link.down ? 'store_down' : undefined;
  }

  #accepts(): boolean {
    if (this.#waiting > MAX_WAITING) this.#link.giveUp();
    return !this.#link.down;
  }

  /** Work on one key runs in order, so a process never races itself. */
  #inTurn<T>(name: string, work: () => Promise<T>): Promise<T> {
    this.#waiting++;
    const done = (this.#lastInLine.get(name) ?? Promise.resolve()).then(work, work);
    const leave = () => {
      this.#waiting--;
      if (this.#lastInLine.get(name) === done) this.#lastInLine.delete(name);
    };
    this.#lastInLine.set(name, done);
    done.then(leave, leave);
    return done;
  }

  #openBatch(pool: Pool, name: string): Batch {
    const batch: Batch = {
      sum: 0,
      before: this.#inTurn(name, async () => {
        this.#batches.delete(name);
        return Number(await this.#link.run(ADD, name, String(batch.sum), ttlOf(pool))) - batch.sum;
      }),
    };
    this.#batches.set(name, batch);
    return batch;
  }

  async #swap<State, Finding>(
    pool: StatePool<State>,
    name: string,
    step: Step<State, Finding>,
  ): Promise<readonly Finding[]> {
    let reply = await this.#link.run(READ, name, ttlOf(pool));
    for (let attempt = 0; attempt < MAX_SWAPS; attempt++) {
      const [token, text] = reply as unknown[];
      const before = decode(pool, String(text));
      const { state, findings } = step(before);
      if (state === before) return findings;
      reply = await this.#link.run(SWAP, name, String(token), encode(state), ttlOf(pool));
      if (!Array.isArray(reply)) return findings;
    }
    // Local state knows nothing of this key, so it could only give a wrong verdict.
    return [];
  }
}

const stores = new WeakMap<RedisClient, Store>();

/**
 * Shares tracker state between processes through the host's own client, on Redis or Valkey.
 * While the server is slow or away, state is kept in this process. One client always gives the same store.
 */
export function createRedisStore(client: RedisClient): Store {
  if (typeof (client as Partial<RedisClient> | undefined)?.eval !== 'function') {
    throw new TypeError('createRedisStore needs an ioredis, iovalkey or redis client, not a URL or a promise of one.');
  }
  const store = stores.get(client) ?? new RedisStore(client);
  stores.set(client, store);
  return store;
}
