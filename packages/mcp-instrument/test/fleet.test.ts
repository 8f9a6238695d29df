import { fork } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import IoRedis from 'ioredis';
import { describeWith } from '../../../test/kit/programs.js';
import { REDIS, startRedis } from '../../../test/kit/redis.js';
import { createRedisStore, flush, instrumentMcpServer } from '../src/index.js';
import { ask, call, connect, failed, lowLevelWith, v1 } from './kit/sdks.js';
import { until, useTelemetry } from './kit/telemetry.js';

const otel = useTelemetry();

describeWith(REDIS, 'a fleet on one Redis', () => {
  let redis, admin, children;
  beforeEach(async () => {
    redis = await startRedis();
    admin = new IoRedis(redis.url).on('error', () => {});
    children = [];
  });
  afterEach(async () => {
    for (const child of children) child.kill();
    admin.disconnect();
    await redis.stop();
  });

  async function member(...args) {
    const child = fork(join(__dirname, 'fixtures/fleet-member.mjs'), [redis.url, ...args], {
      execArgv: ['--expose-gc', '--no-warnings'],
    });
    children.push(child);
    const [url] = await once(child, 'message');
    const order = async (message = {}) => {
      child.send(message);
      return (await once(child, 'message'))[0];
    };
    async function post(method, params) {
      const headers = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
      await (
        await fetch(url, { method: 'POST', headers, body: JSON.stringify({ jsonrpc: '2.0', id: 1, method, params }) })
      ).text();
      return (await order()).findings;
    }
    return {
      child,
      order,
      post,
      fail: (threadId, card = 'SECRET', name = 'pay') =>
        post('tools/call', { name, arguments: { card }, _meta: { threadId } }),
    };
  }
  const fleet = (...libraries) => Promise.all(libraries.map((library) => member(library)));

  test('three processes behind a round-robin see one loop, on the third call, once, and store no content', async () => {
    const members = await fleet('ioredis', 'iovalkey', 'redis');
    await members[0].post('tools/list');
    const seen = [];
    for (let n = 0; n < 5; n++) seen.push((await members[n % 3].fail('SECRET')).length);
    expect(seen).toEqual([0, 0, 1, 0, 0]);
    expect((await members[2].order()).findings).toMatchObject([
      { eventName: 'mcp.loop.detected', 'mcp.loop.length': 3 },
    ]);
    const keys = await admin.keys('*');
    expect(keys.filter((key) => key.includes(':thrash:'))).toHaveLength(1);
    expect(String([keys, await admin.mget(keys)])).not.toContain('SECRET');
  });

  test('clocks that differ by a second change no verdict, and fan-out is no loop', async () => {
    const members = await Promise.all(['0', '1000', '-1000'].map((skew) => member('ioredis', 'card', skew)));
    const kinds = async () =>
      (await Promise.all(members.map(({ order }) => order()))).flatMap(({ findings }) =>
        findings.map((finding) => finding['mcp.loop.kind']),
      );
    // A process's first call loads code, and would arrive long after the others of its fan-out.
    for (const [n, { fail }] of members.entries()) await fail(`warm-up ${n}`);
    for (let round = 0; round < 2; round++)
      await Promise.all(members.map(({ fail }, n) => fail(`fan-out ${round}`, `card ${n}`)));
    await Promise.all(members.map(({ fail }) => fail('parallel', 'same', 'wait')));
    expect(await kinds()).toEqual([]);

    for (const n of [1, 0, 2]) await members[n].fail('slow retries', 'same', 'wait');
    expect(await kinds()).toEqual(['identical']);
    for (const n of [1, 0, 2]) await sleep(400).then(() => members[n].fail('exploring', `card ${n}`));
    expect(await kinds()).toEqual(['identical', 'varied']);
  });

  test('10,000 concurrent spends from four processes add up exactly, and pass the budget once', async () => {
    const members = await fleet('ioredis', 'iovalkey', 'redis', 'redis');
    const reports = await Promise.all(members.map(({ order }) => order({ tool: 'spend', count: 2500 })));
    expect(reports.map(({ answered }) => answered)).toEqual([2500, 2500, 2500, 2500]);
    // A busy machine can make Redis look slow, and the spend is then stored a little later.
    for (const { order } of members) await until(async () => (await order()).reasons.length === 0);
    await until(async () => Number(await admin.mget(await admin.keys('*budget*'))) >= 10_000 * 1e6);
    expect(await admin.mget(await admin.keys('*budget*'))).toEqual([String(10_000 * 1e6)]);
    const alerts = async () => (await Promise.all(members.map(({ order }) => order()))).flatMap((it) => it.findings);
    await until(async () => (await alerts()).length > 0);
    expect(await alerts()).toMatchObject([{ eventName: 'mcp.tool.budget.exceeded' }]);
  });

  test('a schema that changes across a restart is reported once, while old and new processes take turns', async () => {
    const first = await member('redis');
    await first.post('tools/list');
    first.child.kill();
    const members = await Promise.all([member('redis', 'iban'), member('redis', 'iban'), member('redis')]);
    const seen = [];
    for (let n = 0; n < 6; n++) seen[n % 3] = await members[n % 3].post('tools/list');
    expect(seen).toMatchObject([[{ 'mcp.tool.schema_drift.changed_paths': ['input.card', 'input.iban'] }], [], []]);
  });

  test.each([
    ['stopped and restarted', () => redis.stop(), () => redis.start()],
    ['paused', () => redis.pause(), () => redis.resume()],
  ])(
    'with Redis %s under load, calls do not wait, memory is bounded, and sharing resumes',
    async (_, breakIt, mend) => {
      const members = await fleet('ioredis', 'redis');
      const load = () => Promise.all(members.map(({ order }) => order({ tool: 'pay', count: 4000 })));
      await Promise.all([load(), breakIt()]);
      const rounds = [];
      for (let n = 0; n < 6; n++) rounds.push(await load());
      for (const [n, report] of rounds[5].entries()) {
        expect(report).toMatchObject({ answered: 4000, observationIntegrity: 'DEGRADED', reasons: ['store_down'] });
        // The heap rises and falls with the commands that the client has queued.
        expect(report.heap - Math.max(...rounds.slice(0, 3).map((round) => round[n].heap))).toBeLessThan(3e6);
      }
      await mend();
      for (const { order } of members) await until(async () => (await order()).reasons.length === 0);
      const seen = [];
      for (const n of [0, 1, 0]) seen.push((await members[n].fail('ann')).length);
      expect(seen).toEqual([0, 0, 1]);
    },
  );

  // Users keep this state across upgrades. If either test fails, the format needs a new version and a migration.
  describe('format version 1', () => {
    const stored = JSON.parse(readFileSync(join(__dirname, 'fixtures/store-format-1.json'), 'utf8'));
    const inputSchema = {
      type: 'object',
      properties: { card: { enum: ['visa'], description: 'A card.' } },
      required: ['card'],
    };

    async function client(description) {
      const server = lowLevelWith(v1, {
        'tools/list': () => ({ tools: [{ name: 'pay', description: description(), inputSchema }] }),
        'tools/call': () => failed('Card declined', { usage: { input_tokens: 1, output_tokens: 1, model: 'house' } }),
      });
      const pricing = { house: { inputPer1M: 1e6, outputPer1M: 0 } };
      const costTracking = { pricing, budget: { perSessionUsd: 2, perToolUsd: 2 } };
      const thrashDetection = { windowMs: 1e13 };
      return connect(
        v1,
        instrumentMcpServer(server, {
          instanceKey: 'shop',
          store: createRedisStore(admin),
          costTracking,
          thrashDetection,
        }),
      );
    }
    const pay = (it) => call(it, 'pay', { card: 'visa' }, { threadId: 'ann' });

    test('is what is written, apart from added fields and pools', async () => {
      let version = 0;
      const it = await client(() => `Version ${version++}.`);
      for (const send of [pay, pay, () => ask(it, 'tools/list'), () => ask(it, 'tools/list')]) await send(it);
      await flush();
      const keys = (await admin.keys('*')).filter((key) => !/:(receipt|repeats):/.test(key)).sort();
      const written = Object.fromEntries(
        await Promise.all(keys.map(async (key) => [key, JSON.parse(await admin.get(key))])),
      );
      const released = function (key, value) {
        if (key === 'burst' || (key === 'at' && 'v' in this)) return undefined;
        return key === 'counted' ? value.map(([start, end]) => [start, end]) : value;
      };
      const steady = (value) =>
        JSON.stringify(value, released).replace(/\b\d{13}(\.\d+)?\b|"(traceId|spanId|argumentsDigest)":"[#\w]+"/g, '_');
      // Baselines have moved to other pools, whose format drift's own tests pin, and `repeats` is newer.
      const unmoved = (all) => Object.entries(all).filter(([key]) => !/:(drift(?!-reports)|repeats)/.test(key));
      expect(steady(unmoved(written))).toBe(steady(unmoved(stored)));
    });

    test('is understood', async () => {
      for (const [key, value] of Object.entries(stored)) await admin.set(key, JSON.stringify(value));
      const it = await client(() => 'Version 2.');
      await pay(it);
      await ask(it, 'tools/list');
      expect(await otel.series('mcp.tool.loop.detected')).toMatchObject([
        { labels: { 'mcp.loop.kind': 'identical' }, value: 1 },
      ]);
      expect(await otel.total('mcp.tool.budget.exceeded')).toBe(2);
      expect(await otel.total('mcp.tool.schema_drift.detected')).toBe(1);
    });
  });
});

test('a Redis client that never works is warned about, and gives no verdict on loops', async () => {
  const store = createRedisStore({ eval: () => Promise.reject(new Error('NOPERM SECRET')) });
  const server = lowLevelWith(v1, { 'tools/call': () => failed('no') });
  const client = await connect(v1, instrumentMcpServer(server, { instanceKey: 'k', store }));
  for (let n = 0; n < 3; n++) await call(client, 'pay');
  expect(await otel.total('mcp.tool.loop.detected')).toBe(0);
  expect(otel.warnings()).toEqual([{ code: 'OTEL_MCP_STORE_DOWN', message: expect.not.stringContaining('SECRET') }]);
});
