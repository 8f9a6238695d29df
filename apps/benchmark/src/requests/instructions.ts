// Counts the machine instructions of a request with Valgrind. Unlike a time, a count is the same on a busy machine.
import { execFile, spawnSync } from 'node:child_process';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { printTable } from '../measure.js';
import type { CaseName } from './cases.js';
import type { ContenderName } from './contenders.js';
import { startWorker, warmUpOf } from './start-worker.js';

const CASES = ['success', '1 MB result', 'isError', 'thrown', 'fresh server'] as const;
const WINDOWS = 3;
/** With so much room for new objects, at least one window sees no garbage collection. */
const NODE_FLAGS = ['--single-threaded', '--min-semi-space-size=256', '--max-semi-space-size=256', '--hash-seed=1'];

/** The instructions for one operation, in the cheapest of a few windows. */
async function count(sdk: string, name: ContenderName, caseName: CaseName): Promise<number> {
  const folder = await mkdtemp(join(tmpdir(), 'callgrind-'));
  const file = join(folder, 'counts');
  const worker = startWorker(sdk, name, '', {
    env: { PATH: process.env.PATH, TMPDIR: tmpdir() },
    execPath: 'valgrind',
    execArgv: [
      '-q',
      '--tool=callgrind',
      '--instr-atstart=no',
      `--callgrind-out-file=${file}`,
      process.execPath,
      ...NODE_FLAGS,
    ],
  });
  const tell = (...command: string[]) => promisify(execFile)('vgdb', [`--pid=${String(worker.pid)}`, ...command]);
  const times = caseName === 'fresh server' ? 400 : 1500;
  for (let done = 0; done < warmUpOf(caseName); done += times) await worker.run({ caseName, ms: 0, times });
  await tell('instrumentation', 'on');
  const counts = [];
  for (let window = 1; window <= WINDOWS; window++) {
    const { spans } = await worker.run({ caseName, ms: 0, times });
    if (spans !== (name === 'bare' ? 0 : 1)) throw new Error(`${name} exported ${spans} spans for each request.`);
    await tell('dump');
    counts.push(Number(/^totals: (\d+)/m.exec(await readFile(`${file}.${window}`, 'latin1'))?.[1]) / times);
  }
  await worker.stop();
  await rm(folder, { recursive: true });
  return Math.min(...counts);
}

/** Prints the instructions that the floor and we add to a bare server. */
export async function benchInstructions(): Promise<void> {
  if (spawnSync('valgrind', ['--version']).error) {
    console.log('Instructions are not counted, because valgrind is not on the PATH.\n');
    return;
  }
  const thousands = (instructions: number) => (instructions / 1000).toFixed(1);
  for (const sdk of ['v1', 'v2']) {
    const rows = [[`SDK ${sdk}, added instructions, in thousands`, 'bare, in all', 'floor', 'ours']];
    for (const caseName of CASES) {
      const countOf = (name: ContenderName) => count(sdk, name, caseName);
      const [bare, floor, ours] = await Promise.all([countOf('bare'), countOf('floor'), countOf('ours')]);
      const ratio = ((ours - bare) / (floor - bare)).toFixed(2);
      rows.push([caseName, thousands(bare), thousands(floor - bare), `${thousands(ours - bare)} (${ratio}×)`]);
    }
    printTable(rows);
  }
}
