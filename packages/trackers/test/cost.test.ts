import { createMemoryStore } from '@x/registry';
import { parseUsage } from '../src/cost/usage.js';
import { Caller, priceUsage, readUsage, trackBudget } from '../src/index.js';

const NOW = Date.UTC(2026, 11, 1, 12);
const counts = (usage) =>
  usage && [usage.inputTokens, usage.outputTokens, usage.cacheReadTokens, usage.cacheWriteTokens];

test.each([
  [
    'Anthropic',
    { input_tokens: 50, output_tokens: 20, cache_read_input_tokens: 40, cache_creation_input_tokens: 10 },
    [100, 20, 40, 10],
  ],
  [
    'Anthropic without a cache',
    { input_tokens: 100, output_tokens: 20, cache_read_input_tokens: null, cache_creation: null },
    [100, 20, 0, 0],
  ],
  [
    'OpenAI chat',
    { prompt_tokens: 100, completion_tokens: 20, total_tokens: 120, prompt_tokens_details: { cached_tokens: 40 } },
    [100, 20, 40, 0],
  ],
  [
    'OpenAI responses',
    { input_tokens: 100, output_tokens: 20, input_tokens_details: { cached_tokens: 40 } },
    [100, 20, 40, 0],
  ],
  ['Mistral', { promptTokens: 100, completionTokens: 20 }, [100, 20, 0, 0]],
  ['OpenAI embeddings', { prompt_tokens: 100, total_tokens: 100 }, [100, 0, 0, 0]],
  [
    'Gemini',
    { promptTokenCount: 100, candidatesTokenCount: 5, thoughtsTokenCount: 15, cachedContentTokenCount: 40 },
    [100, 20, 40, 0],
  ],
  [
    'Bedrock',
    { inputTokens: 50, outputTokens: 20, cacheReadInputTokens: 40, cacheWriteInputTokens: 10 },
    [100, 20, 40, 10],
  ],
])('usage is read as %s spells it', (_, usage, expected) => {
  expect(counts(parseUsage(usage))).toEqual(expected);
});

test.each([-1, 1.5, NaN, Infinity, 1e12, '10', {}])('a count of %p voids the report', (count) => {
  expect(parseUsage({ input_tokens: 10, output_tokens: count })).toBeUndefined();
});

test.each([{}, [], 'text', { cpu: 5 }, { prompt_tokens: 1, prompt_tokens_details: { cached_tokens: 2 } }])(
  '%j is no usage',
  (usage) => {
    expect(parseUsage(usage)).toBeUndefined();
  },
);

test('the model may be in or beside the usage, and content is read only on request', () => {
  const usage = { input_tokens: 1, output_tokens: 1 };
  expect(readUsage({ _meta: { usage, model: 'beside' } }).model).toBe('beside');
  expect(readUsage({ usage: { ...usage, model: ' in ' }, model: 'beside' }).model).toBe('in');
  const gemini = JSON.stringify({ usageMetadata: { promptTokenCount: 1 }, modelVersion: 'g' });
  const texts = ['"usage" is no JSON', gemini].map((text) => ({ type: 'text', text }));
  for (const result of [{ structuredContent: { usage, model: 'g' } }, { content: texts }]) {
    expect([readUsage(result), readUsage(result, true).model]).toEqual([undefined, 'g']);
  }
});

test.each([
  ['gpt-4o', 2.5],
  ['GPT-4o-2024-08-06', 2.5],
  ['openai/gpt-4o', 2.5],
  ['publishers/google/models/gemini-2.5-flash', 0.3],
  ['models/gemini-2.5-flash', 0.3],
  ['claude-3-haiku-20240307', 0.25],
  ['us.amazon.nova-pro-v1:0', 0.8],
  [' openai:gpt-4o ', 2.5],
  ['azure/gpt-4o', 2.5],
  ['litellm_proxy/gpt-4o', 2.5],
  ['vercel/openai/gpt-4o', 2.5],
  ['openai/responses/gpt-4o', 2.5],
  ['openrouter/openai/gpt-4o', 2.5],
  ['gemini/gemini-2.5-flash', 0.3],
  ['google-gla:gemini-2.5-flash', 0.3],
  ['vertex_ai/claude-3-haiku@20240307', 0.25],
  ['projects/p/locations/l/publishers/google/models/gemini-2.5-flash', 0.3],
  ['bedrock/converse/us.amazon.nova-pro-v1:0', 0.8],
  ['bedrock:us.amazon.nova-pro-v1:0', 0.8],
  ['groq/openai/gpt-oss-120b', 0.15],
  ['llama-3.3-70b-versatile', 0.59],
  ['text-embedding-3-small', 0.02],
  ['ft:gpt-4o-mini-2024-07-18:acme::abc', 0.3],
  ['arn:aws:bedrock:us-east-1::foundation-model/amazon.nova-pro-v1:0', 0.8],
])('a million input tokens of %s cost $%d', (model, usd) => {
  expect(priceUsage({ model, inputTokens: 1e6, outputTokens: 0 }, NOW)).toEqual({
    status: 'known',
    usd: expect.closeTo(usd, 9),
  });
});

test.each([
  undefined,
  'house-model',
  'constructor',
  'whisper-1',
  'ollama/deepseek-r1',
  'deepseek/deepseek-r1:free',
  'deepseek-r1:7b',
  'gpt-oss:20b',
  'ollama:deepseek-r1',
  'hosted_vllm/openai/gpt-oss-120b',
  'openai/gpt-4o:online',
])('the model %s has no price, not a price of zero', (model) => {
  expect(priceUsage({ model, inputTokens: 5, outputTokens: 5 }, NOW)).toEqual({ status: 'unknown' });
});

test('an override wins, and prices cache tokens as input unless it says otherwise', () => {
  const usage = { model: 'GPT-4o', inputTokens: 2e6, outputTokens: 1e6, cacheReadTokens: 1e6 };
  const price = (own) => priceUsage(usage, NOW, new Map([['gpt-4o', { inputPer1M: 1, outputPer1M: 10, ...own }]]));
  expect([price({}), price({ cacheReadPer1M: 0 }).usd]).toEqual([{ status: 'user_override', usd: 12 }, 11]);
});

test('a budget adds up exactly, is passed once a window, and starts afresh after it', () => {
  let time = 0;
  const store = createMemoryStore({ now: () => time });
  const spend = (usd, who = 'ann') =>
    (
      trackBudget(
        store,
        { namespace: 'k', caller: new Caller(who), tool: 't', usd },
        { perSessionUsd: 0.3, windowMs: 100 },
      ) as any
    )[0]?.crossed;
  spend(0);
  time = 50;
  expect([spend(0.1), spend(0.1), spend(0.1), spend(0.1, 'bob')]).toEqual([undefined, undefined, undefined, undefined]);
  time = 149;
  expect([spend(1e-9), spend(0), spend(1)]).toEqual([true, false, false]);
  time = 150;
  expect([spend(0), spend(1)]).toEqual([undefined, true]);
});

test.each([
  ['gpt-4o-2024-08-06', 'user_override'],
  ['openai/gpt-4o', 'user_override'],
  ['openai:gpt-4o', 'user_override'],
  ['gpt-4o-mini', 'known'],
])('with an override for gpt-4o, the price of %s is %s', (model, status) => {
  const overrides = new Map([['gpt-4o', { inputPer1M: 1, outputPer1M: 1 }]]);
  expect(priceUsage({ model, inputTokens: 1, outputTokens: 1 }, NOW, overrides).status).toBe(status);
});
