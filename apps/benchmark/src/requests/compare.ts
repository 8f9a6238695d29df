import { fork } from 'node:child_process';
import { once } from 'node:events';
import { medians, printTable } from '../measure.js';
import type { CaseName } from './cases.js';
import type { ContenderName } from './contenders.js';
import type { Order, Round } from './worker.js';

/** The compiler needs some thousand operations, which take the slow cases longer. */
const WARM_UP_MS: Partial<Record<CaseName, number>> = { 'fresh server': 2500, 'stateless HTTP': 7000 };
const ROUND_MS = 40;
const ROUNDS = 25;

function startWorker(sdk: string, name: ContenderName, redisUrl = '') {
  const child = fork(new URL('worker.mjs', import.meta.url), [sdk, name, redisUrl], { env: {} });
  child.on('exit', (code) => {
    if (code) throw new Error(`The ${name} process failed.`);
  });
  const worker = {
    name,
    spans: 0,
    async run(order: Order) {
      child.send(order);
      const [{ micros, spans }] = (await once(child, 'message')) as [Round];
      worker.spans = spans;
      return micros;
    },
    stop: () => child.disconnect(),
  };
  return worker;
}

/** Prints the CPU that each contender adds to a bare server: against the floor, or for a listing against the request. */
export async function compare(
  sdk: string,
  names: readonly ContenderName[],
  cases: readonly CaseName[],
  redisUrl?: string,
): Promise<void> {
  const workers = (['bare', 'floor', ...names] as const).map((name) => startWorker(sdk, name, redisUrl));
  const rows = [[`SDK ${sdk}, added CPU µs`, 'bare, in all', 'floor', ...names]];
  for (const caseName of cases) {
    // In turns, because V8 shrinks the heap of a process that has been idle for some seconds.
    await medians(workers, (WARM_UP_MS[caseName] ?? 1000) / 100, (worker) => worker.run({ caseName, ms: 100 }));
    const [bare = NaN, withFloor = NaN, ...totals] = await medians(workers, ROUNDS, (worker) =>
      worker.run({ caseName, ms: ROUND_MS }),
    );
    const isListing = caseName.startsWith('list');
    const cells = workers.slice(2).map(({ name, spans }, at) => {
      const added = (totals[at] ?? NaN) - bare;
      const ratio = isListing ? `${((100 * added) / bare).toFixed(0)}%` : `${(added / (withFloor - bare)).toFixed(2)}×`;
      if (spans === 1 || name === 'no provider') return `${added.toFixed(1)} (${ratio})`;
      return spans === 0 ? 'no span' : `${added.toFixed(1)} (${ratio}, ${spans.toFixed(2)} spans)`;
    });
    rows.push([caseName, bare.toFixed(1), isListing ? '' : (withFloor - bare).toFixed(1), ...cells]);
  }
  for (const worker of workers) worker.stop();
  printTable(rows);
}
