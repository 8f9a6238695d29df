import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { medians, printTable } from '../measure.js';
import { FOR_HTTP, FOR_STDIO, SERVER, start, type Contender } from './contenders.js';
import { costsOf, type Workload } from './costs.js';

const START_ROUNDS = 21;
const SMALL = { warmUp: 6000, rounds: 64, calls: 128 };
const LARGE = { warmUp: 16, rounds: 16, calls: 4 };
/** The shapes are those of the fixture server. */
const CASES: readonly (Workload & { readonly title: string })[] = [
  { title: 'small call', shape: 'small', ...SMALL },
  { title: '1 MB of code', shape: 'code', ...LARGE },
  { title: '1 MB, not ASCII', shape: 'prose', ...LARGE },
  { title: '1 MB of \\u escapes', shape: 'escapes', ...LARGE },
  { title: '1 MB of text blocks', shape: 'blocks', ...LARGE },
  { title: '1 MB of rows, also as text', shape: 'rows', ...LARGE },
  { title: '1 MB of rows, no text', shape: 'structured', ...LARGE },
];

interface Bench {
  readonly target: string;
  envOf(contender: Contender): Record<string, string>;
}

/** The floor's own figure, and the others as ratios to it. */
const againstFloor = ([floor = NaN, ...others]: readonly number[]) => [
  floor.toFixed(0),
  ...others.map((value) => `${(value / floor).toFixed(2)}×`),
];

const withJournal = (values: readonly number[]) => {
  const [floor = NaN, without = NaN, journalling = NaN] = values;
  return [...againstFloor(values), `${((journalling - without) / floor).toFixed(2)}×`];
};

/** Gives the number of calls that were exported. */
async function compareCalls(contenders: readonly Contender[], bench: Bench): Promise<number> {
  const running = [];
  for (const each of contenders) running.push(await start(each, bench.target, bench.envOf(each)));
  const heads = [...contenders.map(({ name }) => name), 'the journal adds'];
  const [cpu, latency] = [[['CPU, µs a call', ...heads]], [['Latency, µs a call', ...heads]]];
  for (const { title, ...workload } of CASES) {
    const costs = await costsOf(running, workload);
    cpu.push([title, ...withJournal(costs.cpuMicros)]);
    latency.push([title, ...withJournal(costs.latencyMicros)]);
  }
  await Promise.all(running.map((each) => each.stop()));
  printTable(cpu);
  printTable(latency);
  const each = CASES.reduce((sum, { warmUp, rounds, calls }) => sum + warmUp + rounds * calls, 0);
  return each * contenders.filter(({ exports }) => exports).length;
}

async function compareStart(bench: Bench): Promise<void> {
  const contenders = FOR_STDIO.filter(({ front }) => front === 'stdio');
  const times = await medians(contenders, START_ROUNDS, async (each) => {
    const running = await start(each, bench.target, bench.envOf(each));
    await running.stop();
    return running.firstListingMs;
  });
  printTable([
    ['Start, ms', ...contenders.map(({ name }) => name)],
    ['to the first listing', ...againstFloor(times)],
  ]);
}

/** Prints what a call costs through `run`, `proxy` and their peers, and how soon `run` answers. */
export async function benchCommand(): Promise<void> {
  let spans = 0;
  const collector = createServer((request, response) => {
    void buffer(request).then((body) => {
      if (request.url?.endsWith('/traces')) spans += body.toString('latin1').split('tools/call search').length - 1;
      response.end();
    });
  });
  await once(collector.listen(0, '127.0.0.1'), 'listening');
  const otlp = {
    OTEL_MCP_ENABLED: 'true',
    OTEL_MCP_ENDPOINT: `127.0.0.1:${(collector.address() as AddressInfo).port}`,
  };
  const server = spawn(SERVER[0], [SERVER[1], 'http']);
  const home = mkdtempSync(join(tmpdir(), 'x-bench-'));
  try {
    const target = String(await once(server.stdout, 'data')).trim();
    const bench: Bench = { target, envOf: ({ exports }) => ({ HOME: home, ...(exports && otlp) }) };
    await compareStart(bench);
    const calls = (await compareCalls(FOR_STDIO, bench)) + (await compareCalls(FOR_HTTP, bench));
    if (spans !== calls) throw new Error(`${spans} spans arrived for ${calls} calls, so these figures are not fair.`);
  } finally {
    server.kill();
    collector.close();
    rmSync(home, { recursive: true });
  }
}
