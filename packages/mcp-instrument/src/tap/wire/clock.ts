const MAX_PAUSE_MS = 0.5;
const MAX_TRIES = 3;

let passedAt: number | undefined;

/** When the message that is being read passed, on the `performance.now()` clock. */
export const now = (): number => passedAt ?? performance.now();

/**
 * The time of day at a reading of `now`, in whole milliseconds since 1970. A busy machine can pause a process between
 * reading one clock and the other, which would shift the result by that pause, so such a reading is taken again.
 */
export function timeOfDay(tick: number): number {
  for (let tries = 1; ; tries++) {
    const before = performance.now();
    const time = Date.now();
    if (performance.now() - before < MAX_PAUSE_MS || tries === MAX_TRIES) return time - Math.round(before - tick);
  }
}

/** For a source that reads messages a little after they have passed: does the work as of that earlier time. */
export function asOf(time: number, work: () => void): void {
  const outer = passedAt;
  passedAt = time;
  try {
    work();
  } finally {
    passedAt = outer;
  }
}
