import { isObject, type JsonObject } from '../json.js';
import { addDoubt, count, type Counts, type Doubt } from './counts.js';
import { formOf } from './forms.js';
import { settleTotals } from './totals.js';

/** The key of a usage's detail. It is a symbol so that no JSON can hold it. */
export const DETAIL = Symbol.for('@x/trackers.usage-detail');

/** The tokens that one call reported. */
export interface Usage {
  /** All input tokens, those read from and written to a cache included. */
  readonly inputTokens: number;
  /** All output tokens, reasoning included. */
  readonly outputTokens: number;
  readonly cacheReadTokens?: number;
  readonly cacheWriteTokens?: number;
  /** The part of `cacheWriteTokens` that is kept for an hour, which costs more. */
  readonly longCacheWriteTokens?: number;
  readonly model?: string;
}

/** What else a report said that bears on its price. */
export interface Detail {
  /** Every count, such as audio tokens and web searches. */
  readonly counts: Readonly<Counts>;
  readonly doubt: Doubt | undefined;
  /** The service tier, unless it is the standard one. */
  readonly tier: string | undefined;
  readonly lossy: boolean;
}

/** A usage, with its detail if it was read from a report. */
export type DetailedUsage = Usage & { readonly [DETAIL]?: Detail };
type Reading = Required<Omit<DetailedUsage, 'model'>> & Usage;

const MAX_NAME_LENGTH = 200;
const MAX_TEXT_LENGTH = 1_000_000;

/** Reads one usage object in any form. `beside` is the object that holds it, which may name the model and the tier. */
export function parseUsage(usage: unknown, beside?: JsonObject): Usage | undefined {
  if (!isObject(usage)) return undefined;
  // A host's `extractor` may hand back what `readUsage` gave it.
  if (DETAIL in usage) return usage as unknown as Usage;
  // The AI SDK and LangChain keep the provider's own usage next to their summary of it.
  const metadata = isObject(beside?.response_metadata) ? beside.response_metadata : undefined;
  const model = modelOf(usage) ?? modelOf(beside) ?? modelOf(metadata);
  const tier = tierOf(usage) ?? tierOf(beside) ?? tierOf(metadata);
  const summary = read(usage, model, tier, false);
  const raw = usage.raw ?? metadata?.usage;
  const original = summary && isObject(raw) ? read(raw, model, tierOf(raw) ?? tier, true) : undefined;
  return summary && original ? fuller(summary, original) : summary;
}

function read(usage: JsonObject, model: string | undefined, tier: string | undefined, wrapped: boolean) {
  const form = formOf(usage, model ?? '');
  const counted = form && count(usage, form);
  if (!counted) return undefined;
  settleTotals(counted, usage, model ?? '');
  // Anthropic charges more for these two, and the price list doesn't say how much.
  if (usage.speed === 'fast' || usage.inference_geo === 'us') addDoubt(counted, 'more');
  const { counts, doubt } = counted;
  const reading: Reading = {
    inputTokens: counts.input_tokens ?? 0,
    outputTokens: counts.output_tokens ?? 0,
    cacheReadTokens: counts.cache_read_tokens ?? 0,
    cacheWriteTokens: counts.cache_write_tokens ?? 0,
    longCacheWriteTokens: counts.cache_write_1h_tokens ?? 0,
    model,
    [DETAIL]: { counts, doubt, tier, lossy: wrapped || form.lossy === true },
  };
  const { inputTokens, cacheReadTokens, cacheWriteTokens, longCacheWriteTokens } = reading;
  const fits = cacheReadTokens + cacheWriteTokens <= inputTokens && longCacheWriteTokens <= cacheWriteTokens;
  return fits ? reading : undefined;
}

/** The provider's usage says more than a summary of it, unless it covers only one step or chunk of several. */
function fuller(summary: Reading, original: Reading): Reading {
  const totals = ['inputTokens', 'outputTokens', 'cacheReadTokens', 'cacheWriteTokens'] as const;
  if (totals.every((total) => original[total] >= summary[total])) return original;
  const { doubt, tier, counts } = original[DETAIL];
  const missed = doubt ?? (counts.web_searches || original.longCacheWriteTokens ? 'more' : undefined);
  return { ...summary, [DETAIL]: { ...summary[DETAIL], tier, doubt: summary[DETAIL].doubt ?? missed } };
}

const nameIn = (value: unknown): string | undefined =>
  typeof value === 'string' && value.length <= MAX_NAME_LENGTH ? value.trim() || undefined : undefined;

const modelOf = (holder: JsonObject | undefined): string | undefined =>
  holder && nameIn(holder.model ?? holder.modelId ?? holder.modelVersion ?? holder.model_version ?? holder.model_name);

function tierOf(holder: JsonObject | undefined): string | undefined {
  const tier = holder && nameIn(holder.service_tier ?? holder.serviceTier ?? holder.trafficType ?? holder.traffic_type);
  return tier === undefined || /^(default|standard|auto|on_demand)$|unspecified$/i.test(tier)
    ? undefined
    : tier.toLowerCase();
}

function usageIn(holder: unknown): Usage | undefined {
  return isObject(holder)
    ? parseUsage(holder.usage ?? holder.usageMetadata ?? holder.usage_metadata, holder)
    : undefined;
}

/** The usage in a `{ model, usage }`, or in a provider's whole reply. */
export function readReport(report: unknown): Usage | undefined {
  if (!isObject(report)) return undefined;
  // Mistral's OCR and Cohere's first API have other names for it. OpenAI's events and Cloudflare wrap the reply.
  const wrapped = report.response ?? report.result;
  return (
    usageIn(report) ??
    parseUsage(report.usage_info ?? report.usageInfo ?? report.meta, report) ??
    (isObject(wrapped) ? parseUsage(wrapped.usage, modelOf(wrapped) ? wrapped : report) : undefined)
  );
}

/** The usage that a tool result reports. Its content is read only on request, since it may be someone else's. */
export function readUsage(result: unknown, inContent = false): Usage | undefined {
  if (!isObject(result)) return undefined;
  const reported = readReport(result._meta) ?? usageIn(result);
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
