// Telling retries from fan-out, on one clock and on several, and counting on after a store has missed calls.
import fc from 'fast-check';
import { ThrashLedger } from '../src/thrash/ledger.js';
import { SUCCEEDED, THRASH_DEFAULTS, thrashAfterGap, thrashStep } from '../src/thrash/rule.js';

const failure = (startedAt, argumentsDigest, more = {}): any => ({
  outcome: 'error',
  fingerprint: 'f',
  argumentsDigest,
  startedAt,
  tokens: 0,
  costUsd: 0,
  traceId: '',
  spanId: '',
  ...more,
});

/**
 * Plays a script in which a letter is a call with those arguments that fails in 1 ms, `+` sends the next call together
 * with the last, and a space is a model's turn. Gives the number and kind of each call that reports a loop.
 */
function reports(script: string, machineOf: (n: number) => any = () => ({ skew: 0 })) {
  let [state, time, n] = [undefined, 1.8e12, 0];
  const found = [];
  for (const act of script) {
    if (act === ' ') time += 800;
    else if (act === '+') time -= 3;
    else {
      const { skew, clock } = machineOf(++n);
      const call = failure(time + skew, `#${act}`, { epochOffset: skew });
      const stepped = thrashStep(state, call, time + skew + 1, THRASH_DEFAULTS, clock);
      state = JSON.parse(JSON.stringify(stepped.state));
      for (const { stage, kind } of stepped.findings) if (stage !== 'ongoing') found.push(`${n} ${kind}`);
      time += 3;
    }
  }
  return found;
}

test.each([
  ['abcde', []],
  ['abcdefghijklmnopqrstuvwxyz'.repeat(5), []],
  ['abcde fghij', []],
  ['aabbcc', []],
  ['a+a+a+a', []],
  ['ab+b+b+b', []],
  ['aaa', ['3 identical']],
  ['a a a', ['3 identical']],
  ['a+a+aa+a+aa+a+a', ['7 identical']],
  ['abbb', ['4 varied']],
  ['abcabcabc', ['7 identical']],
  ['a b c', ['3 varied']],
  ['abc def ghi', ['7 varied']],
])('the script "%s" reports %j', (script, expected) => {
  expect(reports(script)).toEqual(expected);
});

test('clocks that differ by seconds change no verdict', () => {
  const script = fc.string({ unit: fc.constantFrom('a', 'a', 'b', 'c', 'd', ' ', 'a+a'), minLength: 4, maxLength: 30 });
  const skews = fc.array(fc.integer({ min: -5000, max: 5000 }), { minLength: 3, maxLength: 3 });
  const wobble = fc.infiniteStream(fc.integer({ min: -2, max: 2 }));
  fc.assert(
    fc.property(script, skews, wobble, (script, skews, wobble) => {
      // Each machine knows the store's time to within 0.2 ms, and measures it again for each call.
      const machineOf = (n) => ({
        skew: skews[n % 3],
        clock: { id: n % 3, offsetMs: wobble.next().value / 10, errorMs: 0.2 },
      });
      expect(reports(script, machineOf)).toEqual(reports(script));
    }),
    { seed: 3, numRuns: 300 },
  );
});

test('one process tells its own parallel calls from retries, however roughly it knows the time', () => {
  const machineOf = (n) => ({ skew: 1000, clock: { id: 1, offsetMs: n % 2 ? 20 : -20, errorMs: 50 } });
  expect([reports('a+a+a+a', machineOf), reports('aaa', machineOf)]).toEqual([[], ['3 identical']]);
});

test('whichever calls a store misses, each report is of a real loop, and no loop is counted or reported more', () => {
  const calls = fc.array(fc.record({ ok: fc.nat(5).map((n) => n === 0), missed: fc.nat(5).map((n) => n === 0) }), {
    minLength: 20,
  });
  const counts = fc.record({ threshold: fc.integer({ min: 1, max: 4 }), reEmitAfter: fc.integer({ min: 1, max: 6 }) });
  fc.assert(
    fc.property(calls, counts, (calls, counts) => {
      const options = { ...THRASH_DEFAULTS, ...counts };
      let state;
      let [inARow, detected, reported] = [0, 0, 0];
      for (const [n, { ok, missed }] of calls.entries()) {
        [inARow, detected, reported] = ok ? [0, 0, 0] : [inARow + 1, detected, reported];
        if (missed) {
          state &&= thrashAfterGap(state, options);
          continue;
        }
        const stepped = thrashStep(state, ok ? SUCCEEDED : failure(n * 10, '#a'), n * 10 + 1, options);
        state = stepped.state;
        for (const { stage } of stepped.findings) {
          detected += stage === 'detected' ? 1 : 0;
          reported += stage === 'ongoing' ? 0 : 1;
          expect(inARow).toBeGreaterThanOrEqual(options.threshold + (reported - 1) * options.reEmitAfter);
        }
        expect(detected).toBeLessThanOrEqual(1);
      }
    }),
    { seed: 4, numRuns: 500 },
  );
});

test("an owner with many loops does not push another's out of the active ones", () => {
  const ledger = new ThrashLedger();
  const loop: any = { stage: 'detected', wastedTokens: 0, wastedCostUsd: 0 };
  ledger.record('ann', 'tool', failure(0, '#a'), loop, 100, 'ann');
  for (let n = 0; n < 20_000; n++) ledger.record(`k${n}`, 'tool', failure(1, '#a'), loop, 101, 'mallory');
  ledger.clear('ann');
  expect(ledger.summary(2).activeLoops).toBe(9999);
});

test.each([
  ['each retry overtakes the last cancellation', [0, 1000, 2000], 1030, 3],
  ['the same after short waits', [0, 40, 80], 45, 3],
  ['they were sent together', [0, 5, 10], 40, 1],
  ['each was sent while the last was still awaited', [0, 600, 700], 1000, 1],
])('of three cancelled calls, where %s', (_, starts, ms, length) => {
  let state;
  for (const start of starts)
    ({ state } = thrashStep(state, failure(start, '#a', { cancelled: true }), start + ms, THRASH_DEFAULTS));
  expect(state).toMatchObject([{ length, startedAt: 0, endedAt: starts[2] + ms }]);
});
