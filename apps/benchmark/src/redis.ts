import { spawnSync } from 'node:child_process';
import { InMemoryTransport, McpServer } from '@modelcontextprotocol/server';
import { createRedisStore, flush, instrumentMcpServer, type CostOptions } from '@x/mcp-instrument';
import { Redis } from 'ioredis';
import { REDIS, startRedis } from '../../../test/kit/redis.js';
import { printTable } from './measure.js';
import { compare } from './requests/compare.js';

const CALLS = 50;

/** Commands for each request, when no two requests are close enough to share one. */
async function commandsPer(
  client: Redis,
  method: string,
  name: string,
  costTracking: CostOptions = {},
): Promise<string> {
  const options = { instanceKey: 'commands', store: createRedisStore(client), costTracking };
  const server = instrumentMcpServer(new McpServer({ name: 'bench', version: '1.0.0' }), options);
  const usage = { model: 'gpt-4o', input_tokens: 10, output_tokens: 10 };
  server.registerTool('ok', {}, () => ({ content: [], _meta: { usage } }));
  server.registerTool('fail', {}, () => ({ content: [], isError: true }));
  const [near, far] = InMemoryTransport.createLinkedPair();
  await server.connect(far);
  // The first request also reads the server's clock.
  await near.send({ jsonrpc: '2.0', id: 'first', method, params: { name } });
  await flush();
  await client.config('RESETSTAT');
  for (let id = 0; id < CALLS; id++) {
    await near.send({ jsonrpc: '2.0', id, method, params: { name } });
    await flush();
  }
  const calls = /cmdstat_eval:calls=(\d+)/.exec(await client.info('commandstats'))?.[1];
  return (Number(calls ?? 0) / CALLS).toFixed(1);
}

/** Prints what the Redis store costs, against a server that it starts on loopback. */
export async function benchRedis(): Promise<void> {
  if (spawnSync(REDIS, ['--version']).error) {
    console.log(`The Redis store is not measured, because ${REDIS} is not installed.\n`);
    return;
  }
  const redis = await startRedis();
  const client = new Redis(redis.url);
  printTable([
    ['Redis commands for each request', ''],
    ['success', await commandsPer(client, 'tools/call', 'ok')],
    ['failure', await commandsPer(client, 'tools/call', 'fail')],
    [
      'success, with both budgets',
      await commandsPer(client, 'tools/call', 'ok', { budget: { perSessionUsd: 1, perToolUsd: 1 } }),
    ],
    ['unchanged listing', await commandsPer(client, 'tools/list', '')],
  ]);
  client.disconnect();
  await compare('v1', ['ours', 'Redis'], ['success', 'isError', 'stateless HTTP'], redis.url);
  await redis.stop();
}
