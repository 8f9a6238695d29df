import { addCosts, costOfReport, costTracker } from '../src/index.js';

const settings = costTracker.configure({ pricing: { house: { inputPer1M: 1, outputPer1M: 1 } } });
const cost = (model) =>
  costOfReport({ model, usage: { prompt_tokens: 1e6, completion_tokens: 1e5 } }, settings, Date.UTC(2026, 11));

test.each([
  ['gpt-4o', 'gpt-4o', 'gpt-4o', 'known', 7],
  ['gpt-4o', 'gpt-4o-mini', undefined, 'known', 3.71],
  ['gpt-4o', 'house', undefined, 'user_override', 4.6],
  ['gpt-4o', 'unlisted', undefined, 'unknown', 3.5],
  ['unlisted', 'unlisted', 'unlisted', 'unknown', undefined],
])('%s and %s add up to the model %s, %s, $%s', (a, b, model, status, usd) => {
  for (const sum of [addCosts(cost(a), cost(b)), addCosts(cost(b), cost(a))]) {
    expect(sum).toEqual({
      usage: { inputTokens: 2e6, outputTokens: 2e5, model },
      price: { status, usd: usd && expect.closeTo(usd, 9) },
    });
  }
});

test.each([undefined, null, 'gpt-4o', { model: 'gpt-4o' }, { usage: { cpu: 1 } }])('%j is no report', (report) => {
  expect(costOfReport(report, settings, 0)).toBeUndefined();
});
