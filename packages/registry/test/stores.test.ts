import { setTimeout as sleep } from 'node:timers/promises';
import { describeWith } from '../../../test/kit/programs.js';
import { REDIS, startRedis } from '../../../test/kit/redis.js';
import { until } from '../../../test/kit/until.js';
import { createMemoryStore, createRedisStore } from '../src/index.js';
import { closeClient, connectClient, LIBRARIES } from './redis-clients.js';

const pool = {
  name: 'test',
  maxKeys: 5000,
  ttlMs: 60_000,
  isState: (value): value is number => typeof value === 'number',
};
const increment = (state = 0) => ({ state: state + 1, findings: [state + 1] });
const read = (state) => ({ state, findings: [state] });
const range = (length) => Array.from({ length }, (_, n) => n + 1);

/** What every store must do. */
function behavesLikeAStore(open: () => any) {
  test('a step sees the last state of its own pool and key, and undefined removes it', async () => {
    const store = await open();
    expect([await store.step(pool, 'a', increment), await store.step(pool, 'a', increment)]).toEqual([[1], [2]]);
    expect([await store.step(pool, 'b', read), await store.step({ ...pool, name: 'other' }, 'a', read)]).toEqual([
      [undefined],
      [undefined],
    ]);
    await store.step(pool, 'a', () => ({ state: undefined, findings: [] }));
    expect(await store.step(pool, 'a', read)).toEqual([undefined]);
  });

  test('concurrent steps and amounts each get their own total, in order', async () => {
    const store = await open();
    expect((await Promise.all(range(200).map(() => store.step(pool, 'a', increment)))).flat()).toEqual(range(200));
    expect(await Promise.all(range(5000).map(() => store.add(pool, 'n', 1)))).toEqual(range(5000));
    expect(await store.add(pool, 'big', 4e15)).toBe(4e15);
    expect([await store.add(pool, 'big', 1), store.trouble()]).toEqual([4e15 + 1, undefined]);
  });

  test('a total lasts from its first amount, however often it is added to', async () => {
    const store = await open();
    const brief = { ...pool, ttlMs: 200 };
    expect(await store.add(brief, 'n', 0)).toBe(0);
    await store.add(brief, 'n', 1000);
    await until(async () => (await store.add(brief, 'n', 1)) < 1000);
    expect(await store.add(brief, 'n', 0)).toBeLessThan(1000);
  });

  test('a state that is left alone expires', async () => {
    const store = await open();
    await store.step({ ...pool, ttlMs: 20 }, 'a', increment);
    await sleep(50);
    expect(await store.step({ ...pool, ttlMs: 20 }, 'a', read)).toEqual([undefined]);
  });
}

describe('the memory store', () => {
  behavesLikeAStore(createMemoryStore);

  test('answers synchronously', () => {
    const store = createMemoryStore();
    expect([store.step(pool, 'a', increment), store.add(pool, 'n', 2)]).toEqual([[1], 2]);
  });
});

for (const name of LIBRARIES) {
  describeWith(REDIS, `the Redis store with ${name}`, () => {
    let redis, admin, clients;
    beforeEach(async () => {
      redis = await startRedis();
      clients = [(admin = await connectClient('ioredis', [redis.port]))];
    });
    afterEach(async () => {
      clients.forEach(closeClient);
      await redis.stop();
    });
    async function open() {
      const client = await connectClient(name, [redis.port]);
      clients.push(client);
      return createRedisStore(client);
    }

    behavesLikeAStore(open);

    test('one client gives one store', async () => {
      expect(await open()).toBe(createRedisStore(clients[1]));
    });

    test('steps from three connections never lose an update', async () => {
      const stores = [await open(), await open(), await open()];
      const seen = [];
      for (let round = 0; round < 30; round++)
        seen.push(...(await Promise.all(stores.map((store) => store.step(pool, 'a', increment)))));
      expect(seen.flat().sort((a, b) => a - b)).toEqual(range(90));
    });

    test('keys carry the format version and expire, and a step that changes nothing renews its key', async () => {
      const store = await open();
      await store.step(pool, 'a', increment);
      await store.add(pool, 'n', 5);
      await store.add(pool, 'never', 0);
      await store.step({ ...pool, ttlMs: 120_000 }, 'a', read);
      const keys = (await admin.keys('*:test:*')).sort();
      expect(keys).toEqual(['mcp-instrument:v1:test:a', 'mcp-instrument:v1:test:n']);
      expect(await admin.mget(keys)).toEqual(['{"v":1,"state":1}', '5']);
      expect(await Promise.all(keys.map(async (key) => Math.ceil((await admin.pttl(key)) / 60_000)))).toEqual([2, 1]);
      for (const key of await admin.keys('*')) expect(await admin.pttl(key)).not.toBe(-1);
    });

    test('a corrupt value, or one of another version, is ignored and replaced', async () => {
      const store = await open();
      const values = [
        '{',
        'null',
        '{"v":2,"state":5}',
        '{"v":1,"state":"five"}',
        '-1.5',
        '9'.repeat(30),
        Buffer.from([0xff, 0xfe]),
      ];
      const spoilers = [...values.map((value) => (key) => admin.set(key, value)), (key) => admin.lpush(key, 'list')];
      for (const [n, spoil] of spoilers.entries()) {
        for (const key of [`a${n}`, `n${n}`]) await spoil(`mcp-instrument:v1:test:${key}`);
        expect([await store.step(pool, `a${n}`, increment), await store.step(pool, `a${n}`, increment)]).toEqual([
          [1],
          [2],
        ]);
        expect([await store.add(pool, `n${n}`, 3), await store.add(pool, `n${n}`, 3)]).toEqual([3, 6]);
      }
      expect(store.trouble()).toBeUndefined();
    });
  });
}
