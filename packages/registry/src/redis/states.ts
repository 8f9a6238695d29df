import type { Eventually, StatePool, Step } from '../store.js';
import { decode, encode, receiptKey, wholeMs } from './format.js';
import { gapCommand, Gaps, type Target } from './gaps.js';
import { receiptId } from './receipt-id.js';
import { NO_VALUE, READ, SWAP } from './scripts.js';
import type { Command, Shard } from './shard.js';
import type { Shards } from './shards.js';

const MAX_SWAPS = 16;
const MAX_BUSY_KEYS = 1000;
const MAX_WAITING_STEPS = 10_000;

interface Waiting {
  readonly step: Step<unknown, unknown>;
  readonly resolve: (findings: readonly unknown[]) => void;
  readonly reject: (error: unknown) => void;
}

/** A key's steps go out one batch at a time, so that a process never races itself. */
interface Queue {
  readonly target: Target;
  /** `gap` stands where steps were missed. */
  batch: (Waiting | 'gap')[];
  next: (Waiting | 'gap')[];
  /** The token and value that the batch last read. */
  read: readonly unknown[];
  /** The batch's write, while it is unanswered. */
  swap: Command | undefined;
}

const NOTHING_READ = [NO_VALUE, ''];

/** Runs steps on the states in Redis by compare-and-swap. */
export class States {
  #waiting = 0;
  #overloaded = false;
  readonly #queues = new Map<string, Queue>();
  readonly #gaps: Gaps;
  readonly #shards: Shards;

  constructor(shards: Shards) {
    this.#shards = shards;
    this.#gaps = new Gaps(shards);
  }

  get idle(): boolean {
    return this.#queues.size === 0 && this.#gaps.size === 0;
  }

  /** Whether a step was turned away since the last time that none was waiting. */
  get overloaded(): boolean {
    return this.#overloaded;
  }

  step(
    pool: StatePool<unknown>,
    key: string,
    step: Step<unknown, unknown>,
    owner: string | undefined,
  ): Eventually<readonly unknown[]> {
    const target = { ...this.#shards.locate(pool, key), pool, owner };
    const full =
      this.#waiting >= MAX_WAITING_STEPS || (this.#queues.size >= MAX_BUSY_KEYS && !this.#queues.has(target.key));
    this.#overloaded ||= full;
    if (full || this.#shards.of(target.slot).down) {
      this.#noteGap(target);
      return [];
    }
    this.#waiting++;
    return new Promise((resolve, reject) => this.#queueOf(target).next.push({ step, resolve, reject }));
  }

  /** Applies remembered gaps on the shards that are up, and leaves half the room to new steps. */
  catchUp(): void {
    for (const target of this.#gaps.targets()) {
      if (this.#queues.size >= MAX_BUSY_KEYS / 2) return;
      if (!this.#shards.of(target.slot).down) this.#queueOf(target);
    }
  }

  /** Sends what is waiting, for a process that will read no reply. A write that guesses wrong marks a gap instead. */
  leave(): void {
    for (const queue of this.#queues.values()) {
      const { target, swap, batch, next } = queue;
      const shard = this.#shards.of(target.slot);
      const onConflict = target.pool.afterGap ? ['gap'] : [];
      const last = swap && next.length === 0 ? swap : attempt(target, shard, queue.read, [...batch, ...next]).swap;
      if (last) void shard.post({ ...last, args: [...last.args, ...onConflict] });
      else if (target.pool.afterGap) void shard.post(gapCommand(target));
    }
    this.#queues.clear();
  }

  #queueOf(target: Target): Queue {
    let queue = this.#queues.get(target.key);
    if (queue) return queue;
    queue = {
      target,
      batch: [],
      next: this.#gaps.take(target.key) ? ['gap'] : [],
      read: NOTHING_READ,
      swap: undefined,
    };
    this.#queues.set(target.key, queue);
    void Promise.resolve(queue).then((started) => this.#work(started));
    return queue;
  }

  #noteGap(target: Target): void {
    if (!target.pool.afterGap) return;
    const queue = this.#queues.get(target.key);
    if (!queue) this.#gaps.note(target);
    else if (queue.next.at(-1) !== 'gap') queue.next.push('gap');
  }

  async #work(queue: Queue): Promise<void> {
    let missed = false;
    while (queue.next.length > 0) {
      const batch: Queue['batch'] = missed ? ['gap', ...queue.next] : queue.next;
      Object.assign(queue, { batch, next: [], read: NOTHING_READ, swap: undefined });
      const waiting = batch.filter((item) => item !== 'gap');
      try {
        const findings = await this.#runBatch(queue);
        missed = !findings;
        waiting.forEach(({ resolve }, n) => resolve(findings?.[n] ?? []));
      } catch (error) {
        // A rule threw. If that was `afterGap`, noting a gap would only run it again.
        missed = waiting.length > 0;
        for (const { reject } of waiting) reject(error);
      }
      this.#waiting -= waiting.length;
    }
    this.#queues.delete(queue.target.key);
    if (missed) this.#noteGap(queue.target);
    if (this.#waiting === 0) this.#overloaded = false;
  }

  /** Gives up steps that have waited so long that other processes' later steps may have overtaken them. */
  #missNext(queue: Queue): void {
    for (const item of queue.next.splice(0)) {
      this.#noteGap(queue.target);
      if (item === 'gap') continue;
      item.resolve([]);
      this.#waiting--;
    }
  }

  /** Gives the findings of each step, or nothing if the batch was missed. */
  async #runBatch(queue: Queue): Promise<(readonly unknown[])[] | undefined> {
    const { target } = queue;
    const { slot, key, pool } = target;
    const shard = this.#shards.of(slot);
    const clockRead = shard.refreshClock(slot);
    let reply = await shard.run({ slot, script: READ, keys: [key], args: [wholeMs(pool.ttlMs)] });
    if (clockRead) await clockRead;
    for (let tries = 0; reply && tries < MAX_SWAPS; tries++) {
      const { findings, swap } = attempt(target, shard, reply, queue.batch);
      if (!swap) return findings;
      Object.assign(queue, { read: reply, swap });
      // A process that has yet to reconnect may have missed a step. Its mark will make this write conflict.
      const waitMs = pool.afterGap && findings.some((found) => found.length > 0) ? shard.othersBackInMs : 0;
      if (waitMs > 0) await new Promise((resolve) => setTimeout(resolve, waitMs).unref());
      reply = await shard.run(swap);
      if (waitMs > 0) this.#missNext(queue);
      if (reply?.length === 0) return findings;
      if (waitMs > 0) break;
    }
    return undefined;
  }
}

/** Runs a batch on a value that was read. Gives each step's findings, and the write to make if the state changed. */
function attempt({ pool, key, slot }: Target, shard: Shard, [token, text]: readonly unknown[], batch: Queue['batch']) {
  const stored = decode(pool, String(text));
  const clock = shard.clock.current;
  const afterGap = (state: unknown) => (state !== undefined && pool.afterGap ? pool.afterGap(state) : state);
  // Other processes missed steps in the same outage, and may not have marked their gaps yet, or ever.
  const predatesOutage = shard.recoveredAt !== undefined && (stored?.at ?? 0) < shard.clock.timeAt(shard.recoveredAt);
  const doubted = stored !== undefined && pool.afterGap !== undefined && (stored.gap || predatesOutage);
  let state = doubted ? afterGap(stored.state) : stored?.state;

  const findings: (readonly unknown[])[] = [];
  for (const item of batch) {
    const stepped = item === 'gap' ? undefined : item.step(state, clock);
    state = stepped ? stepped.state : afterGap(state);
    if (stepped) findings.push(stepped.findings);
  }
  if (state === stored?.state && !doubted) return { findings, swap: undefined };
  const args = [wholeMs(pool.ttlMs), String(token), encode(pool, state, shard.clock.timeAt(performance.now()))];
  return { findings, swap: { slot, script: SWAP, keys: [key, receiptKey(slot, receiptId())], args } };
}
