import { columns } from '@x/mcp-instrument/internal';

/** The middle value. */
export const median = (values: readonly number[]): number =>
  values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;

/** The median of each case. Every round runs all cases in a new order, so that a busy moment favours none. */
export async function medians<Case>(
  cases: readonly Case[],
  rounds: number,
  measure: (item: Case) => number | Promise<number>,
): Promise<number[]> {
  const runs = cases.map((item) => ({ item, samples: [] as number[], place: 0 }));
  for (let round = 0; round < rounds; round++) {
    for (const run of runs) run.place = Math.random();
    for (const { item, samples } of runs.toSorted((a, b) => a.place - b.place)) samples.push(await measure(item));
  }
  return runs.map(({ samples }) => median(samples));
}

/** The CPU time that this process has used, on all its threads. */
export function cpuMicros(): number {
  const { user, system } = process.cpuUsage();
  return user + system;
}

/** Prints rows as columns: the first aligned left, the others right. */
export function printTable(rows: readonly (readonly string[])[]): void {
  console.log(`${columns(rows, 'lr').join('\n')}\n`);
}
