import { isObject, type JsonObject } from '../json.js';

/** The tokens that one call reported. */
export interface Usage {
  /** All input tokens, those read from and written to a cache included. */
  readonly inputTokens: number;
  readonly outputTokens: number;
  readonly cacheReadTokens?: number;
  readonly cacheWriteTokens?: number;
  /** The part of `cacheWriteTokens` that is kept for an hour, which costs more. */
  readonly longCacheWriteTokens?: number;
  readonly model?: string;
}

type Count = 'input' | 'output' | 'read' | 'write' | 'longWrite';
type Spelling = readonly [path: readonly [string, string?], ...adds: Count[]];

/** Each row is a field and the counts it adds to. A cache field adds to `input` where its provider leaves it out. */
const SPELLINGS: readonly (readonly Spelling[])[] = [
  // OpenAI chat
  [
    [['prompt_tokens'], 'input'],
    [['completion_tokens'], 'output'],
    [['prompt_tokens_details', 'cached_tokens'], 'read'],
    [['prompt_tokens_details', 'cache_write_tokens'], 'write'],
  ],
  // Mistral's client, and others that write the same in camel case
  [
    [['promptTokens'], 'input'],
    [['completionTokens'], 'output'],
  ],
  // Anthropic, and OpenAI responses
  [
    [['input_tokens'], 'input'],
    [['output_tokens'], 'output'],
    [['cache_read_input_tokens'], 'input', 'read'],
    [['cache_creation_input_tokens'], 'input', 'write'],
    [['cache_creation', 'ephemeral_1h_input_tokens'], 'longWrite'],
    [['input_tokens_details', 'cached_tokens'], 'read'],
    [['input_tokens_details', 'cache_write_tokens'], 'write'],
  ],
  // Gemini
  [
    [['promptTokenCount'], 'input'],
    [['candidatesTokenCount'], 'output'],
    [['thoughtsTokenCount'], 'output'],
    [['toolUsePromptTokenCount'], 'input'],
    [['cachedContentTokenCount'], 'read'],
  ],
  // Bedrock, and our own `Usage`
  [
    [['inputTokens'], 'input'],
    [['outputTokens'], 'output'],
    [['cacheReadInputTokens'], 'input', 'read'],
    [['cacheWriteInputTokens'], 'input', 'write'],
    [['cacheReadTokens'], 'read'],
    [['cacheWriteTokens'], 'write'],
    [['longCacheWriteTokens'], 'longWrite'],
  ],
];

const MAX_TOKENS = 1e9;
const MAX_MODEL_LENGTH = 200;
const MAX_TEXT_LENGTH = 1_000_000;

/** Reads one usage object in any spelling. One impossible count voids it: a part would give a wrong price. */
export function parseUsage(usage: unknown, beside?: JsonObject): Usage | undefined {
  if (!isObject(usage)) return undefined;
  for (const spelling of SPELLINGS) {
    const counts = { input: 0, output: 0, read: 0, write: 0, longWrite: 0 };
    let found = false;
    for (const [[key, inner], ...adds] of spelling) {
      const outer = usage[key];
      const value = inner === undefined ? outer : isObject(outer) ? outer[inner] : undefined;
      if (value === undefined || value === null) continue;
      if (typeof value !== 'number' || !Number.isInteger(value) || value < 0 || value > MAX_TOKENS) return undefined;
      for (const count of adds) counts[count] += value;
      found = true;
    }
    if (!found) continue;
    if (counts.read + counts.write > counts.input || counts.longWrite > counts.write) return undefined;
    return {
      inputTokens: counts.input,
      outputTokens: counts.output,
      cacheReadTokens: counts.read,
      cacheWriteTokens: counts.write,
      longCacheWriteTokens: counts.longWrite,
      model: modelOf(usage) ?? (beside && modelOf(beside)),
    };
  }
  return undefined;
}

function modelOf(holder: JsonObject): string | undefined {
  const model = holder.model ?? holder.modelId ?? holder.modelVersion;
  return typeof model === 'string' && model.length <= MAX_MODEL_LENGTH ? model.trim() || undefined : undefined;
}

/** The usage in a `{ model, usage }`. */
export const usageIn = (holder: unknown): Usage | undefined =>
  isObject(holder) ? parseUsage(holder.usage ?? holder.usageMetadata, holder) : undefined;

/** The usage that a tool result reports. Its content is read only on request, since it may be someone else's. */
export function readUsage(result: unknown, inContent = false): Usage | undefined {
  if (!isObject(result)) return undefined;
  const reported = usageIn(result._meta) ?? usageIn(result);
  if (reported || !inContent) return reported;
  let usage = usageIn(result.structuredContent);
  for (const item of Array.isArray(result.content) ? (result.content as unknown[]) : []) {
    usage ??= usageIn(parseText(isObject(item) ? item.text : undefined));
  }
  return usage;
}

function parseText(text: unknown): unknown {
  if (typeof text !== 'string' || text.length > MAX_TEXT_LENGTH || !text.includes('"usage')) return undefined;
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
