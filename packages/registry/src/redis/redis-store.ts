import { MemoryStore } from '../memory-store.js';
import type { Eventually, Pool, StatePool, Step, Store } from '../store.js';
import { Batches } from './batches.js';
import { decode, encode, keyOf, PROBE_KEY, ttlOf } from './format.js';
import { Link, type RedisClient } from './link.js';
import { ADD, READ, SWAP } from './scripts.js';

const MAX_SWAPS = 16;

class RedisStore implements Store {
  readonly #link: Link;
  readonly #local = new MemoryStore();
  // Apart, so that a burst of steps cannot crowd out money.
  readonly #steps = new Batches<unknown, readonly unknown[]>();
  readonly #amounts = new Batches<number, number>();

  constructor(client: RedisClient) {
    this.#link = new Link(client, PROBE_KEY);
  }

  step<State, Finding>(
    pool: StatePool<State>,
    key: string,
    step: Step<State, Finding>,
  ): Eventually<readonly Finding[]> {
    const locally = () => this.#local.step(pool, key, step);
    if (this.#link.down) return locally();
    const name = keyOf(pool, key);
    const shared = this.#steps.join(name, step, (steps) => this.#swap(pool, name, steps as (typeof step)[]));
    return (shared as Promise<readonly Finding[]> | undefined)?.catch(locally) ?? locally();
  }

  add(pool: Pool, key: string, amount: number): Eventually<number> {
    const locally = () => this.#local.add(pool, key, amount);
    if (this.#link.down) return locally();
    const name = keyOf(pool, key);
    return this.#amounts.join(name, amount, (amounts) => this.#sum(pool, name, amounts))?.catch(locally) ?? locally();
  }

  trouble(): 'store_down' | undefined {
    return this.#link.down || this.#steps.overflowed || this.#amounts.overflowed ? 'store_down' : undefined;
  }

  /** Gives the running total after each amount. */
  async #sum(pool: Pool, name: string, amounts: readonly number[]): Promise<number[]> {
    const sum = amounts.reduce((a, b) => a + b);
    let total = Number(await this.#link.run(ADD, name, String(sum), ttlOf(pool))) - sum;
    return amounts.map((amount) => (total += amount));
  }

  /** Gives the findings of each step. */
  async #swap<State, Finding>(
    pool: StatePool<State>,
    name: string,
    steps: readonly Step<State, Finding>[],
  ): Promise<(readonly Finding[])[]> {
    let reply = await this.#link.run(READ, name, ttlOf(pool));
    for (let attempt = 0; attempt < MAX_SWAPS; attempt++) {
      const [token, text] = reply as unknown[];
      const before = decode(pool, String(text));
      let state = before;
      const findings = steps.map((step) => {
        const stepped = step(state);
        state = stepped.state;
        return stepped.findings;
      });
      if (state === before) return findings;
      reply = await this.#link.run(SWAP, name, String(token), encode(state), ttlOf(pool));
      if (!Array.isArray(reply)) return findings;
    }
    // Local state knows nothing of this key, so it could only give a wrong verdict.
    return steps.map(() => []);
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
