import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { until } from './until.js';

/** Set REDIS_SERVER=valkey-server to run the same tests on Valkey. */
export const REDIS = process.env.REDIS_SERVER ?? 'redis-server';

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** A real server on a free loopback port. It keeps nothing over a restart, unless `settings` say so. */
export async function startRedis(...settings: string[]) {
  const port = await freePort();
  const folder = mkdtempSync(join(tmpdir(), 'redis-'));
  let child: ChildProcessWithoutNullStreams;
  const kill = async () => {
    if (child.kill('SIGKILL')) await once(child, 'exit');
  };
  const redis = {
    port,
    url: `redis://127.0.0.1:${port}`,
    async start() {
      mkdirSync(folder, { recursive: true });
      child = spawn(REDIS, ['--bind', '127.0.0.1', '--port', String(port), '--save', '', '--dir', folder, ...settings]);
      for await (const line of createInterface(child.stdout))
        if (/ready to accept/i.test(line)) return void child.stdout.resume();
      throw new Error(`${REDIS} did not start.`);
    },
    /** Ends the server and leaves its files. */
    kill,
    async stop() {
      await kill();
      rmSync(folder, { recursive: true, force: true });
    },
    pause: () => child.kill('SIGSTOP'),
    resume: () => child.kill('SIGCONT'),
    /** Runs a command whose reply is one line or one short text. */
    async ask(command: string) {
      const socket = connect(port, '127.0.0.1');
      socket.write(`${command}\r\n`);
      const reply = String((await once(socket, 'data'))[0]);
      socket.destroy();
      if (reply.startsWith('-')) throw new Error(reply);
      return reply;
    },
  };
  await redis.start();
  return redis;
}

/** Stands between clients and a server, to delay replies or to lose one with its connection. */
export async function startRelay(target: () => number) {
  const sockets = new Set<Socket>();
  const server = createServer({ noDelay: true }, (near) => {
    const far = connect({ port: target(), host: '127.0.0.1', noDelay: true });
    for (const socket of [near, far])
      sockets.add(socket.on('error', () => {}).on('close', () => sockets.delete(socket)));
    near.on('close', () => far.end()).pipe(far);
    far.on('close', () => near.destroy());
    let losing = false;
    near.on('data', (request) => {
      if (!relay.loseReplyTo || !request.includes(relay.loseReplyTo)) return;
      relay.loseReplyTo = undefined;
      losing = true;
    });
    far.on('data', (reply) => {
      if (losing) near.destroy();
      else if (relay.delayMs > 0) setTimeout(() => near.write(reply), relay.delayMs);
      else near.write(reply);
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  const relay = {
    port,
    url: `redis://127.0.0.1:${port}`,
    delayMs: 0,
    /** The next request that holds this text is run, and its connection is cut before the reply. */
    loseReplyTo: undefined as string | undefined,
    stop() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
  return relay;
}

/** One server, or a cluster of several. Clients reach each through a relay, and its data outlives a restart. */
export async function startShards(count: number, ...settings: string[]) {
  const shards = [];
  for (let n = 0; n < count; n++) {
    const relay = await startRelay(() => server.port);
    const busPort = await freePort();
    const cluster = `--cluster-enabled yes --cluster-port ${busPort} --cluster-announce-ip 127.0.0.1 --cluster-announce-port ${relay.port} --cluster-announce-bus-port ${busPort}`;
    const durable = ['--appendonly', 'yes', '--appendfsync', 'no'];
    const server = await startRedis(...durable, ...(count > 1 ? cluster.split(' ') : []), ...settings);
    shards.push({ server, relay, busPort });
  }
  if (count === 1) return shards;
  const edge = (n: number) => Math.floor((16_384 * n) / count);
  for (const [n, { server, busPort }] of shards.entries()) {
    await server.ask(`CLUSTER ADDSLOTSRANGE ${edge(n)} ${edge(n + 1) - 1}`);
    for (const other of shards.slice(0, n)) await other.server.ask(`CLUSTER MEET 127.0.0.1 ${server.port} ${busPort}`);
  }
  for (const { server } of shards) await until(async () => (await server.ask('CLUSTER INFO')).includes('state:ok'));
  return shards;
}
