import fc from 'fast-check';
import { createMemoryStore, FairMap } from '../src/index.js';

const pool = { name: 'test', maxKeys: 100, ttlMs: 60_000, isState: (value): value is number => value > 0 };
const increment = (state = 0) => ({ state: state + 1, findings: [state + 1] });

test('an owner with 10,000 keys pushes out only its own', () => {
  const store = createMemoryStore();
  const states = { ...pool, name: 'states' };
  const users = Array.from({ length: 90 }, (_, n) => `user ${n}`);
  const use = (key, owner) => [store.add(pool, key, 1, owner), store.step(states, key, increment, owner)];
  for (const user of users) use(user, user);
  for (let n = 0; n < 10_000; n++) use(`flood ${n}`, 'mallory');
  expect(users.map((user) => use(user, user))).toEqual(users.map(() => [2, [2]]));
  expect([use('flood 9999', 'mallory'), store.trouble()]).toEqual([[2, [2]], 'state_evicted']);
});

test('keys that are no longer live go before those of the largest owner', () => {
  let now = 0;
  const store = createMemoryStore({ now: () => now });
  const brief = { ...pool, liveMs: 1000 };
  for (let n = 0; n < 100; n++) store.step(brief, `old ${n}`, increment, `user ${n}`);
  now = 1000;
  for (let n = 0; n < 50; n++) store.step(brief, `new ${n}`, increment, 'ann');
  expect([store.step(brief, 'new 0', increment, 'ann'), store.trouble()]).toEqual([[2], undefined]);
});

test('the key that is dropped is always the least recently used of a largest owner', () => {
  const operation = fc.tuple(fc.constantFrom('set', 'set', 'get', 'delete'), fc.nat(30));
  fc.assert(
    fc.property(fc.array(operation, { minLength: 200 }), fc.integer({ min: 1, max: 12 }), (operations, max) => {
      const map = new FairMap<number>();
      const ownerOf = (key: number) => (key < 3 ? undefined : String(Math.floor(Math.sqrt(key))));
      let byUse: number[] = [];
      for (const [name, key] of operations) {
        const present = byUse.includes(key);
        if (name === 'get') expect(map.get(String(key))).toBe(present ? key : undefined);
        else if (name === 'set') map.set(String(key), key, ownerOf(key));
        else map.delete(String(key));
        byUse = byUse.filter((other) => other !== key);
        if (name === 'set' || (name === 'get' && present)) byUse.push(key);

        const shareOf = (one: number) => byUse.filter((other) => ownerOf(other) === ownerOf(one));
        const largest = Math.max(...byUse.map((one) => shareOf(one).length));
        for (const dropped of map.trim(max)) {
          expect([shareOf(dropped).length, largest > 1 ? shareOf(dropped)[0] : byUse[0]]).toEqual([largest, dropped]);
          byUse = byUse.filter((other) => other !== dropped);
        }
        expect([map.size, map.size <= max]).toEqual([byUse.length, true]);
      }
    }),
    { seed: 1, numRuns: 40 },
  );
});
