import type { ModelPrice } from '@pydantic/genai-prices';
import type { Counts, Doubt } from './counts.js';
import { listedPrice, type ListedPrice } from './price-list.js';
import { loadPrices } from './load-prices.cjs';
import { DETAIL, type Detail, type DetailedUsage, type Usage } from './usage.js';

/** A host's own price for a model, in US dollars per million tokens. Cache tokens default to the input price. */
export interface ModelPricing {
  readonly inputPer1M: number;
  readonly outputPer1M: number;
  readonly cacheReadPer1M?: number;
  readonly cacheWritePer1M?: number;
}

/** What a call cost. An unknown price has an amount only where the call cost at least that much. */
export type Price =
  | { readonly status: 'known' | 'user_override'; readonly usd: number }
  | { readonly status: 'unknown'; readonly usd?: number };

const UNKNOWN: Price = { status: 'unknown' };
const NO_DETAIL: Detail = { counts: {}, doubt: undefined, tier: undefined, lossy: false };

/** Prices a usage from the host's overrides, whose keys are in lower case, else from the bundled list. */
export function priceUsage(usage: Usage, now: number, overrides?: ReadonlyMap<string, ModelPricing>): Price {
  const model = usage.model?.trim().toLowerCase();
  if (!model) return UNKNOWN;
  const detail = (usage as DetailedUsage)[DETAIL] ?? NO_DETAIL;
  const own = overrides && overrideFor(model, overrides);
  if (own) {
    const rates = {
      input_mtok: own.inputPer1M,
      output_mtok: own.outputPer1M,
      cache_read_mtok: own.cacheReadPer1M,
      cache_write_mtok: own.cacheWritePer1M,
    };
    return priced('user_override', chargePlain(usage, rates), detail.doubt ?? unitDoubt(detail.counts, rates));
  }
  const listed = listedPrice(model, detail.tier, now);
  if (!listed) return UNKNOWN;
  const { rates } = listed;
  const doubt = unitDoubt(detail.counts, rates) ?? rateDoubt(usage, detail, listed);
  if (doubt === 'anything') return UNKNOWN;
  const usd = isPlain(detail.counts, rates) ? chargePlain(usage, rates) : calculate(usage, detail.counts, listed);
  return priced('known', usd, detail.doubt ?? doubt);
}

function priced(status: Price['status'], usd: number | undefined, doubt: Doubt | undefined): Price {
  if (usd === undefined || doubt === 'anything') return UNKNOWN;
  return { status: doubt ? 'unknown' : status, usd };
}

/** Providers answer `openai/gpt-4o-2024-08-06` where a host asked for, and priced, `gpt-4o`. */
function overrideFor(model: string, overrides: ReadonlyMap<string, ModelPricing>): ModelPricing | undefined {
  const id = model.replace(/^.*\/|^[a-z_-]+:(?=.*[-.])/, '');
  const undated = (name: string) => name.replace(/[-@](?:\d{4}-?\d\d-?\d\d|latest)$/, '');
  return overrides.get(model) ?? overrides.get(undated(model)) ?? overrides.get(id) ?? overrides.get(undated(id));
}

/** The package takes whatever has no rate to be free, such as the tokens of a model that is priced by the second. */
function unitDoubt(counts: Readonly<Counts>, rates: ModelPrice): Doubt | undefined {
  const hasTokenRate = (rates.input_mtok ?? rates.output_mtok) !== undefined;
  if (counts.audio_seconds !== undefined) return rates.audio_hours === undefined ? 'anything' : undefined;
  if (counts.input_document_pages !== undefined)
    return rates.input_document_kpages === undefined ? 'anything' : undefined;
  return hasTokenRate ? undefined : 'anything';
}

/** Whether the listed rates leave out something that the call used. */
function rateDoubt(
  usage: Usage,
  { counts, lossy, tier }: Detail,
  { id, rates, hasTier }: ListedPrice,
): Doubt | undefined {
  if (!hasTier) return tier?.endsWith('priority') ? 'more' : 'anything';
  if (counts.web_searches && (rates.web_searches_kcount ?? rates.requests_kcount) === undefined) return 'more';
  const hasAudio = counts.input_audio_tokens || counts.output_audio_tokens;
  if (hasAudio && rates.input_audio_mtok === undefined && id.includes('audio')) return 'more';
  if (!lossy || usage.outputTokens === 0) return undefined;
  const makesMedia = rates.output_audio_mtok ?? rates.output_image_mtok ?? rates.output_video_mtok;
  const saysWhich = counts.output_text_tokens ?? counts.output_audio_tokens ?? counts.output_image_tokens;
  return makesMedia !== undefined && saysWhich === undefined && !counts.output_video_tokens ? 'more' : undefined;
}

/** The package's own calculation. It refuses counts that contradict each other or leave the price open. */
function calculate(usage: Usage, reported: Readonly<Counts>, { id, options }: ListedPrice): number | undefined {
  const counts: Counts = { ...reported, input_tokens: usage.inputTokens, output_tokens: usage.outputTokens };
  delete counts.total_tokens;
  // Gemini lists only the modalities that it cached, and the package wants to be told that the others are 0.
  const cached = ['text', 'audio', 'image', 'video'].map((modality) => `cache_${modality}_read_tokens`);
  if (cached.reduce((sum, name) => sum + (counts[name] ?? 0), 0) === counts.cache_read_tokens) {
    for (const name of cached) counts[name] ??= 0;
  }
  try {
    return loadPrices().calcPrice(counts, id, options)?.total_price;
  } catch {
    return undefined;
  }
}

const PLAIN_COUNTS = new Set(
  ['total', 'input', 'output', 'cache_read', 'cache_write', 'cache_write_1h'].map((name) => `${name}_tokens`),
);

/** Whether a call used only tokens, and none of a kind that has a rate of its own, as audio may. */
function isPlain(counts: Readonly<Counts>, rates: ModelPrice): boolean {
  for (const name in counts) {
    if (!counts[name] || PLAIN_COUNTS.has(name)) continue;
    if (!name.endsWith('_tokens') || rates[`${name.slice(0, -'tokens'.length)}mtok`] !== undefined) return false;
  }
  return true;
}

/** Plain tokens at a host's own rates. It serves the list's too, since `calcPrice` is too slow to run on every call. */
function chargePlain(usage: Usage, rates: ModelPrice): number {
  const { inputTokens, outputTokens, cacheReadTokens = 0, cacheWriteTokens = 0, longCacheWriteTokens = 0 } = usage;
  // A tier is chosen by the size of the input, and then applies to every token.
  const rate = (key: string): number | undefined => {
    const price = rates[key];
    if (typeof price !== 'object') return price;
    return price.tiers.findLast((tier) => inputTokens > tier.start)?.price ?? price.base;
  };
  const input = rate('input_mtok') ?? 0;
  const write = rate('cache_write_mtok') ?? input;
  const perMillion =
    (inputTokens - cacheReadTokens - cacheWriteTokens) * input +
    cacheReadTokens * (rate('cache_read_mtok') ?? input) +
    (cacheWriteTokens - longCacheWriteTokens) * write +
    longCacheWriteTokens * (rate('cache_write_1h_mtok') ?? write) +
    outputTokens * (rate('output_mtok') ?? 0);
  return perMillion / 1e6 + (rate('requests_kcount') ?? 0) / 1000;
}
