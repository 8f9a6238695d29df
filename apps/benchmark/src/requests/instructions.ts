// Counts the machine instructions of a request with Valgrind. Unlike a time, a count is the same on a busy machine.
import { execFile, spawnSync } from 'node:child_process';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { printTable } from '../measure.js';
import type { ContenderName } from './contenders.js';
import { startWorker } from './start-worker.js';

/** Each case has the operations in one window, and its windows of warm-up. Most share their code with the first. */
const CASES = [
  { caseName: 'success', times: 1000, warmUps: 20 },
  { caseName: '1 MB result', times: 1000, warmUps: 14 },
  { caseName: 'isError', times: 1000, warmUps: 12 },
  { caseName: 'thrown', times: 1000, warmUps: 8 },
  { caseName: 'fresh server', times: 300, warmUps: 24 },
] as const;
const WINDOWS = 4;
/** Collecting garbage and compiling come in bursts, so they are kept on the main thread, in one piece, and not counted. */
const NODE_FLAGS = ['--single-threaded', '--no-incremental-marking', '--hash-seed=1'];
const VALGRIND_FLAGS = [
  '--quiet',
  '--tool=callgrind',
  '--instr-atstart=no',
  '--toggle-collect=v8::internal::Heap::CollectGarbage(*',
  '--toggle-collect=v8::internal::Compiler::CompileOptimized*',
  '--collect-atstart=yes',
];

/** For each case, the instructions of one operation in the cheapest of a few windows. */
async function count(sdk: string, name: ContenderName): Promise<number[]> {
  const folder = await mkdtemp(join(tmpdir(), 'callgrind-'));
  const file = join(folder, 'counts');
  const worker = startWorker(sdk, name, '', {
    env: { PATH: process.env.PATH, TMPDIR: tmpdir() },
    execPath: 'valgrind',
    execArgv: [...VALGRIND_FLAGS, `--callgrind-out-file=${file}`, process.execPath, ...NODE_FLAGS],
  });
  const tell = (...command: string[]) => promisify(execFile)('vgdb', [`--pid=${String(worker.pid)}`, ...command]);
  const counts = [];
  let dumps = 0;
  for (const { caseName, times, warmUps } of CASES) {
    for (let n = 0; n < warmUps; n++) {
      await worker.run({ caseName, ms: 0, times });
      // Failures with pauses between them become a retry loop. That has to happen before the count, and not during it.
      await sleep(300);
    }
    await tell('instrumentation', 'on');
    let least = Infinity;
    for (let window = 0; window < WINDOWS; window++) {
      const { spans } = await worker.run({ caseName, ms: 0, times });
      if (spans !== (name === 'bare' ? 0 : 1)) throw new Error(`${name} exported ${spans} spans for each request.`);
      await tell('dump');
      least = Math.min(least, Number(/^totals: (\d+)/m.exec(await readFile(`${file}.${++dumps}`, 'latin1'))?.[1]));
    }
    await tell('instrumentation', 'off');
    counts.push(least / times);
  }
  await worker.stop();
  await rm(folder, { recursive: true });
  return counts;
}

/** Prints the instructions that the floor and we add to a bare server. */
export async function benchInstructions(): Promise<void> {
  if (spawnSync('valgrind', ['--version']).error) {
    console.log('Instructions are not counted, because valgrind is not on the PATH.\n');
    return;
  }
  const thousands = (instructions: number) => (instructions / 1000).toFixed(1);
  for (const sdk of ['v1', 'v2']) {
    const counts = await Promise.all([count(sdk, 'bare'), count(sdk, 'floor'), count(sdk, 'ours')]);
    const rows = CASES.map(({ caseName }, at) => {
      const [bare = NaN, floor = NaN, ours = NaN] = counts.map((ofContender) => ofContender[at]);
      const ratio = ((ours - bare) / (floor - bare)).toFixed(2);
      return [caseName, thousands(bare), thousands(floor - bare), `${thousands(ours - bare)} (${ratio}×)`];
    });
    printTable([[`SDK ${sdk}, added instructions, in thousands`, 'bare, in all', 'floor', 'ours'], ...rows]);
  }
}
