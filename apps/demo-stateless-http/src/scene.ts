import type { SdkName } from './sdks.js';
import type { Sighting } from './telemetry.js';

export interface Scene {
  readonly title: string;
  readonly why: string;
  /** Prints a row for each request, and gives what was seen. */
  play(sdk: SdkName): Promise<Sighting[]>;
  /** The count of failures after each request, and the rows, from 1, where each other thing shows. */
  readonly expected: {
    failures: number[];
    loops?: number[];
    overBudget?: number[];
    drift?: number[];
    evictions?: number[];
  };
}

/** Whether a scene went as it says. */
export function wentAsTold({ expected }: Scene, seen: readonly Sighting[]): boolean {
  const rows = (shows: (sighting: Sighting) => unknown) =>
    seen.flatMap((sighting, n) => (shows(sighting) ? [n + 1] : []));
  const pairs = [
    [expected.failures, seen.map((sighting) => sighting.failuresSoFar)],
    [expected.loops, rows((sighting) => sighting.loopLength)],
    [expected.overBudget, rows((sighting) => sighting.overBudget)],
    [expected.drift, rows((sighting) => sighting.drift)],
    [expected.evictions, rows((sighting) => sighting.evictions.length)],
  ];
  return pairs.every(([wanted = [], got]) => wanted.join() === got?.join());
}
