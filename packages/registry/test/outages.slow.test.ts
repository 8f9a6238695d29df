import { setTimeout as sleep } from 'node:timers/promises';
import IoRedis from 'ioredis';
import { describeWith } from '../../../test/kit/programs.js';
import { REDIS, startShards } from '../../../test/kit/redis.js';
import { until } from '../../../test/kit/until.js';
import { createRedisStore } from '../src/index.js';
import { closeClient, connectClient, LIBRARIES } from './redis-clients.js';

const lasting = { name: 'test', maxKeys: 5000, ttlMs: 60_000, isState: (value): value is number => value > 0 };
const inARow = { ...lasting, name: 'row', afterGap: () => undefined };
const increment = (state = 0) => ({ state: state + 1, findings: [state + 1] });
const range = (length) => Array.from({ length }, (_, n) => n + 1);

let shards;
let clients = [];
async function open(library = 'ioredis', options = {}): Promise<any> {
  const ports = shards.map(({ relay }) => relay.port);
  clients.push(await connectClient(library, ports, options));
  return createRedisStore(clients.at(-1));
}
const recovery = (store) => until(() => store.trouble() !== 'store_down');
const fill = ({ server }) => server.ask('CONFIG SET maxmemory 1');
const empty = ({ server }) => server.ask('CONFIG SET maxmemory 0');

function useShards(count: number) {
  beforeAll(async () => (shards = await startShards(count)));
  afterEach(async () => {
    clients.forEach(closeClient);
    clients = [];
    for (const shard of shards) {
      shard.server.resume();
      await empty(shard);
      await shard.server.ask('FLUSHALL');
    }
  });
  afterAll(() => Promise.all(shards.flatMap(({ server, relay }) => [relay.stop(), server.stop()])));
}

describeWith(REDIS, 'on one server', () => {
  useShards(1);

  test.each(LIBRARIES)('%s: a write whose reply is lost with the connection takes effect once', async (library) => {
    const store = await open(library);
    shards[0].relay.loseReplyTo = 'INCRBY';
    const answer = await store.add(lasting, 'n', 10);
    expect(answer.stored ? await answer.stored : { before: 0, after: answer }).toEqual({ before: 0, after: 10 });
    await recovery(store);
    shards[0].relay.loseReplyTo = '"state":1';
    await store.step(lasting, 'a', increment);
    await recovery(store);
    expect([await store.add(lasting, 'n', 0), await store.step(lasting, 'a', increment)]).toEqual([10, [2]]);
  });

  test('amounts that are held get estimates at once, and the last one hears how the total rose', async () => {
    const [store, other] = [await open(), await open()];
    await store.add(lasting, 'n', 5);
    await other.add(lasting, 'n', 100);
    shards[0].server.pause();
    const estimates = [await store.add(lasting, 'n', 1), ...[2, 3, 0].map((n) => store.add(lasting, 'n', n))];
    expect([estimates.map(({ atLeast }) => atLeast), store.trouble()]).toEqual([[6, 8, 11, 11], 'store_down']);
    shards[0].server.resume();
    expect(await Promise.all(estimates.map(({ stored }) => stored))).toEqual([
      { before: 105, after: 106 },
      undefined,
      { before: 106, after: 111 },
      undefined,
    ]);
  });

  test('a total that the server lost in an outage is restored, but not one that is deleted later', async () => {
    const store = await open();
    await store.add(lasting, 'n', 5);
    await fill(shards[0]);
    const { stored } = await store.add(lasting, 'n', 2);
    await shards[0].server.ask('FLUSHALL');
    await empty(shards[0]);
    expect(await stored).toEqual({ before: 5, after: 7 });
    expect(await clients[0].pttl('mcp-instrument:v1:test:n')).toBeLessThan(lasting.ttlMs - 400);
    await shards[0].server.ask('FLUSHALL');
    expect(await store.add(lasting, 'n', 1)).toBe(1);
  });

  test('an amount that is held past the end of its total is not added to the next', async () => {
    const store = await open();
    const brief = { ...lasting, ttlMs: 2000 };
    await store.add(brief, 'n', 5);
    await fill(shards[0]);
    const { stored } = await store.add(brief, 'n', 2);
    expect(await stored).toEqual({ before: 5, after: 7 });
    await empty(shards[0]);
    await recovery(store);
    expect(await store.add(brief, 'n', 1)).toBe(1);
  });

  test('a missed step resets a count in a row for every process, and leaves other state alone', async () => {
    const [store, other] = [await open(), await open()];
    for (const pool of [inARow, lasting]) await other.step(pool, 'a', increment);
    await fill(shards[0]);
    expect(await store.step(lasting, 'b', increment)).toEqual([]);
    expect([store.step(inARow, 'a', increment), store.step(lasting, 'a', increment)]).toEqual([[], []]);
    // The other process has noticed nothing, and is quicker than the probe.
    await clients[0].ping();
    await empty(shards[0]);
    expect([await other.step(inARow, 'a', increment), await other.step(lasting, 'a', increment)]).toEqual([[1], [2]]);
  });

  test('after an outage, a count in a row from before it is not trusted, whoever missed a step', async () => {
    const store = await open();
    await store.step(inARow, 'a', increment);
    await fill(shards[0]);
    await store.step(inARow, 'b', increment);
    await empty(shards[0]);
    await recovery(store);
    expect([await store.step(inARow, 'a', increment), await store.step(inARow, 'a', increment)]).toEqual([[1], [2]]);
  });

  test('a finding waits for a process that is slower to reconnect, and may have missed a step', async () => {
    const store = await open();
    const slow = new IoRedis(shards[0].server.url, { retryStrategy: null }).on('error', () => {});
    clients.push(slow);
    const third = (state = 0) => ({ state: state + 1, findings: state === 2 ? ['third'] : [] });
    await slow.ping();
    await shards[0].server.kill();
    await store.step(inARow, 'b', third);
    await sleep(2000);
    await shards[0].server.start();
    await recovery(store);

    for (const key of ['a', 'a', 'c', 'c']) await store.step(inARow, key, third);
    await createRedisStore(slow).step(inARow, 'a', () => ({ state: undefined, findings: [] }));
    const findings = ['a', 'c'].map((key) => store.step(inARow, key, third));
    await slow.connect();
    expect(await Promise.all(findings)).toEqual([[], ['third']]);
  });

  test('past 1,000 busy keys, steps are missed at once, and that too resets a count in a row', async () => {
    const store = await open();
    await store.step(inARow, 'a', increment);
    const answers = range(3000).map((n) => store.step(lasting, `k${n}`, increment));
    expect(answers.filter((answer) => answer instanceof Promise)).toHaveLength(1000);
    expect([store.step(inARow, 'a', increment), store.trouble()]).toEqual([[], 'store_down']);
    await Promise.all(answers);
    await recovery(store);
    expect(await store.step(inARow, 'a', increment)).toEqual([1]);
  });

  test("past the pool's cap, held amounts are dropped from the owner with the most, and the loss is told", async () => {
    const store = await open();
    const small = { ...lasting, maxKeys: 10 };
    await fill(shards[0]);
    await store.add(small, 'ann', 7, 'ann');
    for (const n of range(1000)) store.add(small, `k${n}`, 1, 'mallory');
    await empty(shards[0]);
    await until(async () => (await store.add(small, 'k1000', 0)) === 1);
    expect([await store.add(small, 'ann', 0), store.trouble()]).toEqual([7, 'state_evicted']);
    expect(await clients[0].keys('*:test:*')).toHaveLength(10);
  });

  test('a step that throws fails alone', async () => {
    const store = await open();
    await expect(store.step(lasting, 'a', () => JSON.parse('{'))).rejects.toThrow();
    expect([await store.step(lasting, 'a', increment), store.trouble()]).toEqual([[1], undefined]);
  });

  test.each([
    ['every command', '+@all'],
    ['only the documented commands', '+eval +get +set +del +incrby +pexpire +ping +info'],
  ])("a user with %s is refused nothing, and steps get the server's time", async (_, commands) => {
    await shards[0].server.ask(`ACL SETUSER app reset on >secret ~mcp-instrument:v1:* ${commands}`);
    const store = await open('ioredis', { username: 'app', password: 'secret' });
    await shards[0].server.ask('ACL LOG RESET');
    const origin = jest.spyOn(performance, 'timeOrigin', 'get').mockReturnValue(performance.timeOrigin + 60_000);
    const [clock] = await store.step(inARow, 'a', (_, clock) => ({ state: 1, findings: [clock] }));
    origin.mockRestore();
    expect(Math.abs(performance.now() + clock.offsetMs - Date.now())).toBeLessThan(clock.errorMs + 1000);

    await fill(shards[0]);
    const { stored } = await store.add(lasting, 'n', 2);
    store.step(inARow, 'a', increment);
    await empty(shards[0]);
    await stored;
    expect([await store.add(lasting, 'n', 3), await store.step(inARow, 'a', increment)]).toEqual([5, [1]]);
    expect(await shards[0].server.ask('ACL LOG')).toBe('*0\r\n');
  });
});

describeWith(REDIS, 'on a cluster', () => {
  useShards(3);

  test.each(LIBRARIES)("%s: a client's key prefix is allowed for", async (library) => {
    for (const keyPrefix of ['app:', '{app}:', 'läden:']) {
      const store = await open(library, { keyPrefix });
      const answers = range(20).flatMap((n) => [
        store.add(lasting, `n${n}`, 1),
        store.step(inARow, `a${n}`, increment),
      ]);
      expect((await Promise.all(answers)).flat()).toEqual(range(40).fill(1));
    }
  });

  test.each(LIBRARIES)('%s: one full shard holds up only its own keys, and loses nothing', async (library) => {
    const store = await open(library);
    const keys = range(30).map((n) => `k${n}`);
    const round = () => Promise.all(keys.map((key) => store.add(lasting, key, 1)));
    const steps = async () => (await Promise.all(keys.map((key) => store.step(inARow, key, increment)))).flat();
    await fill(shards[1]);
    await Promise.all([round(), steps()]);
    // Past the first probe, which must not take a healthy shard's word.
    await sleep(600);
    const [totals, counts] = [await round(), await steps()];
    for (const answered of [totals.filter((total) => total === 2), counts.filter((count) => count === 2)]) {
      expect(answered.length).toBeGreaterThan(10);
      expect(answered.length).toBeLessThan(30);
    }
    await empty(shards[1]);
    await recovery(store);
    expect(await round()).toEqual(keys.map(() => 3));
  });
});
