import fc from 'fast-check';
import { createMemoryStore, createRegistry, digest } from '../src/index.js';

test('the registry behaves like a plain list in order of use, with a cap and an idle limit', () => {
  const uses = fc.array(fc.record({ key: fc.constantFrom(...'abcde'), after: fc.nat(60) }), { maxLength: 60 });
  fc.assert(
    fc.property(uses, (steps) => {
      let time = 0;
      let list = [];
      const registry = createRegistry({ maxKeys: 3, ttlMs: 100, now: () => time });
      for (const [n, { key, after }] of steps.entries()) {
        time += after;
        const expected = list.filter(({ usedAt }) => time - usedAt >= 100).map(() => 'ttl');
        list = list.slice(expected.length);
        const kept = list.find((entry) => entry.key === key);
        expect(registry.peek(key)).toBe(kept?.value);
        list = [...list.filter((entry) => entry !== kept), { key, value: kept?.value ?? n, usedAt: time }];
        if (list.length > 3) expected.push(list.shift() && 'cap');

        const reasons = [];
        expect(
          registry.use(
            key,
            () => n,
            (reason) => reasons.push(reason),
          ),
        ).toBe(list.at(-1).value);
        expect([reasons, registry.size]).toEqual([expected, list.length]);
      }
    }),
    { seed: 1 },
  );
});

test('by default it holds 1,000 keys for 24 hours', () => {
  let time = 0;
  const registry = createRegistry({ now: () => time });
  for (let n = 0; n <= 1000; n++) registry.use(`k${n}`, () => n);
  expect([registry.size, registry.wasPushedOut('k0'), registry.wasPushedOut('k1')]).toEqual([1000, true, false]);
  time = 86_399_999;
  expect([registry.peek('k1'), registry.wasPushedOut('k0')]).toEqual([1, false]);
  time++;
  expect(registry.peek('k1')).toBeUndefined();
});

test.each([{ maxKeys: 0 }, { maxKeys: 1.5 }, { ttlMs: -1 }, { ttlMs: '5' }, { now: 5 }, { ttl: 5 }])(
  '%j is refused by name',
  (options: any) => {
    expect(() => createRegistry(options)).toThrow(new RegExp(`^options.${Object.keys(options)[0]} `));
  },
);

test('a digest keeps the parts of a tuple apart', () => {
  const digests = [
    digest('a|b', 'c'),
    digest('a', 'b|c'),
    digest('a","b'),
    digest('a', 'b'),
    digest(['a', 'b']),
    digest(1),
    digest('1'),
  ];
  expect(new Set(digests).size).toBe(digests.length);
});

test('the memory store bounds each pool by itself, and owns up only to losing state that was live', () => {
  let time = 0;
  const store = createMemoryStore({ now: () => time });
  const [small, other] = ['small', 'other'].map((name) => ({ name, maxKeys: 2, ttlMs: 1e9, liveMs: 10 }));
  store.add(other, 'a', 7);
  for (const key of 'abc') {
    time += 10;
    store.add(small, key, 1);
  }
  expect([store.add(small, 'a', 0), store.add(other, 'a', 0), store.trouble()]).toEqual([0, 7, undefined]);
  for (const key of 'de') store.add(small, key, 1);
  expect(store.trouble()).toBe('state_evicted');
  time += 3_600_000;
  expect(store.trouble()).toBeUndefined();
});
