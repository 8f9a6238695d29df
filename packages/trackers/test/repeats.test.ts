import fc from 'fast-check';
import { repeatStep } from '../src/repeats/rule.js';
import { THRASH_DEFAULTS } from '../src/thrash/rule.js';

/** Each call is a letter, and gives a result of its own. Gives the loops that are detected, and the results read. */
function run(calls: string[]) {
  let state;
  let looks = 0;
  const detected = calls.flatMap((name, n) => {
    const call = {
      toolKey: name,
      label: name,
      argumentsDigest: '',
      succeeded: true,
      tokens: 0,
      costUsd: 0,
      traceId: '',
      spanId: '',
    };
    const stepped = repeatStep(
      state,
      { ...call, resultDigest: () => (looks++, name) },
      [2 * n, 2 * n + 1],
      THRASH_DEFAULTS,
    );
    state = JSON.parse(JSON.stringify(stepped.state));
    return stepped.findings.filter(({ stage }) => stage === 'detected').map(({ tools }) => [n, tools.join('')]);
  });
  return { detected, looks };
}

/** The same by regular expressions on all calls so far: a round that ends the text, and did not end it a call before. */
function oracle(calls: string[]) {
  return calls.flatMap((_, n) =>
    [1, 2, 3, 4].flatMap((period) => {
      const loop = new RegExp(`(.{${period}})\\1{${period === 1 ? 4 : 2}}$`);
      const round = loop.exec(calls.slice(0, n + 1).join(''))?.[1];
      return round && !/^(.+)\1+$/.test(round) && !loop.test(calls.slice(0, n).join('')) ? [[n, round]] : [];
    }),
  );
}

test('loops are detected where a search of the whole history finds them', () => {
  const round = fc.array(fc.constantFrom('a', 'b', 'c'), { minLength: 1, maxLength: 5 });
  const history = fc.array(fc.tuple(round, fc.integer({ min: 1, max: 6 })), { maxLength: 5 });
  let loops = 0;
  const check = (parts) => {
    const calls = parts.flatMap(([it, times]) => Array(times).fill(it).flat());
    expect(run(calls).detected).toEqual(oracle(calls));
    loops += oracle(calls).length;
  };
  fc.assert(fc.property(history, check), { seed: 3, numRuns: 300 });
  expect(loops).toBeGreaterThan(200);
});

test('a result is looked at only where its call was made just before', () => {
  expect([run([...'abcdefabcdef']).looks, run([...'abca']).looks]).toEqual([0, 2]);
});
