import IoRedis from 'ioredis';
import { describeWith } from '../../../test/kit/programs.js';
import { REDIS, startRedis } from '../../../test/kit/redis.js';
import { createRedisStore, flush, instrumentMcpClient, instrumentMcpServer } from '../src/index.js';
import { asOf, Connection, Monitor, resolveConfig } from '../src/internal.js';
import { ask, call, connect, failed, INFO, serverWith, text, v1 } from './kit/sdks.js';
import { useTelemetry } from './kit/telemetry.js';
import { serve, STATELESS } from './kit/topologies.js';

const otel = useTelemetry();

const PAID = { _meta: { model: 'house', usage: { input_tokens: 1, output_tokens: 0 } } };
const costTracking = { pricing: { house: { inputPer1M: 1e6, outputPer1M: 0 } } };

let page = 0;
const TOOLS = {
  a: () => text('A', PAID),
  b: () => text('B'),
  c: () => text('C'),
  status: () => text('Running'),
  next: () => text(`${'x'.repeat(1e5)} page ${page++}`),
  progress: () => text(`${'x'.repeat(5150)} ${10 + (page++ % 90)}% ${'x'.repeat(4850)}`),
  rows: () => text('Rows', { structuredContent: { rows: [...Array(400).fill(0), page++] } }),
  stamp: () => text('ok', { structuredContent: { updatedAt: new Date(page++) } }),
  grid: () => text('ok', { structuredContent: { cells: Array(20_001).fill(0), generation: page++ } }),
  slow: () => new Promise((resolve) => setTimeout(resolve, 20, text('Done'))),
  opaque: () => failed('Internal server error'),
  edits: (args) => ((args.list as any[]).push(page++), failed('Locked')),
};

const times = (count, ...round) => Array.from({ length: count }, () => round).flat();
const numbered = (count, name) => Array.from({ length: count }, (_, n) => [name, { n }]);

/** Each case has calls, and the loops that they make as [the call's number, its kind]. */
const CASES = [
  [
    'the same call and result',
    times(9, 'a'),
    [
      [5, 'repeat'],
      [8, 'repeat'],
    ],
  ],
  ['another call between', [...times(4, 'a'), 'b', ...times(4, 'a')], []],
  ['a cycle of two', times(4, 'a', 'b'), [[6, 'cycle']]],
  ['a cycle of three with one call twice', times(3, 'a', 'a', 'b'), [[9, 'cycle']]],
  ['a cycle of four', times(3, 'a', 'b', 'c', 'status'), [[12, 'cycle']]],
  ['paging', times(12, 'next'), []],
  ['paging between two other calls', times(5, 'next', 'b'), []],
  ['a small change deep in a long text', times(12, 'progress'), []],
  ['a change in the last of many rows', times(12, 'rows'), []],
  ['a change in a date', times(7, 'stamp'), []],
  ['a change beyond the values that are read', times(7, 'grid'), []],
  ['batch work by date', Array.from({ length: 7 }, (_, n) => ['b', { day: new Date(n) }]), []],
  ['batch work', numbered(12, 'a'), []],
  ['opaque failures with the same arguments', times(3, 'opaque'), [[3, 'identical']]],
  ['a handler that changes its arguments', [0, 1, 2].map(() => ['edits', { list: [] }]), [[3, 'identical']]],
] as const;

async function loopsOf(calls, options = {}, side = 'server') {
  const found = [];
  const all = { costTracking, ...options, onFinding: (it) => it.kind === 'loop' && found.push([made, it.loopKind]) };
  const [server, client] = [serverWith(v1, TOOLS), new v1.Client(INFO)];
  if (side === 'server') instrumentMcpServer(server, all);
  else instrumentMcpClient(client, all);
  await connect(v1, server, client);
  let made = 0;
  for (const each of calls) {
    const [name, args] = [structuredClone(each)].flat();
    made++;
    await call(client, name, args);
    await flush();
  }
  return found;
}

describe.each(['server', 'client'])('on a %s', (side) => {
  test.each(CASES)('%s', async (_, calls, loops) => expect(await loopsOf(calls, {}, side)).toEqual(loops));
});

describeWith(REDIS, 'on Redis', () => {
  let redis, client;
  beforeAll(async () => {
    redis = await startRedis();
    await (client = new IoRedis(redis.url)).ping();
  });
  afterAll(() => (client.disconnect(), redis.stop()));

  test.each(CASES)('%s', async (instanceKey, calls, loops) => {
    expect(await loopsOf(calls, { instanceKey, store: createRedisStore(client) })).toEqual(loops);
  });
});

test('repeatThreshold moves the first report, and ignoreTools spares polling', async () => {
  expect(await loopsOf(times(4, 'a'), { thrashDetection: { repeatThreshold: 3 } })).toEqual([[3, 'repeat']]);
  const polling = [...times(8, 'status'), ...times(8, 'status', 'b'), ...times(4, 'opaque')];
  expect(await loopsOf(polling, { thrashDetection: { ignoreTools: ['status', ' opaque'] } })).toEqual([]);
});

test('opaque failures with different arguments make no loop, however slowly they come', async () => {
  const client = await connect(v1, instrumentMcpServer(serverWith(v1, { ...TOOLS, clear: () => failed('Locked') })));
  for (let n = 0; n < 3; n++) {
    for (const tool of ['opaque', 'clear']) await call(client, tool, { n });
    await new Promise((resolve) => setTimeout(resolve, 300));
  }
  expect(await otel.series('mcp.tool.loop.detected')).toMatchObject([{ labels: { 'gen_ai.tool.name': 'clear' } }]);
});

test('parallel calls are no loop', async () => {
  const client = await connect(v1, instrumentMcpServer(serverWith(v1, TOOLS)));
  await Promise.all(times(12, 'slow').map((name) => call(client, name)));
  for (let n = 0; n < 4; n++) await Promise.all([1, 2].map((id) => call(client, 'slow', { id })));
  expect(await otel.total('mcp.tool.loop.detected')).toBe(0);
});

test("a client's timeouts are one loop", async () => {
  const client = instrumentMcpClient(new v1.Client(INFO));
  await connect(v1, serverWith(v1, { hang: () => new Promise(() => {}) }), client);
  for (let n = 0; n < 3; n++) await ask(client, 'tools/call', { name: 'hang' }, { timeout: 5 });
  expect(await otel.series('mcp.tool.loop.detected')).toMatchObject([
    { labels: { 'mcp.loop.kind': 'identical', 'mcp.failure.category': 'timeout' }, value: 1 },
  ]);
});

test('calls are abandoned although each retry arrives just before the last cancellation', async () => {
  const observer = new Monitor(resolveConfig({}), 'server');
  const connection = new Connection({ role: 'server', observer }, { kind: 'stdio', singlePeer: true });
  const start = performance.now() - 4000;
  const send = (ms, message) => asOf(start + ms, () => connection.received(message));
  for (let id = 0; id <= 3; id++) {
    if (id < 3) send(id * 1000, { id, method: 'tools/call', params: { name: 'hang' } });
    if (id > 0) send(id * 1000 + 5, { method: 'notifications/cancelled', params: { requestId: id - 1 } });
  }
  connection.close();
  expect(await otel.series('mcp.tool.loop.detected')).toMatchObject([
    { labels: { 'mcp.loop.kind': 'abandoned', 'gen_ai.tool.name': 'hang' } },
  ]);
});

test.each(STATELESS)('on $name, a repeat wastes what its repeats cost, and is active until it ends', async (on) => {
  const make = () => instrumentMcpServer(serverWith(on.sdk, TOOLS), { instanceKey: 'k', costTracking });
  const client = await (await serve(on, make)).connect();
  for (let n = 0; n < 6; n++) await call(client, 'a', {}, { threadId: 'ann' });
  const [{ attributes }] = await otel.events('mcp.loop.detected');
  expect(attributes).toMatchObject({
    'mcp.loop.kind': 'repeat',
    'mcp.loop.length': 5,
    'mcp.loop.wasted_cost_usd': 4,
    'mcp.loop.first_span_id': (await otel.calls())[0].spanContext().spanId,
  });
  expect(make().getThrashSummary()).toMatchObject({ activeLoops: 1, totalLoopsDetected: 1, totalWastedCostUsd: 5 });
  await call(client, 'b', {}, { threadId: 'ann' });
  await flush();
  expect(make().getThrashSummary().activeLoops).toBe(0);
});
