import { setTimeout as sleep } from 'node:timers/promises';
import { medians } from '../measure.js';
import type { Running } from './contenders.js';

/** Longer than the command puts off reading a message or writing its journal. */
const SETTLE_MS = 400;

export interface Workload {
  readonly shape: string;
  readonly warmUp: number;
  readonly rounds: number;
  /** In each round, one after the other. */
  readonly calls: number;
}

/** What one call costs through each contender: the contender's own CPU time, and the time that the client waits. */
export async function costsOf(running: readonly Running[], { shape, warmUp, rounds, calls }: Workload) {
  async function microsPerCall(each: Running, count: number): Promise<number> {
    const start = performance.now();
    for (let call = 0; call < count; call++) await each.call(shape);
    return ((performance.now() - start) * 1000) / count;
  }
  const cpuSoFar = () => sleep(SETTLE_MS).then(() => Promise.all(running.map((each) => each.cpuMicros())));

  for (const each of running) await microsPerCall(each, warmUp);
  // CPU time is a total, since a median of rounds would miss exports, garbage collection and work done between turns.
  const before = await cpuSoFar();
  const latencyMicros = await medians(running, rounds, (each) => microsPerCall(each, calls));
  const after = await cpuSoFar();
  return { latencyMicros, cpuMicros: after.map((total, at) => (total - (before[at] ?? NaN)) / (rounds * calls)) };
}
