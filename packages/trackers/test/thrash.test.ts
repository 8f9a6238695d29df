import { createMemoryStore } from '@x/registry';
import fc from 'fast-check';
import { Caller, digestJson, THRASH_DEFAULTS, ThrashLedger, trackThrash } from '../src/index.js';
import { SUCCEEDED, thrashStep } from '../src/thrash/rule.js';

const failure = (startedAt, more = {}) => ({
  outcome: 'error',
  fingerprint: 'f',
  argumentsDigest: 'same',
  badInput: false,
  startedAt,
  tokens: 0,
  costUsd: 0,
  traceId: '',
  spanId: '',
  ...more,
});

/** Runs calls given as [start, end, more] or 'success', and gives the positions at which a loop is reported. */
function reported(calls, options = {}) {
  let state;
  return calls.flatMap((call, n) => {
    const observed = call === 'success' ? SUCCEEDED : failure(call[0], call[2]);
    const stepped = thrashStep(Object.freeze(state), observed, call[1], { ...THRASH_DEFAULTS, ...options });
    state = stepped.state;
    return stepped.findings.filter(({ stage }) => stage !== 'ongoing').map(() => n + 1);
  });
}
const inARow = (length, more?) => Array.from({ length }, (_, n) => [n * 10, n * 10 + 5, more]);

test.each([
  ['the third failure, and every third after it', inARow(10), {}, [3, 6, 9]],
  ['by the threshold and interval given', inARow(7), { threshold: 2, reEmitAfter: 5 }, [2, 7]],
  ['the fifth for bad arguments', inARow(8, { badInput: true }), {}, [5, 8]],
  ['never across a success', [[0, 1], [2, 3], 'success', [4, 5], [6, 7]], {}, []],
  [
    'each fingerprint by itself',
    inARow(6).map(([start, end], n) => [start, end, { fingerprint: `f${n % 2}` }]),
    {},
    [5, 6],
  ],
  [
    'across pauses of exactly the window',
    [
      [0, 1],
      [60_001, 60_002],
      [120_002, 120_003],
    ],
    {},
    [3],
  ],
  [
    'never across a longer pause',
    [
      [0, 1],
      [2, 3],
      [60_004, 60_005],
    ],
    {},
    [],
  ],
  [
    'for calls that each take longer than the window',
    [
      [0, 3e5],
      [3e5 + 1, 6e5],
      [6e5 + 1, 9e5],
    ],
    {},
    [3],
  ],
  [
    'never for fan-out',
    [
      [0, 5],
      [1, 6],
      [2, 7],
      [3, 8],
    ],
    {},
    [],
  ],
  [
    'once for the third round of fan-out',
    [
      [0, 5],
      [0, 6],
      [10, 15],
      [10, 16],
      [20, 25],
      [20, 26],
    ],
    {},
    [5],
  ],
  [
    'also when calls reach the store out of order',
    [
      [10, 15],
      [0, 5],
      [20, 25],
    ],
    {},
    [3],
  ],
])('a loop is reported %s', (_, calls, options, expected) => {
  expect(reported(calls, options)).toEqual(expected);
});

test('a caller whose every failure is new keeps a state of fixed size', () => {
  let state;
  for (let n = 0; n < 100; n++)
    ({ state } = thrashStep(state, failure(n, { fingerprint: `f${n}` }), n, THRASH_DEFAULTS));
  expect(state).toHaveLength(8);
});

test('arguments have one digest whatever their key order, and another when a value differs', () => {
  const reversed = (value) =>
    value && typeof value === 'object' && !Array.isArray(value)
      ? Object.fromEntries(
          Object.entries(value)
            .reverse()
            .map(([key, item]) => [key, reversed(item)]),
        )
      : value;
  fc.assert(
    fc.property(fc.jsonValue(), fc.jsonValue(), (a, b) => {
      expect(digestJson(reversed(a))).toBe(digestJson(a));
      expect(digestJson([a, '1', b])).not.toBe(digestJson([a, 1, b]));
    }),
    { seed: 2 },
  );
});

test('the summary ranks offenders, and keeps its totals when it must forget some', () => {
  const ledger = new ThrashLedger();
  const loop: any = { stage: 'detected', wastedTokens: 2, wastedCostUsd: 1 };
  for (let n = 0; n < 30_000; n++)
    ledger.record(`k${n}`, 'tool', failure(0, { fingerprint: n % 3 ? `f${n}` : 'worst' }), loop, n);
  const summary = ledger.summary(29_990);
  expect(summary).toMatchObject({ activeLoops: 10, totalLoopsDetected: 30_000, totalWastedTokens: 60_000 });
  expect(summary.topOffenders).toHaveLength(5);
  expect(summary.topOffenders[0]).toMatchObject({ fingerprint: 'worst', loops: 10_000 });
});

test.each([1, 2, 3])('among 1,000 interleaved callers, every planted loop is found and no other (seed %i)', (seed) => {
  const numbers = fc.sample(fc.noBias(fc.integer({ min: 1, max: 2000 })), { seed, numRuns: 30_000 });
  const random = () => numbers.pop();
  const OUTAGE_AT = 40_000;
  // F fails, S succeeds, C is cancelled, W is a wave of five failures at once, P is a long pause, G fails otherwise.
  const LOOPING = ['FFF', 'FFFFF', 'SFFFS', 'FCFCF', 'WWW', 'FGFGF'];
  const INNOCENT = ['FFS', 'FFSFF', 'W', 'WW', 'CCCC', 'FFPFF', 'FGFG', 'SSS'];
  const ends = [];
  const planted = [];
  for (let caller = 0; caller < 1000; caller++) {
    const script = [...LOOPING, ...INNOCENT][random() % (LOOPING.length + INNOCENT.length)];
    if (LOOPING.includes(script)) planted.push(caller);
    let time = random() * 10;
    for (const act of script) {
      const calls = Array.from({ length: act === 'W' ? 5 : 1 }, () => ({
        caller,
        act,
        start: time,
        end: time + random(),
      }));
      if (act === 'P') time += 61_000;
      else if (act !== 'C') ends.push(...calls);
      time = Math.max(time, ...calls.map(({ end }) => end)) + random();
    }
    ends.push({ caller, act: 'outage', start: OUTAGE_AT + caller, end: OUTAGE_AT + caller + random() });
  }

  let now = 0;
  const store = createMemoryStore({ now: () => now });
  const found = [];
  for (const { caller, act, start, end } of ends.sort((a, b) => a.end - b.end)) {
    now = end;
    const call = act === 'S' ? SUCCEEDED : failure(start, { fingerprint: act === 'W' ? 'F' : act });
    const loops: any = trackThrash(store, new Caller(caller).key('tool'), call, end, THRASH_DEFAULTS);
    if (loops[0]?.stage === 'detected') found.push(caller);
  }
  expect(planted.length).toBeGreaterThan(300);
  expect(found.sort((a, b) => a - b)).toEqual(planted);
});

test('arguments that differ in one small way have different digests', () => {
  const variants = [];
  for (let a = 0; a < 30; a++)
    for (let b = 0; b < 30; b++) variants.push({ a, b }, [a, b], { a: { b }, c: a }, [[a], b], `${a},${b}`);
  expect(new Set(variants.map(digestJson)).size).toBe(variants.length);
});
