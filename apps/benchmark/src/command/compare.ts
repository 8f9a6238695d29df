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

const ROUNDS = 9;
const START_ROUNDS = 21;
/** A round of small calls is a whole number of export batches. */
const CASES = [
  { title: 'small call, µs', bytes: 100, warmUp: 6000, calls: 1024 },
  { title: '1 MB result, µs', bytes: 1e6, warmUp: 20, calls: 20 },
];

interface Bench {
  readonly target: string;
  envOf(contender: Contender): Record<string, string>;
}

const withRatios = (values: readonly number[]) =>
  values.map((value, at) => [value.toFixed(0), at ? `${(value / (values[0] ?? NaN)).toFixed(2)}×` : '']);

/** Gives the number of calls that were exported. */
async function compareCpu(title: string, contenders: readonly Contender[], bench: Bench): Promise<number> {
  const running = [];
  for (const each of contenders) running.push(await start(each, bench.target, bench.envOf(each)));
  const columns: string[][][] = [];
  for (const { bytes, warmUp, calls } of CASES) {
    for (const each of running) for (let call = 0; call < warmUp; call++) await each.call(bytes);
    const costs = await medians(running, ROUNDS, async (each) => {
      const before = await each.cpuMicros();
      for (let call = 0; call < calls; call++) await each.call(bytes);
      return ((await each.cpuMicros()) - before) / calls;
    });
    columns.push(withRatios(costs));
  }
  await Promise.all(running.map((each) => each.stop()));
  const rows = contenders.map(({ name }, at) => [name, ...columns.flatMap((column) => column[at] ?? [])]);
  printTable([[title, ...CASES.flatMap((each) => [each.title, ''])], ...rows]);
  const each = CASES.reduce((sum, { warmUp, calls }) => sum + warmUp + ROUNDS * calls, 0);
  return each * contenders.filter(({ exports }) => exports).length;
}

async function compareStart(bench: Bench): Promise<void> {
  const contenders = FOR_STDIO.filter(({ front }) => front === 'stdio');
  const times = await medians(contenders, START_ROUNDS, async (each) => {
    const running = await start(each, bench.target, bench.envOf(each));
    await running.stop();
    return running.firstListingMs;
  });
  const rows = withRatios(times).map((cells, at) => [contenders[at]?.name ?? '', ...cells]);
  printTable([['stdio server', 'first listing, ms', ''], ...rows]);
}

/** Prints the CPU time that `run`, `proxy` and their peers use themselves, one call at a time, and how soon `run` answers. */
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
    const calls =
      (await compareCpu('stdio server', FOR_STDIO, bench)) + (await compareCpu('HTTP server', FOR_HTTP, bench));
    if (spans !== calls) throw new Error(`${spans} spans arrived for ${calls} calls, so these figures are not fair.`);
  } finally {
    server.kill();
    collector.close();
    rmSync(home, { recursive: true });
  }
}
