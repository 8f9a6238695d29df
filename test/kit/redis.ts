import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { createInterface } from 'node:readline';

/** Set REDIS_SERVER=valkey-server to run the same tests on Valkey. */
export const REDIS = process.env.REDIS_SERVER ?? 'redis-server';

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** A real server on a free loopback port, which keeps nothing on disk. */
export async function startRedis() {
  const port = await freePort();
  let child: ChildProcessWithoutNullStreams;
  const redis = {
    url: `redis://127.0.0.1:${port}`,
    async start() {
      child = spawn(REDIS, ['--bind', '127.0.0.1', '--port', String(port), '--save', '']);
      for await (const line of createInterface(child.stdout))
        if (/ready to accept/i.test(line)) return void child.stdout.resume();
      throw new Error(`${REDIS} did not start.`);
    },
    async stop() {
      if (child.kill('SIGKILL')) await once(child, 'exit');
    },
    pause: () => child.kill('SIGSTOP'),
    resume: () => child.kill('SIGCONT'),
  };
  await redis.start();
  return redis;
}
