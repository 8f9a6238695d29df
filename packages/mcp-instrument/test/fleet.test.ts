import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describeWith } from '../../../test/kit/programs.js';
import { REDIS } from '../../../test/kit/redis.js';
import { createRedisStore, flush, instrumentMcpServer } from '../src/index.js';
import { useFleet } from './kit/fleet.js';
import { ask, call, connect, failed, lowLevelWith, v1 } from './kit/sdks.js';
import { useTelemetry } from './kit/telemetry.js';

const otel = useTelemetry();

describeWith(REDIS, 'a fleet on one Redis', () => {
  const { shared, fleet } = useFleet();

  test('three processes behind a round-robin see one loop, on the third call, once, and store no content', async () => {
    const members = await fleet('ioredis', 'iovalkey', 'redis');
    await members[0].post('tools/list');
    const seen = [];
    for (let n = 0; n < 5; n++) seen.push((await members[n % 3].fail('SECRET')).length);
    expect(seen).toEqual([0, 0, 1, 0, 0]);
    expect((await members[2].order()).findings).toMatchObject([
      { eventName: 'mcp.loop.detected', 'mcp.loop.length': 3 },
    ]);
    const keys = await shared.admin.keys('*');
    expect(keys.filter((key) => key.includes(':thrash:'))).toHaveLength(1);
    expect(String([keys, await shared.admin.mget(keys)])).not.toContain('SECRET');
  });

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
          store: createRedisStore(shared.admin),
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
      const keys = (await shared.admin.keys('*')).filter((key) => !/:(receipt|repeats):/.test(key)).sort();
      const written = Object.fromEntries(
        await Promise.all(keys.map(async (key) => [key, JSON.parse(await shared.admin.get(key))])),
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
      for (const [key, value] of Object.entries(stored)) await shared.admin.set(key, JSON.stringify(value));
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
