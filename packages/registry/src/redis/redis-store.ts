import { atExit, cancelAtExit, listenForExit } from '../platform/exit.js';
import type { Estimate, Eventually, Pool, StatePool, Step, Store } from '../store.js';
import { driverOf, type Driver, type RedisClient } from './driver.js';
import { Shards } from './shards.js';
import { States } from './states.js';
import { Totals } from './totals.js';

const CATCH_UP_EVERY_MS = 250;

class RedisStore implements Store {
  readonly #shards: Shards;
  readonly #states: States;
  readonly #totals: Totals;
  #timer: NodeJS.Timeout | undefined;

  constructor(driver: Driver) {
    this.#shards = new Shards(driver, this.#catchUp);
    this.#states = new States(this.#shards);
    this.#totals = new Totals(this.#shards);
    listenForExit();
  }

  step<State, Finding>(
    pool: StatePool<State>,
    key: string,
    step: Step<State, Finding>,
    owner?: string,
  ): Eventually<readonly Finding[]> {
    const findings = this.#states.step(pool as StatePool<unknown>, key, step as Step<unknown, unknown>, owner);
    this.#watch();
    return findings as Eventually<readonly Finding[]>;
  }

  add(pool: Pool, key: string, amount: number, owner?: string): Eventually<number | Estimate> {
    // Redis would refuse any other amount each time that it was sent again.
    if (!Number.isInteger(amount) || amount < 0) throw new TypeError('An amount must be a whole number, zero or more.');
    const total = this.#totals.add(pool, key, amount, owner);
    this.#watch();
    return total;
  }

  trouble(): 'store_down' | 'state_evicted' | undefined {
    if (this.#shards.anyDown || this.#states.overloaded || this.#totals.behind) return 'store_down';
    return this.#totals.lost ? 'state_evicted' : undefined;
  }

  /** Looks after unfinished work until there is none, without keeping the process alive. */
  #watch(): void {
    this.#timer ??= setInterval(this.#catchUp, CATCH_UP_EVERY_MS).unref();
    atExit(this.#leave);
  }

  readonly #catchUp = (): void => {
    this.#totals.catchUp();
    this.#states.catchUp();
    if (!this.#totals.idle || !this.#states.idle) return;
    clearInterval(this.#timer);
    this.#timer = undefined;
    cancelAtExit(this.#leave);
  };

  readonly #leave = (): void => {
    try {
      this.#totals.leave();
      this.#states.leave();
    } catch {
      // A rule that throws must not change how the process ends.
    }
  };
}

const stores = new WeakMap<RedisClient, Store>();

/**
 * Shares tracker state between processes through the host's own client, on Redis or Valkey. While the server is slow or
 * away, spend is held and added later, and no loop is reported. One client always gives the same store.
 */
export function createRedisStore(client: RedisClient): Store {
  const store = stores.get(client) ?? new RedisStore(driverOf(client));
  stores.set(client, store);
  return store;
}
