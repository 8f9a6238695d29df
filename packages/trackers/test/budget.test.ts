import { createMemoryStore } from '@x/registry';
import { trackBudget } from '../src/cost/budget.js';

const spend = (usd: number) => ({ namespace: 'shop', caller: undefined, tool: 'ask', usd });

/** Spends $1 of a $5 budget on a store that is away, which later tells how the total really rose. */
async function duringOutage(estimateUsd: number, rise: [number, number] | undefined) {
  const stored = Promise.resolve(rise && { before: rise[0] * 1e9, after: rise[1] * 1e9 });
  const store: any = { add: () => ({ atLeast: estimateUsd * 1e9, stored }) };
  const late = [];
  const now = await trackBudget(store, spend(1), { perToolUsd: 5 }, (overrun) => late.push(overrun));
  await stored;
  return [now, late].map((overruns) => overruns.map(({ spentUsd, crossed }) => [spentUsd, crossed]));
}

test('an estimate past the limit marks the call, and the alert waits for the true total', async () => {
  expect(await duringOutage(6, [5, 6])).toEqual([[[6, false]], [[6, true]]]);
});

test("a limit that is crossed only with other processes' spend alerts late", async () => {
  expect(await duringOutage(1, [4, 8])).toEqual([[], [[8, true]]]);
});

test.each<[string, [number, number] | undefined]>([
  ['another process crossed the limit', [6, 7]],
  ['the total only reached the limit', [4, 5]],
  ['a later spend will hear of the rise', undefined],
])('there is no late alert if %s', async (_, rise) => {
  expect((await duringOutage(6, rise))[1]).toEqual([]);
});

test('a store that answers gives no late alert', () => {
  const onLate = jest.fn();
  const overruns = trackBudget(createMemoryStore(), spend(6), { perToolUsd: 5 }, onLate);
  expect([overruns, onLate.mock.calls]).toEqual([[{ scope: 'tool', limitUsd: 5, spentUsd: 6, crossed: true }], []]);
});
