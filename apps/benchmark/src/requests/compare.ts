import { medians, printTable } from '../measure.js';
import type { CaseName } from './cases.js';
import type { ContenderName } from './contenders.js';
import { startWorker, type Worker } from './start-worker.js';

const ROUND_MS = 30;
const ROUNDS = 25;
/** No two processes compile the same code alike, so the three that make our ratio each run several times over. */
const COPIES = 3;
/** After so many operations the compiler has nearly finished. A slow case gets fewer, as its turns run out. */
const WARM_UP = { operations: 20_000, turnMs: 200, turns: 15 };

/** In turns, because V8 shrinks the heap of a process that has been idle for some seconds. */
async function warmUp(workers: readonly Worker[], caseName: CaseName): Promise<void> {
  const left = new Map(workers.map((worker) => [worker, WARM_UP.operations]));
  for (let turn = 0; turn < WARM_UP.turns; turn++) {
    for (const [worker, operations] of left) {
      const { count } = await worker.run({ caseName, ms: operations > 0 ? WARM_UP.turnMs : 0 });
      left.set(worker, operations - count);
    }
  }
}

/** Prints the CPU that each contender adds to a bare server: against the floor, or for a listing against the request. */
export async function compare(
  sdk: string,
  names: readonly [ours: ContenderName, ...others: ContenderName[]],
  cases: readonly CaseName[],
  redisUrl?: string,
): Promise<void> {
  const [ours, ...others] = names;
  const copies = Array.from({ length: COPIES }, () => ['bare', 'floor', ours] as const).flat();
  const workers = [...copies, ...others].map((name) => startWorker(sdk, name, redisUrl));
  const rows = [[`SDK ${sdk}, added CPU µs`, 'bare, in all', 'floor', ...names]];
  for (const caseName of cases) {
    await warmUp(workers, caseName);
    const spansOf = new Map<ContenderName, number>();
    const times = await medians(workers, ROUNDS, async (worker) => {
      const { micros, spans } = await worker.run({ caseName, ms: ROUND_MS });
      spansOf.set(worker.name, spans);
      return micros;
    });
    const timeOf = (name: ContenderName) => {
      const own = times.filter((_, at) => workers[at]?.name === name);
      return own.reduce((sum, time) => sum + time) / own.length;
    };
    const bare = timeOf('bare');
    const floor = timeOf('floor') - bare;
    const isListing = caseName.startsWith('list');
    const cells = names.map((name) => {
      const added = timeOf(name) - bare;
      const spans = spansOf.get(name) ?? 0;
      const ratio = isListing ? `${((100 * added) / bare).toFixed(0)}%` : `${(added / floor).toFixed(2)}×`;
      if (spans === 1 || name === 'no provider') return `${added.toFixed(1)} (${ratio})`;
      return spans === 0 ? 'no span' : `${added.toFixed(1)} (${ratio}, ${spans.toFixed(2)} spans)`;
    });
    rows.push([caseName, bare.toFixed(1), isListing ? '' : floor.toFixed(1), ...cells]);
  }
  await Promise.all(workers.map((worker) => worker.stop()));
  printTable(rows);
}
