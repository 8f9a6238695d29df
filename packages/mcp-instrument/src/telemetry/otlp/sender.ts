import type { Destination } from './destination.js';

/** Told how each request ended. A failure is a few words of ours and a code. */
export type OnResult = (destination: Destination, failure: string | undefined, retrying?: boolean) => void;

/** Takes encoded requests to their collectors. Each runtime has its own. The optional methods are for one with a thread. */
export interface Sender {
  /** Calls `done` when the next request may follow. */
  send(destination: Destination, body: Uint8Array, done: () => void): void;
  /** Lets any `done` that is due be called now, without waiting for the event loop. */
  poll?(): void;
  /** Resolves when all that has been sent so far is answered. */
  answered(): Promise<void>;
  /**
   * Blocks until all is answered or `performance.now()` reaches the deadline.
   * From `warnAt` on, it reports the requests that have failed and are being tried again.
   */
  block?(deadline: number, warnAt?: number): void;
  /** Reports the open requests as late. They go on, and may yet succeed. */
  reportLate(): void;
  /** Drops the connections. */
  close?(): void;
}

export const LATE = 'not accepted within the shutdown budget';
