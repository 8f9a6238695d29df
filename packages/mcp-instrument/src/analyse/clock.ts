import type { WireRequest } from '../tap/wire/exchange.js';

let offset = performance.timeOrigin;

/**
 * What to add to a `performance.now()` reading to get the time of day. Trackers need both: fractions of a millisecond
 * to tell a retry from fan-out, and a clock that other processes share. The offset moves when a machine sleeps.
 */
export function epochOffset({ startedAt, startTick }: WireRequest): number {
  const measured = startedAt - startTick;
  if (Math.abs(measured - offset) > 100) offset = measured;
  return offset;
}
