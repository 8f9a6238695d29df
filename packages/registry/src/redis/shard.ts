import { ServerClock } from './clock.js';
import type { Driver } from './driver.js';
import { probeKey } from './format.js';
import { PROBE, TIME } from './scripts.js';

/** A script with its keys, which are all in `slot`, and its arguments. */
export interface Command {
  readonly slot: number;
  readonly script: string;
  readonly keys: string[];
  readonly args: string[];
}

interface Pending {
  readonly tick: number;
  readonly slot: number;
  readonly resolve: (reply?: unknown[]) => void;
}

// The wait is counted in ticks, not by the clock, so that a stalled event loop is not blamed on the server.
const TICK_MS = 100;
const PATIENCE_TICKS = 5;
const PROBE_EVERY_MS = 500;
const MAX_RECONNECT_MS = 4000;

/** One server, or one node of a cluster. After an error or a slow answer it is down, until a probe succeeds. */
export class Shard {
  readonly clock = new ServerClock();
  #down = false;
  #recoveredAt: number | undefined;
  /** When the current outage began, and whether it has cost the connection. */
  #outage = { since: 0, disconnected: false };
  #othersBackAt = 0;
  #ticks = 0;
  #posted = 0;
  #watchdog: NodeJS.Timeout | undefined;
  readonly #pending = new Set<Pending>();
  readonly #driver: Driver;
  readonly #onRecovery: () => void;

  constructor(driver: Driver, onRecovery: () => void, recoveredAt: number | undefined) {
    this.#driver = driver;
    this.#onRecovery = onRecovery;
    this.#recoveredAt = recoveredAt;
  }

  get down(): boolean {
    return this.#down;
  }

  /** The `performance.now()` reading at the end of its last outage. */
  get recoveredAt(): number | undefined {
    return this.#recoveredAt;
  }

  /** For how much longer other processes may still be waiting to reconnect after the last outage. */
  get othersBackInMs(): number {
    return Math.max(0, this.#othersBackAt - performance.now());
  }

  /** Gives a command's reply, or nothing if the shard is or goes down. The command may have run even then. */
  run(command: Command): Promise<unknown[] | undefined> {
    if (this.#down) return Promise.resolve(undefined);
    return new Promise((resolve) => {
      const pending = { tick: this.#ticks, slot: command.slot, resolve };
      this.#pending.add(pending);
      this.#watchdog ??= setInterval(() => this.#tick(), TICK_MS).unref();
      // Some clients fail what was on its way when a connection drops, and every script is safe to send again.
      const again = () => (this.#pending.has(pending) ? this.#send(command) : undefined);
      const answered = this.#send(command).then((reply) => reply ?? again());
      void answered.then((reply) => {
        if (!this.#pending.has(pending)) return;
        if (reply) this.#pending.delete(pending);
        else this.#goDown(command.slot);
        resolve(reply);
      });
    });
  }

  /** Sends a command even while the shard is down, unless `limit` such are unanswered. Tells whether it ran. */
  async post(command: Command, limit = Infinity): Promise<boolean> {
    if (this.#posted >= limit) return false;
    this.#posted++;
    const reply = await this.#send(command);
    this.#posted--;
    return reply !== undefined;
  }

  refreshClock(slot: number): Promise<void> | undefined {
    return this.clock.refresh(() => this.run({ slot, script: TIME, keys: [probeKey(slot)], args: [] }));
  }

  #send({ script, keys, args }: Command): Promise<unknown[] | undefined> {
    return this.#driver.eval(script, keys, args).then(
      (reply) => (Array.isArray(reply) ? (reply as unknown[]) : undefined),
      () => undefined,
    );
  }

  #goDown(slot: number): void {
    this.#down = true;
    this.#outage = { since: performance.now(), disconnected: this.#driver.isDisconnected(slot) };
    for (const { resolve } of this.#pending) resolve();
    this.#pending.clear();
    this.#probeLater(slot);
  }

  #tick(): void {
    this.#ticks++;
    const [oldest] = this.#pending;
    if (!oldest) {
      clearInterval(this.#watchdog);
      this.#watchdog = undefined;
    } else if (this.#ticks - oldest.tick > PATIENCE_TICKS) {
      this.#goDown(oldest.slot);
    }
  }

  #probeLater(slot: number): void {
    setTimeout(() => void this.#probe(slot), PROBE_EVERY_MS).unref();
  }

  async #probe(slot: number): Promise<void> {
    const sentAt = performance.now();
    this.#outage.disconnected ||= this.#driver.isDisconnected(slot);
    const reply = await this.#send({ slot, script: PROBE, keys: [probeKey(slot)], args: [] });
    if (!reply || performance.now() - sentAt >= TICK_MS * PATIENCE_TICKS) {
      this.#probeLater(slot);
      return;
    }
    this.#down = false;
    this.#recoveredAt = sentAt;
    // Clients back off, so that one may be away for as long again as the outage lasted.
    const lastedMs = sentAt - this.#outage.since + TICK_MS * PATIENCE_TICKS;
    if (this.#outage.disconnected) this.#othersBackAt = sentAt + Math.min(lastedMs, MAX_RECONNECT_MS);
    this.#onRecovery();
  }
}
