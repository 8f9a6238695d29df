import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { median, medians, printTable } from './measure.js';

const APP = join(import.meta.dirname, '..');
const UMBRELLA = '@x/mcp-instrument';
const SDKS = { 'SDK v1': '@modelcontextprotocol/sdk/server/mcp.js', 'SDK v2': '@modelcontextprotocol/server' };
/** The Node under test. `register` hooks modules in another way from Node 22 on. */
const NODE = process.env.HOST_NODE ?? process.execPath;
const START_ROUNDS = 21;
const CPU_ROUNDS = 3;
const WARM_UP_CALLS = 5000;
const MEASURED_CALLS = 10_000;

/** The variables of a server under `register`, or `undefined` for a bare one. */
type Mode = Record<string, string> | undefined;

function importMs(specifier: string): number {
  const code = `const start = performance.now(); await import('${specifier}'); console.log(performance.now() - start);`;
  const options = { cwd: APP, env: {}, encoding: 'utf8' } as const;
  return Number(execFileSync(NODE, ['--input-type=module', '-e', code], options));
}

/** Starts the fixture server and waits for its first reply. */
async function startServer(mode: Mode) {
  const args = [...(mode ? ['--import', `${UMBRELLA}/register`] : []), 'fixtures/stdio-server.mjs'];
  const child = spawn(NODE, args, { cwd: APP, env: mode ?? {} });
  child.stderr.resume();
  const replies = createInterface(child.stdout)[Symbol.asyncIterator]();
  let id = 0;
  async function request(method: string, params: object) {
    child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: ++id, method, params })}\n`);
    const reply = await replies.next();
    if (reply.done) throw new Error('The fixture server exited early.');
    return JSON.parse(reply.value) as { result: { content: [{ text: string }] } };
  }
  const clientInfo = { name: 'benchmark', version: '1.0.0' };
  await request('initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo });
  return {
    call: async (name: string) => (await request('tools/call', { name })).result.content[0].text,
    async stop() {
      child.stdin.end();
      await once(child, 'close');
    },
  };
}

/** Notes in `cpuMs` how much CPU time the server has used by its first call. */
async function firstReplyMs({ mode, cpuMs }: { mode: Mode; cpuMs: number[] }): Promise<number> {
  const start = performance.now();
  const server = await startServer(mode);
  const ms = performance.now() - start;
  cpuMs.push(Number(await server.call('cpu')) / 1000);
  await server.stop();
  return ms;
}

async function cpuPerCallUs(mode: Mode): Promise<number> {
  const server = await startServer(mode);
  async function cpuAfter(calls: number) {
    for (let call = 0; call < calls; call++) await server.call('ok');
    return Number(await server.call('cpu'));
  }
  const before = await cpuAfter(WARM_UP_CALLS);
  const after = await cpuAfter(MEASURED_CALLS);
  await server.stop();
  return (after - before) / MEASURED_CALLS;
}

async function benchImport(): Promise<void> {
  const [ours = NaN, ...theirs] = await medians([UMBRELLA, ...Object.values(SDKS)], START_ROUNDS, importMs);
  const rows = Object.keys(SDKS).map((name, at) => {
    const ms = theirs[at] ?? NaN;
    return [name, ms.toFixed(0), ours.toFixed(0), (ours / ms).toFixed(2)];
  });
  printTable([['Import', 'SDK, ms', 'umbrella, ms', 'ratio (target 0.25)'], ...rows]);
}

async function benchRegister(): Promise<void> {
  const paths = new Set<string | undefined>();
  const collector = createServer((request, response) => {
    paths.add(request.url);
    request.resume().on('end', () => response.end());
  });
  await once(collector.listen(0, '127.0.0.1'), 'listening');
  const { port } = collector.address() as AddressInfo;
  const modes: Record<string, Mode> = {
    bare: undefined,
    'register, export off': {},
    'register, OTLP': { OTEL_MCP_ENABLED: 'true', OTEL_MCP_ENDPOINT: `127.0.0.1:${port}` },
    'register, console': { OTEL_MCP_ENABLED: 'true', OTEL_MCP_PROTOCOL: 'console' },
  };
  const runs = Object.values(modes).map((mode) => ({ mode, cpuMs: [] }));
  const starts = await medians(runs, START_ROUNDS, firstReplyMs);
  const startCpus = runs.map(({ cpuMs }) => median(cpuMs));
  const cpus = await medians(Object.values(modes), CPU_ROUNDS, cpuPerCallUs);
  collector.close();
  if (paths.size !== 3) throw new Error('Not all three signals arrived, so these figures would flatter export.');

  const cells = (values: number[], at: number) => {
    const [bare = NaN, value = NaN] = [values[0], values[at]];
    return at ? `+${(value - bare).toFixed(0)} (${(value / bare - 1).toFixed(2)})` : bare.toFixed(0);
  };
  printTable([
    ['stdio server (v1)', 'first reply, ms (target 0.25)', 'CPU to start, ms', 'CPU per call, µs'],
    ...Object.keys(modes).map((name, at) => [name, ...[starts, startCpus, cpus].map((values) => cells(values, at))]),
  ]);
}

/** Prints what importing the package costs, and what `register` adds to a server's start and to each call. */
export async function benchStartup(): Promise<void> {
  console.log(`Start-up on Node ${execFileSync(NODE, ['-p', 'process.versions.node'], { encoding: 'utf8' })}`);
  await benchImport();
  await benchRegister();
}
