import { costOf, costOfReport, costTracker, readUsage } from '../src/index.js';

const NOW = Date.UTC(2026, 11, 1, 12);
const settings = costTracker.configure({});
const priceOf = (model, usage, beside?) => costOfReport({ model, usage, ...beside }, settings, NOW)?.price;
const SONNET = 'claude-sonnet-4-5';
const anthropic = { input_tokens: 1000, output_tokens: 100 };
const chat = { prompt_tokens: 1000, completion_tokens: 100 };

// The amounts are worked out from the providers' rates, not by the price package.
// prettier-ignore
test.each([
  ['the AI SDK with a cache', SONNET, { inputTokens: 1e5, inputTokenDetails: { noCacheTokens: 1000, cacheReadTokens: 99_000 }, outputTokens: 100 }, 0.0342],
  ['AI SDK 5 with the cache apart', SONNET, { inputTokens: 1000, cachedInputTokens: 99_000, outputTokens: 100, totalTokens: 1100 }, 0.0342],
  ['AI SDK 5 with the cache in its total only', SONNET, { inputTokens: 1000, cachedInputTokens: 500, outputTokens: 100, totalTokens: 1600 }, 0.00465],
  ['the cache inside the input', SONNET, { inputTokens: 1e5, cachedInputTokens: 99_000, outputTokens: 100 }, 0.0342],
  ["an AI SDK provider's own usage", SONNET, { inputTokens: { total: 1e5, noCache: 1000, cacheRead: 99_000 }, outputTokens: { total: 100, text: 100 } }, 0.0342],
  ['a summary of more steps than its raw usage', SONNET, { inputTokens: 2000, outputTokens: 200, raw: anthropic }, 0.009],
  ["Claude's agent SDK", SONNET, { inputTokens: 1000, outputTokens: 100, cacheReadInputTokens: 0, cacheCreationInputTokens: 1000, webSearchRequests: 1, costUSD: 1, maxOutputTokens: 64_000 }, 0.01825],
  ['a cache that is kept for an hour', SONNET, { ...anthropic, cache_creation_input_tokens: 1000, cache_creation: { ephemeral_1h_input_tokens: 1000 } }, 0.0105],
  ['web searches', SONNET, { ...anthropic, server_tool_use: { web_search_requests: 5, web_fetch_requests: 2 } }, 0.0545],
  ['a batch', SONNET, { ...anthropic, service_tier: 'batch' }, 0.00225],
  ['LiteLLM, which writes the cache twice', SONNET, { ...chat, cache_read_input_tokens: 500, cache_creation_input_tokens: 200, prompt_tokens_details: { cached_tokens: 500 } }, 0.0033],
  ['xAI, with reasoning apart', 'grok-4', { ...chat, total_tokens: 3100, completion_tokens_details: { reasoning_tokens: 2000 } }, 0.0345],
  ['xAI through a gateway', 'x-ai/grok-4', { ...chat, total_tokens: 1100, completion_tokens_details: { reasoning_tokens: 50 } }, 0.0045],
  ["Gemini in OpenAI's form", 'gemini-2.5-flash', { ...chat, total_tokens: 1150, completion_tokens_details: { reasoning_tokens: 50 } }, 0.000675],
  ['Gemini with audio beside cached text', 'gemini-2.5-flash', { promptTokenCount: 2000, cachedContentTokenCount: 1000, promptTokensDetails: [{ modality: 'AUDIO', tokenCount: 1000 }], cacheTokensDetails: [{ modality: 'TEXT', tokenCount: 1000 }] }, 0.00103],
  ["DeepSeek's cache fields", 'gpt-4o', { ...chat, prompt_cache_hit_tokens: 400, prompt_cache_miss_tokens: 600 }, 0.003],
  ["OpenAI's Agents SDK", 'gpt-4o', { requests: 2, inputTokens: 1000, outputTokens: 100, totalTokens: 1100, inputTokensDetails: [{ cached_tokens: 100 }, { cached_tokens: 300 }], outputTokensDetails: [{ reasoning_tokens: 5 }] }, 0.003],
  ['camel-case details', 'gpt-4o', { promptTokens: 1000, completionTokens: 100, promptTokensDetails: { cachedTokens: 400 } }, 0.003],
  ['timings and costs beside the counts', 'gpt-4o', { ...chat, queue_time: 0.2, cost: 1, cost_details: { upstream_inference_cost: 1 }, is_byok: true, attempt: 2 }, 0.0035],
  ['a transcription by the second', 'whisper-1', { type: 'duration', seconds: 90.5 }, 0.00905],
  ['an embedding', 'text-embedding-3-small', { tokens: 1e6 }, 0.02],
])('%s is priced', (_, model, usage, usd) => {
  expect(priceOf(model, usage)).toEqual({ status: 'known', usd: expect.closeTo(usd, 9) });
});

test('the service tier beside a usage sets its rates', () => {
  const usd = (service_tier) => priceOf('gpt-5', chat, { service_tier }).usd;
  expect(['default', 'flex', 'priority'].map(usd)).toEqual(
    [0.00225, 0.001125, 0.0045].map((n) => expect.closeTo(n, 9)),
  );
});

// prettier-ignore
test.each([
  ['tokens that only the total shows', SONNET, { ...anthropic, total_tokens: 5000 }, 0.0045],
  ['a count that we do not know', SONNET, { ...anthropic, server_tool_use: { teleport_requests: 1 } }, 0.0045],
  ['a compaction', SONNET, { ...anthropic, iterations: [{ type: 'compaction', input_tokens: 9, cache_read_input_tokens: 9 }] }, 0.0045],
  ['fast mode', SONNET, { ...anthropic, speed: 'fast' }, 0.0045],
  ['a priority tier with no rates', SONNET, { ...anthropic, service_tier: 'priority' }, 0.0045],
  ['output with no input', SONNET, { output_tokens: 100 }, 0.0015],
  ['a cache that may be inside or apart', SONNET, { inputTokens: 1000, cachedInputTokens: 500, outputTokens: 100, totalTokens: 1100 }, 0.00315],
  ['searches with no rate', 'grok-4', { ...chat, num_sources_used: 3 }, 0.0045],
  ['audio with no rate', 'gpt-4o-audio-preview', { ...chat, prompt_tokens_details: { audio_tokens: 900 } }, 0.0035],
  ['output that may be text or an image', 'gpt-image-1.5', { ...anthropic, input_tokens_details: { text_tokens: 1000, image_tokens: 0 } }, 0.006],
  ['a cache write that is in no total', SONNET, { ...anthropic, cache_creation: { ephemeral_5m_input_tokens: 9 } }, 0.0045],
  ['a cache count that we do not know', SONNET, { ...anthropic, warm_cache_tokens: 900 }, undefined],
  ['two cache counts that differ', 'gpt-4o', { ...chat, cached_tokens: 1, prompt_tokens_details: { cached_tokens: 900 } }, undefined],
  ['a cheaper tier with no rates', 'gemini-2.5-flash', { promptTokenCount: 1000, trafficType: 'ON_DEMAND_FLEX' }, undefined],
  ['more audio than input', 'gpt-audio', { ...chat, prompt_tokens_details: { audio_tokens: 2000 } }, undefined],
  ['seconds of a model that is priced by the token', 'gpt-4o', { seconds: 5 }, undefined],
  ['thousands of fields', 'gpt-4o', { promptTokens: 1, ...Object.fromEntries(Array.from({ length: 5000 }, (_, i) => [`f${i}`, 0])) }, undefined],
])('with %s the price is unknown, and has an amount only if that is the least', (_, model, usage, usd) => {
  expect(priceOf(model, usage)).toEqual({ status: 'unknown', usd: usd && expect.closeTo(usd, 9) });
});

test.each([chat, { promptTokens: 1 }])('a usage that holds itself is read in bounded time: %j', (counts) => {
  const usage: any = { ...counts };
  usage.raw = usage.self = usage;
  expect(priceOf('gpt-4o', usage)).toEqual({ status: 'unknown' });
});

test('an extractor may give what readUsage gave it', () => {
  const usage = readUsage({ model: SONNET, usage: { ...anthropic, server_tool_use: { web_search_requests: 5 } } });
  expect(costOf({}, usage, 'tool', settings, NOW).price).toEqual({ status: 'known', usd: expect.closeTo(0.0545, 9) });
});

test('the price package is loaded only for a usage', async () => {
  await jest.isolateModulesAsync(async () => {
    const load = jest.fn(() => jest.requireActual('@pydantic/genai-prices'));
    jest.doMock('@pydantic/genai-prices', load);
    const fresh = await import('../src/index.js');
    for (const result of [{ content: [] }, { _meta: { model: 'gpt-4o' } }, { usage: { cpu: 1, seconds: 2 } }]) {
      expect(fresh.costOf(result, undefined, 'tool', settings, NOW)).toBeUndefined();
    }
    expect(load).not.toHaveBeenCalled();
    fresh.costOf({ model: 'gpt-4o', usage: chat }, undefined, 'tool', settings, NOW);
    expect(load).toHaveBeenCalled();
  });
});
