import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { createServer, request as httpRequest, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';

const APP = join(import.meta.dirname, '..');
const MAIN = join(APP, '../cli/dist/main.mjs');
const fixture = (name: string) => join(APP, 'fixtures/command', name);
const peer = (path: string) => join(APP, 'peers/node_modules', path);
export const SERVER = [process.execPath, fixture('server.mjs')] as const;

/** A program between a client and the server. */
export interface Contender {
  readonly name: string;
  /** How its client reaches it. */
  readonly front: 'stdio' | 'http';
  readonly exports?: true;
  /** Node's arguments, given the URL of the server's HTTP form and a free port. */
  args(target: string, port: string): string[];
}

/** Each list has the floor, the command without and with its journal, and a peer. */
export const FOR_STDIO: readonly Contender[] = [
  { name: 'bare pipe', front: 'stdio', args: () => [fixture('bare-pipe.mjs'), ...SERVER] },
  { name: 'run, OTLP', front: 'stdio', exports: true, args: () => [MAIN, 'run', '--no-journal', '--', ...SERVER] },
  { name: 'run, OTLP, journal', front: 'stdio', exports: true, args: () => [MAIN, 'run', '--', ...SERVER] },
  {
    name: 'mcp-proxy',
    front: 'http',
    args: (_, port) => [
      peer('mcp-proxy/dist/bin/mcp-proxy.mjs'),
      '--host',
      '127.0.0.1',
      '--port',
      port,
      '--',
      ...SERVER,
    ],
  },
];

export const FOR_HTTP: readonly Contender[] = [
  { name: 'bare node:http', front: 'http', args: (target, port) => [fixture('bare-proxy.mjs'), target, port] },
  {
    name: 'proxy, OTLP',
    front: 'http',
    exports: true,
    args: (target, port) => [MAIN, 'proxy', '--no-journal', '--target', target, '--port', port],
  },
  {
    name: 'proxy, OTLP, journal',
    front: 'http',
    exports: true,
    args: (target, port) => [MAIN, 'proxy', '--target', target, '--port', port],
  },
  {
    name: 'mcp-remote',
    front: 'stdio',
    args: (target) => [
      peer('mcp-remote/dist/proxy.js'),
      target,
      '--allow-http',
      '--transport',
      'http-only',
      '--no-oauth',
    ],
  },
];

/** Sends a message, and gives its reply if it expects one. Nothing is decoded, so that the client adds little time. */
type Send = (message: string, expectsReply: boolean) => Promise<Buffer | undefined>;

function overStdio({ stdin, stdout }: ChildProcess): Send {
  const chunks = (stdout as Readable)[Symbol.asyncIterator]() as AsyncIterator<Buffer, undefined>;
  return async (message, expectsReply) => {
    stdin?.write(`${message}\n`);
    const line: Buffer[] = [];
    while (expectsReply && line.at(-1)?.at(-1) !== 0x0a) {
      const { value } = await chunks.next();
      if (!value) return undefined;
      line.push(value);
    }
    return Buffer.concat(line);
  };
}

function overHttp(port: number, child: ChildProcess): Send {
  const headers: Record<string, string> = {
    'content-type': 'application/json',
    accept: 'application/json, text/event-stream',
  };
  return async function send(message, expectsReply): ReturnType<Send> {
    const request = httpRequest({ host: '127.0.0.1', port, path: '/mcp', method: 'POST', headers }).end(message);
    const [response] = (await once(request, 'response').catch(() => [])) as [IncomingMessage?];
    if (!response) {
      if (child.exitCode !== null) throw new Error(`${child.spawnargs.join(' ')} has exited.`);
      return sleep(20).then(() => send(message, expectsReply));
    }
    const session = response.headers['mcp-session-id'];
    if (session) headers['mcp-session-id'] = String(session);
    return Buffer.concat((await response.toArray()) as Buffer[]);
  };
}

async function freePort(): Promise<number> {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** Starts a contender, and lists the server's tools through it. */
export async function start(contender: Contender, target: string, env: Record<string, string>) {
  const port = await freePort();
  const startedAt = performance.now();
  const args = ['--require', fixture('cpu-probe.cjs'), ...contender.args(target, String(port))];
  const child = spawn(process.execPath, args, { env, stdio: ['pipe', 'pipe', 'ignore', 'ipc'] });
  const send = contender.front === 'stdio' ? overStdio(child) : overHttp(port, child);
  let id = 0;
  async function request(method: string, params: object): Promise<void> {
    const reply = await send(JSON.stringify({ jsonrpc: '2.0', id: ++id, method, params }), true);
    if (!reply?.includes('"result"'))
      throw new Error(`${contender.name} did not answer ${method}: ${reply?.toString('utf8', 0, 200) ?? 'it exited'}`);
  }
  const clientInfo = { name: 'benchmark', version: '1.0.0' };
  await request('initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo });
  await send('{"jsonrpc":"2.0","method":"notifications/initialized"}', false);
  await request('tools/list', {});
  return {
    firstListingMs: performance.now() - startedAt,
    call: (shape: string) => request('tools/call', { name: 'search', arguments: { query: `order ${id}`, shape } }),
    async cpuMicros(): Promise<number> {
      child.send('cpu');
      const [{ user, system }] = (await once(child, 'message')) as [NodeJS.CpuUsage];
      return user + system;
    },
    async stop(): Promise<void> {
      child.stdin?.end();
      if (contender.front === 'http') child.kill();
      await once(child, 'exit');
    },
  };
}

export type Running = Awaited<ReturnType<typeof start>>;
