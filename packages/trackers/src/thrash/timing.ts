import type { StoreClock } from '@x/registry';

/**
 * When a call ran, in milliseconds since 1970. With a shared store those are the store's times, and the rest says how
 * the process that saw the call measured them.
 */
export type Timing = readonly [start: number, end: number, errorMs?: number, shiftMs?: number, clockId?: number];

/** Puts a call's times, which are `performance.now()` readings plus `epochOffset`, on the store's clock. */
export function timingOf(
  start: number,
  end: number,
  epochOffset: number | undefined,
  clock: StoreClock | undefined,
): Timing {
  const shiftMs = clock ? clock.offsetMs - (epochOffset ?? performance.timeOrigin) : 0;
  return clock && shiftMs !== 0 ? [start + shiftMs, end + shiftMs, clock.errorMs, shiftMs, clock.id] : [start, end];
}

/** Times since 1970 lose about this much when they are shifted. */
const ROUNDING_MS = 0.001;

/** Whether two calls are known to have been running at the same moment. */
export function overlap(a: Timing, b: Timing): boolean {
  if (a.length === 2 && b.length === 2) return a[0] < b[1] && b[0] < a[1];
  const [startA, endA, errorA = 0, shiftA = 0, clockA] = a;
  const [startB, endB, errorB = 0, shiftB = 0, clockB] = b;
  // One process's own times are exact, even if it has measured the store's clock again between the two calls.
  const oneProcess = clockA !== undefined && clockA === clockB;
  const skew = oneProcess ? shiftA - shiftB : 0;
  const doubt = oneProcess ? ROUNDING_MS : errorA + errorB;
  return startA - skew + doubt < endB && startB + skew + doubt < endA;
}
