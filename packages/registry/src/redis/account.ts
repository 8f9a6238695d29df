import type { Estimate, Pool, Rise } from '../store.js';
import { receiptKey, wholeMs } from './format.js';
import { receiptId } from './receipt-id.js';
import { ADD } from './scripts.js';
import type { Command } from './shard.js';
import type { Place } from './shards.js';

/** A receipt outlives its total by this much, in case a client sends a deposit again just as the total expires. */
const RECEIPT_MARGIN_MS = 60_000;

/** Closer to its end than this, a total that Redis no longer has may simply have expired. */
const RESTORE_MARGIN_MS = 1000;

/** An amount whose caller waits for the total, or has had an estimate. */
type Part =
  | { readonly amount: number; readonly answer: (total: number | Estimate) => void }
  | { readonly amount: number; readonly stored: (rise: Rise | undefined) => void };

/** Amounts that are added by one command. Once it has been sent its sum is fixed, so that it can be sent again. */
export interface Deposit {
  readonly number: number;
  sum: number;
  parts: Part[];
  status: 'open' | 'in flight' | 'unanswered';
}

/** What this process knows of one total in Redis, and what it still has to add to it. */
export class Account {
  readonly place: Place;
  readonly #ttlMs: number;
  readonly #receipt: string;
  #deposits: Deposit[] = [];
  #count = 0;
  #lastTotal = 0;
  /** When the total expires. Where Redis does not say, it is the latest that this can be. */
  #expiresAt = 0;
  #expiryIsExact = false;
  /** The `performance.now()` reading at Redis's last reply. */
  #confirmedAt = 0;

  constructor(place: Place, pool: Pool) {
    this.place = place;
    this.#ttlMs = pool.ttlMs;
    this.#receipt = receiptId();
  }

  /** Those that Redis has not confirmed, the oldest first. */
  get deposits(): readonly Deposit[] {
    return this.#deposits;
  }

  /** Whether there is nothing to remember. */
  get blank(): boolean {
    return this.#lastTotal === 0 && this.#deposits.length === 0;
  }

  /** Takes an amount whose caller waits for Redis. */
  accept(amount: number): Promise<number | Estimate> {
    return new Promise((answer) => this.#openDeposit(amount).parts.push({ amount, answer }));
  }

  /** Takes an amount whose caller is answered at once. */
  hold(amount: number): Estimate {
    this.expire();
    const parts = amount === 0 ? [] : this.#openDeposit(amount).parts;
    return estimate(
      parts,
      amount,
      this.#deposits.reduce((total, { sum }) => total + sum, this.#lastTotal),
    );
  }

  /** `recoveredAt` is when the shard's last outage ended. */
  commandFor({ number, sum }: Deposit, recoveredAt = 0): Command {
    const { key, slot } = this.place;
    const leftMs = this.#expiresAt - Date.now();
    // A total that began during an outage has used up some of its time.
    const ttlMs = this.#lastTotal === 0 ? leftMs : this.#ttlMs;
    const oldest = this.#deposits[0]?.number ?? number;
    const args = [
      String(Math.min(sum, Number.MAX_SAFE_INTEGER)),
      wholeMs(ttlMs > 0 ? ttlMs : this.#ttlMs),
      wholeMs(this.#ttlMs + RECEIPT_MARGIN_MS),
      String(number),
      String(oldest),
    ];
    // A restart or a failover may have lost the total, and the budget would then alert a second time.
    if (this.#confirmedAt < recoveredAt && this.#expiryIsExact && leftMs > RESTORE_MARGIN_MS) {
      args.push(String(this.#lastTotal), wholeMs(leftMs));
    }
    return { slot, script: ADD, keys: [key, receiptKey(slot, this.#receipt)], args };
  }

  /** Takes Redis's reply to a deposit. */
  confirm(deposit: Deposit, total: number, leftMs: number): void {
    const now = Date.now();
    const before = total - deposit.sum;
    const beganSince = now >= this.#expiresAt || before < this.#lastTotal;
    this.#confirmedAt = performance.now();
    this.#expiryIsExact = leftMs >= 0 || before === 0 || (this.#expiryIsExact && this.#lastTotal > 0 && !beganSince);
    if (leftMs >= 0) this.#expiresAt = now + leftMs;
    else if (total > 0 && beganSince) this.#expiresAt = now + this.#ttlMs;
    this.#settle(deposit, total);
  }

  /** Takes the lack of a reply to a deposit. Its callers, and those who wait to be sent after it, get estimates. */
  defer(failed: Deposit): void {
    failed.status = 'unanswered';
    let total = this.#lastTotal;
    for (const deposit of this.#deposits) {
      if (deposit.status === 'in flight') {
        total += deposit.sum;
        continue;
      }
      const { parts } = deposit;
      deposit.parts = [];
      for (const part of parts) {
        total += part.amount;
        if ('answer' in part) part.answer(estimate(deposit.parts, part.amount, total));
        else deposit.parts.push(part);
      }
    }
    this.#deposits = this.#deposits.filter(({ sum, status }) => sum !== 0 || status === 'in flight');
  }

  /** Starts afresh if the total has expired. What was held for it must not be added to the next one. */
  expire(): void {
    if (Date.now() < this.#expiresAt) return;
    this.abandon();
    this.#lastTotal = 0;
  }

  /** Settles what is held by this process's own view, without storing it. Tells whether there was anything. */
  abandon(): boolean {
    const held = this.#deposits.filter(
      ({ status, parts }) => status !== 'in flight' && parts.every((part) => 'stored' in part),
    );
    for (const deposit of held) this.#settle(deposit, this.#lastTotal + deposit.sum);
    return held.length > 0;
  }

  #openDeposit(amount: number): Deposit {
    this.expire();
    if (amount !== 0 && Date.now() >= this.#expiresAt) this.#expiresAt = Date.now() + this.#ttlMs;
    let deposit = this.#deposits.at(-1);
    if (deposit?.status !== 'open') {
      this.#deposits.push((deposit = { number: ++this.#count, sum: 0, parts: [], status: 'open' }));
    }
    deposit.sum += amount;
    return deposit;
  }

  #settle(deposit: Deposit, total: number): void {
    this.#deposits = this.#deposits.filter((other) => other !== deposit);
    this.#lastTotal = total;
    let after = total - deposit.sum;
    for (const part of deposit.parts) {
      after += part.amount;
      if ('answer' in part) part.answer(after);
      else part.stored({ before: after - part.amount, after });
    }
  }
}

/** Adds a held amount to a deposit's parts. It absorbs a held part before it, so a long outage takes no more room. */
function estimate(parts: Part[], amount: number, atLeast: number): Estimate {
  if (amount === 0) return { atLeast, stored: Promise.resolve(undefined) };
  const last = parts.at(-1);
  let absorbed = 0;
  if (last && 'stored' in last) {
    parts.pop();
    absorbed = last.amount;
    last.stored(undefined);
  }
  return { atLeast, stored: new Promise((stored) => parts.push({ amount: absorbed + amount, stored })) };
}
