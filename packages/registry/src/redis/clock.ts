import type { StoreClock } from '../store.js';

const FIRST_READINGS = 2;
const READ_EVERY_MS = 10_000;
/** How fast two clocks are taken to drift apart. */
const DRIFT = 1e-4;

/**
 * Follows a server's clock. A reading was taken between a question and its answer, which puts bounds on the offset
 * from this process's clock, and further readings narrow them.
 */
export class ServerClock {
  #current: StoreClock = { id: Math.floor(Math.random() * 2 ** 32), offsetMs: performance.timeOrigin, errorMs: 0 };
  #low = -Infinity;
  #high = Infinity;
  #readAt: number | undefined;
  #reading: Promise<void> | undefined;

  get current(): StoreClock {
    return this.#current;
  }

  /** The server's time at a `performance.now()` reading. */
  timeAt(moment: number): number {
    return moment + this.#current.offsetMs;
  }

  /** Takes a reading if one is due. `ask` gives the server's time, or an empty array, or nothing if it is away. */
  refresh(ask: () => Promise<unknown[] | undefined>): Promise<void> | undefined {
    // The time of day is used because it also moves on while a machine sleeps.
    if (this.#readAt !== undefined && Math.abs(Date.now() - this.#readAt) < READ_EVERY_MS) return undefined;
    return (this.#reading ??= this.#read(ask).finally(() => (this.#reading = undefined)));
  }

  async #read(ask: () => Promise<unknown[] | undefined>): Promise<void> {
    const drift = this.#readAt === undefined ? 0 : Math.abs(Date.now() - this.#readAt) * DRIFT;
    this.#low -= drift;
    this.#high += drift;
    // The first question may have waited for the client to connect.
    for (let left = this.#readAt === undefined ? FIRST_READINGS : 1; left > 0; left--) {
      const askedAt = performance.now();
      const reply = await ask();
      if (!reply) return;
      const time = Number(reply[0]);
      if (time > 0) this.#narrow(time - 1 - performance.now(), time + 1 - askedAt);
    }
    this.#readAt = Date.now();
  }

  #narrow(low: number, high: number): void {
    const jumped = low > this.#high || high < this.#low;
    this.#low = jumped ? low : Math.max(low, this.#low);
    this.#high = jumped ? high : Math.min(high, this.#high);
    const { id } = this.#current;
    const own = performance.timeOrigin;
    this.#current =
      own >= this.#low && own <= this.#high
        ? { id, offsetMs: own, errorMs: 0 }
        : { id, offsetMs: (this.#low + this.#high) / 2, errorMs: (this.#high - this.#low) / 2 };
  }
}
