import { asOf, guard } from '@x/mcp-instrument/internal';

const DELAY_MS = 100;
/** Nothing is forwarded while a batch is read. These two limits keep that pause to a few milliseconds. */
const MAX_STEPS = 512;
const MAX_BYTES = 256 * 1024;

/**
 * Puts off reading what has been forwarded. A reply then never waits for its request to be analysed, and a busy server's
 * messages are read in batches, which takes about a third less CPU time. Each is read as of the time when it passed.
 */
export class Backlog {
  #steps: { readonly at: number; readonly work: () => void }[] = [];
  #bytes = 0;
  readonly #timer = setTimeout(() => this.catchUp(), DELAY_MS).unref();

  /** `bytes` is how much `work` keeps in memory. Whatever it throws is only a warning. */
  add(work: () => void, bytes = 0, at = performance.now()): void {
    if (this.#steps.push({ at, work }) === 1) this.#timer.refresh();
    if ((this.#bytes += bytes) > MAX_BYTES || this.#steps.length >= MAX_STEPS) this.catchUp();
  }

  catchUp(): void {
    const steps = this.#steps;
    this.#steps = [];
    this.#bytes = 0;
    for (const { at, work } of steps) guard('Reading a message', () => asOf(at, work));
  }
}
