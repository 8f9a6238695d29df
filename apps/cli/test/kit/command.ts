import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { emptyFolder } from '../../../../test/kit/folders.js';
import { until } from '../../../../test/kit/until.js';

export const MAIN = join(__dirname, '../../dist/main.mjs');
export const fixture = (name: string) => join(__dirname, '../fixtures', name);
export const SHOP = [process.execPath, fixture('stdio-shop.mjs')];
export const node = (code: string) => [process.execPath, '-e', code];

/** The command sees only these variables and a test's own, and keeps nothing in the user's home. */
const home = emptyFolder().path;
export const BASE_ENV = { PATH: process.env.PATH, HOME: home };

let cleanups = [];
afterEach(async () => {
  for (const cleanup of cleanups.reverse()) await cleanup();
  cleanups = [];
});

/** Runs the command to its end. */
export const runToEnd = (args: string[], { env = {}, ...options }: any = {}) =>
  spawnSync(process.execPath, [MAIN, ...args], {
    encoding: 'utf8',
    timeout: 50_000,
    env: { ...BASE_ENV, ...env },
    ...options,
  });

/** Starts the command. It is killed after the test. */
export function launch(args: string[], env = {}) {
  const child = spawn(process.execPath, [MAIN, ...args], { env: { ...BASE_ENV, ...env } });
  cleanups.push(() => child.kill('SIGKILL'));
  const output = { stdout: '', stderr: '' };
  child.stdin.on('error', () => {});
  for (const name of ['stdout', 'stderr']) child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
  return {
    child,
    output,
    ended: once(child, 'close').then(([code, signal]) => ({ code, signal })),
    send: (message: object) => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`),
    /** Waits for a pattern on stdout or stderr, and gives its groups. */
    async printed(pattern: RegExp, on: 'stdout' | 'stderr' = 'stdout') {
      await until(() => pattern.test(output[on]));
      return pattern.exec(output[on]).slice(1);
    },
  };
}

const INFO = { name: 'test', version: '1.0.0' };

function clientOfV2(mode) {
  const { Client } = require('@modelcontextprotocol/client');
  const { StdioClientTransport } = require('@modelcontextprotocol/client/stdio');
  return [new Client(INFO, { versionNegotiation: { mode } }), StdioClientTransport];
}

/** A real client for each protocol era. An SDK is slow to load, so each loads when a test asks for it. */
export const CLIENTS = {
  legacy() {
    const { Client } = require('@modelcontextprotocol/sdk/client/index.js');
    return [new Client(INFO), require('@modelcontextprotocol/sdk/client/stdio.js').StdioClientTransport];
  },
  modern: () => clientOfV2({ pin: '2026-07-28' }),
  negotiating: () => clientOfV2('auto'),
};

/** Connects a real client to a command line. `prepare` sees the client first. */
export async function connectTo(era: string, [command, ...args]: string[], env = {}, prepare?) {
  const [client, Transport] = CLIENTS[era]();
  const transport = new Transport({ command, args, env: { ...BASE_ENV, ...env }, stderr: 'pipe' });
  client.stderr = '';
  transport.stderr.on('data', (text) => (client.stderr += text));
  prepare?.(client);
  cleanups.push(() => client.close());
  await client.connect(transport);
  return client;
}

/** The command line that puts a server behind `run`. */
export const behindRun = (server: string[], ...flags: string[]) => [
  process.execPath,
  MAIN,
  'run',
  ...flags,
  '--',
  ...server,
];

/** A process that has ended stays listed until its parent collects it, which in a container may be never. */
export function isRunning(pid: number) {
  try {
    process.kill(pid, 0);
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}
