/**
 * The fields that a form's extractor may not know, under the price package's name for what they count. One count is
 * often written in two ways, so these are never added up. An item of a list goes by its modality, lifetime or type.
 */
const BY_COUNT: Readonly<Record<string, readonly string[]>> = {
  input_tokens: ['inputTokens', 'inputTokens.total', 'input_tokens'],
  output_tokens: ['outputTokens', 'outputTokens.total', 'output_tokens'],
  total_tokens: ['totalTokens', 'total_tokens', 'totalTokenCount'],
  cache_read_tokens: [
    'cacheReadTokens',
    // Vercel AI SDK
    'cachedInputTokens',
    'inputTokenDetails.cacheReadTokens',
    'inputTokens.cacheRead',
    // LangChain
    'input_token_details.cache_read',
    // Providers and gateways that add to another's form
    'cacheReadInputTokenCount',
    'cache_read_input_tokens',
    'cached_input_tokens',
    'cached_prompt_text_tokens',
    'cachedTokens',
    'cached_tokens',
    'input_tokens_details.cached_tokens',
    'num_cached_tokens',
    'prompt_cache_hit_tokens',
    'prompt_tokens_details.cached_tokens',
  ],
  cache_write_tokens: [
    'cacheWriteTokens',
    'inputTokenDetails.cacheWriteTokens',
    'inputTokens.cacheWrite',
    'input_token_details.cache_creation',
    'cacheWriteInputTokenCount',
    'cache_creation_input_tokens',
    'prompt_tokens_details.cache_creation_tokens',
    'prompt_tokens_details.cache_write_tokens',
  ],
  cache_write_1h_tokens: [
    'longCacheWriteTokens',
    'input_token_details.ephemeral_1h_input_tokens',
    'cache_creation.ephemeral_1h_input_tokens',
    'prompt_tokens_details.cache_creation_token_details.ephemeral_1h_input_tokens',
  ],
  output_reasoning_tokens: [
    'reasoningTokens',
    'outputTokenDetails.reasoningTokens',
    'outputTokens.reasoning',
    'output_token_details.reasoning',
    'completion_tokens_details.reasoning_tokens',
    'output_token_details.reasoning_tokens',
    'output_tokens_details.reasoning_tokens',
    'output_tokens_details.thinking_tokens',
    'reasoning_tokens',
  ],
  input_audio_tokens: [
    'input_token_details.audio',
    'input_tokens_details.audio_tokens',
    'prompt_tokens_details.audio_tokens',
  ],
  input_image_tokens: [
    'input_token_details.image',
    'input_token_details.document',
    'prompt_tokens_details.image_tokens',
  ],
  input_video_tokens: ['input_token_details.video', 'prompt_tokens_details.video_tokens'],
  output_text_tokens: ['output_token_details.text', 'completion_tokens_details.text_tokens'],
  output_audio_tokens: [
    'output_token_details.audio',
    'output_tokens_details.audio_tokens',
    'completion_tokens_details.audio_tokens',
  ],
  output_image_tokens: [
    'output_token_details.image',
    'output_tokens_details.image_tokens',
    'completion_tokens_details.image_tokens',
  ],
  output_video_tokens: ['output_token_details.video'],
  web_searches: [
    'server_tool_use.web_search_requests',
    'web_search_requests',
    'prompt_tokens_details.web_search_requests',
    'groundingToolCount.google_search.count',
  ],
};

/** What each of those fields counts, by its path. */
export const SPELLINGS: ReadonlyMap<string, string> = new Map(
  Object.entries(BY_COUNT).flatMap(([count, paths]) => paths.map((path) => [path, count] as const)),
);

const BILLED = /token|cach|search|source|quer|request|tool|call|image|audio|video|second|page|char|unit|classif/i;

/** Fields that sound billed, but repeat what other fields say or cost nothing. */
const HARMLESS = new RegExp(
  [
    'no_?cache|cache_miss|text_?tokens$|\\.text$|ephemeral_5m|prediction_tokens$|over_200k$',
    '^iterations\\.message\\.|^requests$|^initial|^max|web_fetch_requests$',
    'cost|price|per_?sec|time|latency|duration|_ms$',
  ].join('|'),
  'i',
);

/** Whether a number that nothing read could change the price. */
export const soundsBilled = (path: string): boolean => BILLED.test(path) && !HARMLESS.test(path);
