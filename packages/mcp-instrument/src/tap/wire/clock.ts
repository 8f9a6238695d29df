let passedAt: number | undefined;

/** When the message that is being read passed, on the `performance.now()` clock. */
export const now = (): number => passedAt ?? performance.now();

/** When that message passed, in whole milliseconds since 1970. */
export const timeOfDay = (): number =>
  Date.now() - (passedAt === undefined ? 0 : Math.round(performance.now() - passedAt));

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
