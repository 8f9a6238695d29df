import { isArrayOf, isObject, type JsonObject } from '../json.js';

/** One way of writing usage. */
export interface Form {
  /** The provider and API whose extractor in the price package reads it. Without one, `SPELLINGS` does. */
  readonly extractor?: readonly [providerId: string, flavor: string];
  /** Rewrites the usage as that extractor expects it. */
  readonly rewrite?: (usage: JsonObject) => JsonObject;
  /** It may leave out which tokens were audio or images, as libraries do. */
  readonly lossy?: true;
}

const ANTHROPIC: Form = { extractor: ['anthropic', 'default'] };
const ANTHROPIC_CAMEL: Form = { ...ANTHROPIC, rewrite: (usage) => renamed(usage, toSnake) };
const BEDROCK: Form = { extractor: ['aws', 'default'] };
const CHAT: Form = { extractor: ['openai', 'chat'] };
const CHAT_CAMEL: Form = { ...CHAT, rewrite: (usage) => renamed(usage, toSnake) };
const COHERE: Form = {
  extractor: ['cohere', 'default'],
  rewrite: (usage) => renamed((usage.billed_units ?? usage.billedUnits) as JsonObject, toSnake),
};
const CURSOR: Form = { extractor: ['cursor', 'usage-event'] };
const DURATION: Form = { extractor: ['openai', 'live'] };
const EMBEDDING: Form = { rewrite: (usage) => ({ inputTokens: usage.tokens ?? usage.total_tokens }) };
const GEMINI: Form = { extractor: ['google', 'default'] };
const GEMINI_RENAMED: Form = { ...GEMINI, rewrite: (usage) => renamed(usage, toGemini) };
const IMAGES: Form = { extractor: ['openai', 'images'], lossy: true };
const LIBRARY: Form = { lossy: true };
const OCR: Form = { extractor: ['mistral', 'ocr'], rewrite: (usage) => renamed(usage, toSnake) };
const OWN: Form = {};
const PERPLEXITY: Form = { extractor: ['perplexity', 'default'] };
const REALTIME_OR_LANGCHAIN: Form = { extractor: ['openai', 'realtime'], lossy: true };
const RESPONSES: Form = { extractor: ['openai', 'responses'] };
const RESPONSES_CAMEL: Form = { ...RESPONSES, rewrite: (usage) => renamed(asOneRequest(usage), toSnake) };
const XAI: Form = { extractor: ['x-ai', 'default'] };
const XAI_CHAT: Form = { extractor: ['x-ai', 'chat'] };
const XAI_VOICE: Form = { extractor: ['x-ai', 'realtime'] };

/** Tells a usage's form by its fields. A gateway serves any model in its own form, so the model only breaks ties. */
export function formOf(usage: JsonObject, model: string): Form | undefined {
  if (has(usage.prompt_tokens ?? usage.completion_tokens)) return chatForm(usage, model);
  if (has(usage.billable_audio_seconds)) return XAI_VOICE;
  if (has(usage.input_tokens ?? usage.output_tokens)) return snakeForm(usage);
  if (has(usage.inputTokens ?? usage.outputTokens)) return camelForm(usage, model);
  if (has(usage.promptTokens ?? usage.completionTokens)) return CHAT_CAMEL;
  if (has(usage.responseTokenCount ?? usage.prompt_token_count ?? usage.total_input_tokens)) return GEMINI_RENAMED;
  if (has(usage.promptTokenCount ?? usage.candidatesTokenCount)) return GEMINI;
  if (isObject(usage.billed_units ?? usage.billedUnits)) return COHERE;
  // The fields below are everyday words, so they count only beside a model.
  if (!model) return undefined;
  if (has(usage.seconds)) return DURATION;
  if (has(usage.pages_processed ?? usage.pagesProcessed)) return OCR;
  return has(usage.tokens ?? usage.total_tokens) && /embed|voyage|rerank/i.test(model) ? EMBEDDING : undefined;
}

const has = (value: unknown): boolean => value !== undefined && value !== null;

function chatForm(usage: JsonObject, model: string): Form {
  if (has(usage.citation_tokens ?? usage.num_search_queries)) return PERPLEXITY;
  if (has(usage.reasoning_tokens) && /sonar/i.test(model)) return PERPLEXITY;
  if (!/^(x-?ai[/:])?grok/i.test(model)) return CHAT;
  // xAI counts reasoning apart from the completion. A gateway adds it in, and the total shows that.
  if (usage.total_tokens === Number(usage.prompt_tokens) + Number(usage.completion_tokens)) return CHAT;
  return has(usage.reasoning_tokens) ? XAI : XAI_CHAT;
}

function snakeForm(usage: JsonObject): Form {
  if (has(usage.cache_read_input_tokens ?? usage.cache_creation_input_tokens)) return ANTHROPIC;
  const details = usage.input_tokens_details;
  if (isObject(details)) return has(details.image_tokens) ? IMAGES : RESPONSES;
  if (has(usage.input_token_details ?? usage.output_token_details)) return REALTIME_OR_LANGCHAIN;
  return has(usage.total_tokens) ? LIBRARY : ANTHROPIC;
}

function camelForm(usage: JsonObject, model: string): Form {
  if (has(usage.inputTokensDetails)) return RESPONSES_CAMEL;
  if (has(usage.cacheCreationInputTokens)) return ANTHROPIC_CAMEL;
  if (has(usage.cacheReadInputTokens ?? usage.cacheWriteInputTokens)) return BEDROCK;
  if (has(usage.cacheReadTokens) && /^cursor[/:]|^composer-/i.test(model)) return CURSOR;
  return has(usage.totalTokens ?? usage.inputTokenDetails) || isObject(usage.inputTokens) ? LIBRARY : OWN;
}

/** OpenAI's Agents SDK adds up the totals of a run, but lists the details of each request. */
const asOneRequest = (usage: JsonObject): JsonObject => ({
  ...usage,
  inputTokensDetails: addedUp(usage.inputTokensDetails),
  outputTokensDetails: addedUp(usage.outputTokensDetails),
  requestUsageEntries: undefined,
});

function addedUp(details: unknown): unknown {
  if (!isArrayOf(details, isObject)) return details;
  const sums = new Map<string, number>();
  for (const [key, count] of details.flatMap((one) => Object.entries(one)))
    sums.set(key, (sums.get(key) ?? 0) + Number(count ?? 0));
  return Object.fromEntries(sums);
}

const toSnake = (key: string) => key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

/** The names of Gemini's Live and Interactions APIs, in camel case, and those of `generateContent` for the same. */
const GEMINI_NAMES = new Map([
  ['responseTokenCount', 'candidatesTokenCount'],
  ['responseTokensDetails', 'candidatesTokensDetails'],
  ['totalInputTokens', 'promptTokenCount'],
  ['totalOutputTokens', 'candidatesTokenCount'],
  ['totalCachedTokens', 'cachedContentTokenCount'],
  ['totalThoughtTokens', 'thoughtsTokenCount'],
  ['totalReasoningTokens', 'thoughtsTokenCount'],
  ['totalToolUseTokens', 'toolUsePromptTokenCount'],
  ['inputTokensByModality', 'promptTokensDetails'],
  ['outputTokensByModality', 'candidatesTokensDetails'],
  ['cachedTokensByModality', 'cacheTokensDetails'],
  ['toolUseTokensByModality', 'toolUsePromptTokensDetails'],
  ['tokens', 'tokenCount'],
]);

function toGemini(key: string): string {
  const camel = key.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
  return GEMINI_NAMES.get(camel) ?? camel;
}

/** No form nests its counts deeper than this. */
export const MAX_DEPTH = 3;
/** Nor has any more fields than this. */
export const MAX_FIELDS = 200;

/** A copy with other keys. It stops just past the limits, so that the reader still sees that they were passed. */
function renamed(usage: JsonObject, rename: (key: string) => string): JsonObject {
  let fields = 0;
  function copy(value: unknown, depth: number): unknown {
    if (typeof value !== 'object' || value === null || depth > MAX_DEPTH || fields > MAX_FIELDS) return value;
    const inner = (item: unknown) => (fields++, copy(item, depth + 1));
    if (Array.isArray(value)) return value.slice(0, MAX_FIELDS + 1).map(inner);
    // Python's clients write null for each field that they lack, which must not hide another spelling of it.
    const entries = Object.entries(value).filter(([, item]) => has(item));
    return Object.fromEntries(entries.slice(0, MAX_FIELDS + 1).map(([key, item]) => [rename(key), inner(item)]));
  }
  return copy(usage, 0) as JsonObject;
}
