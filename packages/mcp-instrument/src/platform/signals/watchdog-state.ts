/** The signals that end a process which has no listener for them, and that people and supervisors use for that. */
export const FATAL_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
export type FatalSignal = (typeof FATAL_SIGNALS)[number];

export const [STARTING, WATCHING, RELEASED] = [0, 1, 2];

/** The global symbol under which the watchdog finds the function that ends a blocked main thread. */
export const INTERRUPT = '@x/mcp-instrument/interrupt/1';

/** The memory that the main thread and the watchdog share. */
export interface WatchdogState {
  /** One cell: `STARTING`, `WATCHING` or `RELEASED`. */
  readonly phase: Int32Array;
  /** For each of `FATAL_SIGNALS`, 1 while the host has a listener of its own. */
  readonly hostListens: Int32Array;
  /** One cell: the `process.hrtime` at which the main thread was last known to take signals. */
  readonly responsiveAt: BigInt64Array;
}
