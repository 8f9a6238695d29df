// One contender on one SDK, in a process of its own. It runs one round for each order, and reports.
import { setImmediate as tick } from 'node:timers/promises';
import { cpuMicros } from '../measure.js';
import { CASES, type CaseName, type Operation } from './cases.js';
import { CONTENDERS, type ContenderName } from './contenders.js';
import { SDKS } from './sdks.js';

/** What to repeat. A round goes on until it has reached both its time and its number of operations. */
export interface Order {
  readonly caseName: CaseName;
  readonly ms: number;
  readonly times?: number;
}

/** How many operations there were, and the CPU time and spans of each. */
export interface Round {
  readonly count: number;
  readonly micros: number;
  readonly spans: number;
}

const [sdk, name, redisUrl] = process.argv.slice(2) as [keyof typeof SDKS, ContenderName, string?];
const contender = CONTENDERS[name](redisUrl);
const operations = new Map<CaseName, Operation>();
const drain = async () => (await contender.drain?.()) ?? 0;

async function round({ caseName, ms, times = 4 }: Order): Promise<Round> {
  const operation = operations.get(caseName) ?? (await CASES[caseName](SDKS[sdk], contender));
  operations.set(caseName, operation);
  const spansBefore = await drain();
  const start = cpuMicros();
  let count = 0;
  for (const end = performance.now() + ms; count < times || performance.now() < end;) {
    await operation();
    // A real server returns to its event loop, where exports and store replies are handled.
    if (++count % 100 === 0) await tick();
  }
  const spans = (await drain()) - spansBefore;
  return { count, micros: (cpuMicros() - start) / count, spans: spans / count };
}

process.on('message', (order: Order) => void round(order).then((result) => process.send?.(result)));
process.on('disconnect', () => process.exit());
