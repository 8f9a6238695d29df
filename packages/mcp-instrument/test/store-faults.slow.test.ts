// Sends the same calls to a fleet on real Redis, with faults, and to one server on the memory store.
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { describeWith } from '../../../test/kit/programs.js';
import { REDIS, startShards } from '../../../test/kit/redis.js';
import { closeClient, connectClient, LIBRARIES } from '../../registry/test/redis-clients.js';
import { createRedisStore, createRegistry, flush, instrumentMcpServer } from '../src/index.js';
import { call, connect, serverWith, text, v2 } from './kit/sdks.js';
import { until, useTelemetry } from './kit/telemetry.js';

useTelemetry();

/** FAULT_SEEDS=3,4,5 tries others. */
const SEEDS = (process.env.FAULT_SEEDS ?? '1').split(',').map(Number);
const LIMIT_USD = 6;
const TOOLS = Array.from({ length: 100 }, (_, n) => `tool${n}`);

/** Each starts a fault on a shard, and gives what ends it. */
const FAULTS = {
  stall: ({ server }) => server.pause() && server.resume,
  restart: ({ server }) => server.kill().then(() => server.start),
  full: ({ server }) => server.ask('CONFIG SET maxmemory 1').then(() => () => server.ask('CONFIG SET maxmemory 0')),
  lostReplies({ relay }) {
    let n = 0;
    const timer = setInterval(() => (relay.loseReplyTo = ['INCRBY', '"state"', 'sha1hex'][n++ % 3]), 100);
    return () => clearInterval(timer);
  },
};

async function member(store?) {
  const events = [];
  const work = ({ ok, usd }) =>
    text('Locked', { isError: !ok, usage: { input_tokens: usd, output_tokens: 0, model: 'house' } });
  const server = instrumentMcpServer(serverWith(v2, Object.fromEntries(TOOLS.map((name) => [name, work]))), {
    instanceKey: 'shop',
    registry: createRegistry(),
    store,
    loggerProvider: { getLogger: () => ({ emit: (event) => events.push(event), enabled: () => true }) } as any,
    costTracking: {
      pricing: { house: { inputPer1M: 1e6, outputPer1M: 0 } },
      budget: { perSessionUsd: LIMIT_USD, perToolUsd: LIMIT_USD },
    },
  });
  return { server, events, client: await connect(v2, server) };
}

const named = (members, name) => members.flatMap(({ events }) => events.filter((it) => it.eventName === name));
const alertsOf = (members) =>
  named(members, 'mcp.tool.budget.exceeded')
    .map(({ attributes }) => `${attributes['gen_ai.tool.name']} ${attributes['mcp.tool.cost.budget_scope']}`)
    .sort();
const loopsOf = (members, ...kinds) =>
  named(members, 'mcp.loop.detected')
    .filter(({ attributes }) => kinds.includes(attributes['mcp.loop.kind']))
    .map(({ attributes }) => attributes['gen_ai.tool.name']);
const reportsOf = (members) => loopsOf(members, 'identical', 'varied').length;
const summed = (members, field) => members.reduce((sum, { server }) => sum + server.getThrashSummary()[field], 0);

describeWith(REDIS, 'through faults, a fleet agrees with the memory store', () => {
  const cleanUp = [];
  afterEach(async () => {
    for (const undo of cleanUp.splice(0).reverse()) await undo();
  });

  const runs = SEEDS.flatMap((seed) => [1, 3].map((shards) => ({ seed, shards })));
  test.each(runs)('on $shards shards, with seed $seed', async ({ seed, shards: count }) => {
    const numbers = fc.sample(fc.noBias(fc.nat(9999)), { seed: seed * 10 + count, numRuns: 20_000 });
    const below = (bound: number) => numbers.pop() % bound;
    const shards = await startShards(count);
    cleanUp.push(...shards.flatMap(({ server, relay }) => [server.stop, relay.stop]));
    const ports = shards.map(({ relay }) => relay.port);
    const clients = await Promise.all(LIBRARIES.map((library) => connectClient(library, ports)));
    cleanUp.push(() => clients.forEach(closeClient));
    const stores = clients.map(createRedisStore);
    const [memory, ...fleet] = await Promise.all([undefined, ...stores].map((store) => member(store)));

    // Each caller has a tool of its own, so that an event's tool names its caller.
    const spent = new Map<string, number>();
    const failuresInARow = new Map<string, number>();
    const falseReports = [];
    async function send(tool: string, ok: boolean, to = fleet[below(3)]) {
      const usd = ok ? below(4) : 1;
      const before = reportsOf(fleet);
      for (const { client } of [memory, to]) await call(client, tool, { ok, usd }, { threadId: tool });
      await flush();
      if (usd > 0) spent.set(tool, (spent.get(tool) ?? 0) + usd);
      failuresInARow.set(tool, ok ? 0 : (failuresInARow.get(tool) ?? 0) + 1);
      if (reportsOf(fleet) > before && failuresInARow.get(tool) < 3) falseReports.push(tool);
    }
    let sent = 0;
    const healthy = () => stores.every((store) => store.trouble() === undefined);
    async function traffic(calls: number, waitsForAll = false) {
      for (let n = 0; n < calls; n++) {
        // Callers come and go, so that budgets are crossed all the way through. Most stop just short of a loop.
        const tool = TOOLS[(Math.floor(sent++ / 8) + below(3)) % 90];
        await send(tool, below(10) < (failuresInARow.get(tool) === 2 ? 8 : 1));
        if (waitsForAll) await until(healthy);
        await sleep(10);
      }
    }

    const faults = Object.values(FAULTS).map((start) => ({ start, order: below(100) }));
    await traffic(15);
    let outages = 0;
    for (const { start } of faults.sort((a, b) => a.order - b.order)) {
      const end = await start(shards[below(count)]);
      cleanUp.push(end);
      // Losing several replies in a row cuts off one member alone. The others can't know which successes it then sees.
      await traffic(30, start === FAULTS.lostReplies);
      if (!healthy()) outages++;
      await cleanUp.pop()();
      await traffic(30);
    }
    await until(healthy);

    const totals = async () => {
      const values = [];
      for (const { server } of shards) {
        const direct = await connectClient('ioredis', [server.port]);
        for (const key of await direct.keys('*:budget-*')) values.push(Number(await direct.get(key)) / 1e9);
        closeClient(direct);
      }
      return values.sort((a, b) => a - b);
    };
    await until(() => alertsOf(fleet).length >= alertsOf([memory]).length);
    expect(await totals()).toEqual([...spent.values(), ...spent.values()].sort((a, b) => a - b));
    expect(alertsOf(fleet)).toEqual(alertsOf([memory]));
    expect(falseReports).toEqual([]);
    expect(loopsOf([memory], 'repeat', 'cycle')).toEqual(expect.arrayContaining(loopsOf(fleet, 'repeat', 'cycle')));
    expect(summed(fleet, 'totalLoopsDetected')).toBeLessThanOrEqual(summed([memory], 'totalLoopsDetected'));
    expect([outages > 0, alertsOf([memory]).length > 20]).toEqual([true, true]);

    // Afterwards a loop over all three members is found again.
    const before = reportsOf(fleet);
    for (const to of fleet) await send(TOOLS[99], false, to);
    await until(() => reportsOf(fleet) === before + 1);
  });
});
