import { FairMap } from '../fair-map.js';
import { LOSS_MATTERS_MS } from '../memory-store.js';
import type { Estimate, Eventually, Pool } from '../store.js';
import { Account, type Deposit } from './account.js';
import type { Shards } from './shards.js';

const MAX_WAITING_AMOUNTS = 10_000;
/** A deposit does not wait for the answer to the one before, so a process that dies has little unsent. */
const MAX_IN_FLIGHT_PER_KEY = 16;
/** Held deposits go out this many at a time, so as not to swamp a server that has just come back. */
const MAX_CATCHING_UP = 500;

/** Adds amounts to the totals in Redis exactly once, and holds them while their shard is down. */
export class Totals {
  #waiting = 0;
  #inFlight = 0;
  #lostAt = -Infinity;
  readonly #pools = new Map<string, FairMap<Account>>();
  /** Accounts with deposits that are not confirmed, each with its pool's accounts. */
  readonly #owing = new Map<Account, FairMap<Account>>();
  /** Those among them that wait for `catchUp`. */
  readonly #behind = new Set<Account>();
  readonly #shards: Shards;

  constructor(shards: Shards) {
    this.#shards = shards;
  }

  get idle(): boolean {
    return this.#owing.size === 0;
  }

  get behind(): boolean {
    return this.#behind.size > 0;
  }

  /** Whether held amounts were dropped lately. */
  get lost(): boolean {
    return Date.now() - this.#lostAt < LOSS_MATTERS_MS;
  }

  add(pool: Pool, key: string, amount: number, owner: string | undefined): Eventually<number | Estimate> {
    let accounts = this.#pools.get(pool.name);
    if (!accounts) this.#pools.set(pool.name, (accounts = new FairMap()));
    const place = this.#shards.locate(pool, key);
    const known = accounts.get(place.key);
    const account = known ?? new Account(place, pool);
    const mustHold = this.#shards.of(place.slot).down || this.#waiting >= MAX_WAITING_AMOUNTS;
    const answer = mustHold ? account.hold(amount) : this.#submit(account, amount);
    if (account.deposits.length === 0) return answer;

    this.#owing.set(account, accounts);
    if (mustHold) this.#behind.add(account);
    if (!known) {
      accounts.set(place.key, account, owner);
      for (const dropped of accounts.trim(pool.maxKeys, (other) => !this.#owing.has(other))) this.#abandon(dropped);
    }
    return answer;
  }

  /** Sends held deposits to the shards that are up. */
  catchUp(): void {
    for (const account of this.#behind) {
      account.expire();
      this.#tidy(account);
      if (this.#inFlight < MAX_CATCHING_UP && !this.#shards.of(account.place.slot).down) this.#send(account);
    }
  }

  /** Sends all that is not on its way, for a process that will read no reply. */
  leave(): void {
    for (const account of this.#owing.keys()) {
      for (const deposit of account.deposits) {
        if (deposit.status === 'in flight' || deposit.sum === 0) continue;
        deposit.status = 'in flight';
        const shard = this.#shards.of(account.place.slot);
        void shard.post(account.commandFor(deposit, shard.recoveredAt));
      }
    }
  }

  #submit(account: Account, amount: number): Promise<number | Estimate> {
    this.#waiting++;
    queueMicrotask(() => this.#send(account));
    return account.accept(amount).finally(() => this.#waiting--);
  }

  #send(account: Account): void {
    this.#behind.delete(account);
    for (const deposit of account.deposits.slice(0, MAX_IN_FLIGHT_PER_KEY)) {
      if (deposit.status !== 'in flight') void this.#deposit(account, deposit);
    }
  }

  async #deposit(account: Account, deposit: Deposit): Promise<void> {
    deposit.status = 'in flight';
    this.#inFlight++;
    const shard = this.#shards.of(account.place.slot);
    const reply = await shard.run(account.commandFor(deposit, shard.recoveredAt));
    this.#inFlight--;
    if (reply) {
      account.confirm(deposit, Number(String(reply[0])), Number(reply[1]));
      this.#send(account);
    } else {
      account.defer(deposit);
      this.#behind.add(account);
      if (this.#owing.get(account)?.peek(account.place.key) !== account) this.#abandon(account);
    }
    this.#tidy(account);
    if (reply && this.#inFlight === 0 && !this.#shards.anyDown) this.catchUp();
  }

  #abandon(account: Account): void {
    if (account.abandon()) this.#lostAt = Date.now();
    this.#tidy(account);
  }

  #tidy(account: Account): void {
    if (account.deposits.length > 0) return;
    const accounts = this.#owing.get(account);
    if (account.blank && accounts?.peek(account.place.key) === account) accounts.delete(account.place.key);
    this.#owing.delete(account);
    this.#behind.delete(account);
  }
}
