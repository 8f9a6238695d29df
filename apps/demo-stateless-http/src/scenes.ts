import { setTimeout as sleep } from 'node:timers/promises';
import { createRegistry, type InstrumentOptions } from '@x/mcp-instrument';
import { forkShop } from './fleet.js';
import type { Scene } from './scene.js';
import { SDKS, type Agent, type SdkName } from './sdks.js';
import { openShop, type Release, type Shop } from './shop.js';
import { printRow } from './table.js';
import type { Sighting } from './telemetry.js';

/** A real client of one shop, which prints what each of its requests led to. */
async function visit(sdk: SdkName, shop: Shop, seen: Sighting[]) {
  const agent: Agent = await SDKS[sdk].connect(shop.url);
  async function report(label: string, request: Promise<unknown>) {
    await request;
    for (const sighting of await shop.sightings()) {
      seen.push(sighting);
      printRow(label, sighting);
    }
  }
  return {
    list: (label: string) => report(label, agent.listTools()),
    charge: (label: string, threadId?: string) =>
      report(label, agent.callTool({ name: 'charge', arguments: { order: 7 }, _meta: { threadId } })),
    chargeTogether: (label: string, orders: readonly number[]) =>
      report(
        label,
        Promise.all(
          orders.map((order) => agent.callTool({ name: 'charge', arguments: { order }, _meta: { threadId: 'ann' } })),
        ),
      ),
    leave: () => agent.close().then(() => shop.stop()),
  };
}

/** Lists the tools, fails once for each caller, deploys a new schema and lists again. */
const failAndDeploy =
  (options: InstrumentOptions, callers: readonly (string | undefined)[]) => async (sdk: SdkName) => {
    const seen: Sighting[] = [];
    const release: Release = { options };
    const client = await visit(sdk, await openShop(sdk, release), seen);
    await client.list('list tools');
    for (const caller of callers) await client.charge(`charge fails${caller ? ` for ${caller}` : ''}`, caller);
    release.needsCurrency = true;
    await client.list('list tools after a deploy');
    await client.leave();
    return seen;
  };

/** Three orders at once, and then two more, each after the time that a model takes to choose it. */
async function fanOutAndExplore(sdk: SdkName): Promise<Sighting[]> {
  const seen: Sighting[] = [];
  const client = await visit(sdk, await openShop(sdk, { options: { instanceKey: 'scene-3b' } }), seen);
  await client.chargeTogether('3 orders at once: fails', [1, 2, 3]);
  for (const order of [4, 5]) {
    await sleep(400);
    await client.chargeTogether(`then order ${order}: fails`, [order]);
  }
  await client.leave();
  return seen;
}

async function lifeOfAKey(sdk: SdkName): Promise<Sighting[]> {
  const seen: Sighting[] = [];
  let seconds = 0;
  const registry = createRegistry({ maxKeys: 2, ttlMs: 30_000, now: () => seconds * 1000 });
  const release: Release = { options: { instanceKey: 'A', registry } };
  const client = await visit(sdk, await openShop(sdk, release), seen);
  const steps = [
    [0, 'A'],
    [20, 'A'],
    [40, 'A'],
    [75, 'A'],
    [76, 'B'],
    [77, 'C'],
    [78, 'A'],
  ] as const;
  for (const [time, instanceKey] of steps) {
    seconds = time;
    release.options = { instanceKey, registry };
    await client.charge(`at ${String(time).padStart(2)} s, key ${instanceKey}: fails`, 'ann');
  }
  await client.leave();
  return seen;
}

const twoProcesses = (redisUrl?: string) => async (sdk: SdkName) => {
  const seen: Sighting[] = [];
  // A key of its own, so that a second run does not find the first one's state in Redis.
  const key = `demo-${crypto.randomUUID()}`;
  const start = async () => visit(sdk, await forkShop(sdk, key, redisUrl), seen);
  const clients = await Promise.all([start(), start()]);
  for (const [n, client] of [...clients, ...clients].entries())
    await client.charge(`process ${(n % 2) + 1}: fails for ann`, 'ann');
  await Promise.all(clients.map((client) => client.leave()));
  return seen;
};

export const scenes = (redisUrl: string | undefined): Scene[] => [
  {
    title: '1. No key',
    why: 'Each POST gets a new server and new trackers. They never count past one, and have no earlier schema to compare with.',
    play: failAndDeploy({}, Array<string>(5).fill('ann')),
    expected: { failures: [0, 1, 1, 1, 1, 1, 0] },
  },
  {
    title: '2. An instanceKey, but nothing says who is calling',
    why: 'The key keeps outcomes, the tool budget and schemas across servers. But five failures could be five strangers, so there is no verdict on a loop.',
    play: failAndDeploy({ instanceKey: 'scene-2' }, Array<undefined>(5).fill(undefined)),
    expected: { failures: [0, 1, 2, 3, 4, 5, 5], overBudget: [5, 6], drift: [7] },
  },
  {
    title: '3. An instanceKey and a conversation id',
    why: "Ann's third identical failure is a loop. Bob fails the same way twice beside her, and is not blamed.",
    play: failAndDeploy({ instanceKey: 'scene-3' }, ['ann', 'bob', 'ann', 'ann', 'bob']),
    expected: { failures: [0, 1, 2, 3, 4, 5, 5], loops: [5], overBudget: [5, 6], drift: [7] },
  },
  {
    title: '3b. Different arguments',
    why: 'Three calls that are sent together are one try. Two more tries, each with another order, make a varied loop.',
    play: fanOutAndExplore,
    expected: { failures: [3, 3, 3, 4, 5], loops: [5], overBudget: [4, 5] },
  },
  {
    title: '4. The life of a key, in a registry that holds 2 keys for 30 s (by default 1,000 for 24 hours)',
    why: 'Each use renews key A, so it is still there at 40 s. After 35 idle seconds it starts afresh, and again once B and C have pushed it out.',
    play: lifeOfAKey,
    expected: { failures: [1, 2, 3, 1, 1, 1, 1], loops: [3], evictions: [4, 6, 7] },
  },
  {
    title: '5. Two processes with one key',
    why: `A key never leaves its process, so each sees two of Ann's four failures.${redisUrl ? '' : ' To share them: npm run demo -- --redis redis://127.0.0.1:6379'}`,
    play: twoProcesses(),
    expected: { failures: [1, 1, 2, 2] },
  },
  ...(redisUrl
    ? [
        {
          title: '5b. The same, with a Redis store',
          why: 'Both see one loop and one budget. Only the count of outcomes stays with each process.',
          play: twoProcesses(redisUrl),
          expected: { failures: [1, 1, 2, 2], loops: [3], overBudget: [4] },
        },
      ]
    : []),
];
