import { recent } from '@x/registry';
import { loadPrices } from './load-prices.cjs';
import type { Usage } from './usage.js';

/** A host's own price for a model, in US dollars per million tokens. Cache tokens default to the input price. */
export interface ModelPricing {
  readonly inputPer1M: number;
  readonly outputPer1M: number;
  readonly cacheReadPer1M?: number;
  readonly cacheWritePer1M?: number;
}

/** What a call cost. An unknown price has no amount, unless it is a sum: it then has that of its priced parts. */
export type Price =
  | { readonly status: 'known' | 'user_override'; readonly usd: number }
  | { readonly status: 'unknown'; readonly usd?: number };

/** Dollars per million tokens, under the price list's keys. */
type Rates = Readonly<Record<string, number | Tiered | undefined>>;

interface Tiered {
  readonly base: number;
  readonly tiers: readonly { readonly start: number; readonly price: number }[];
}

const UNKNOWN: Price = { status: 'unknown' };

/** Prices a usage from the host's overrides, whose keys are in lower case, else from the bundled list. */
export function priceUsage(usage: Usage, now: number, overrides?: ReadonlyMap<string, ModelPricing>): Price {
  const model = usage.model?.toLowerCase();
  if (model === undefined) return UNKNOWN;
  const own = overrides && overrideFor(model, overrides);
  if (own) {
    const rates = {
      input_mtok: own.inputPer1M,
      output_mtok: own.outputPer1M,
      cache_read_mtok: own.cacheReadPer1M,
      cache_write_mtok: own.cacheWritePer1M,
    };
    return { status: 'user_override', usd: charge(usage, rates) };
  }
  const rates = listedRates(model, now);
  return rates ? { status: 'known', usd: charge(usage, rates) } : UNKNOWN;
}

/** Providers answer `openai/gpt-4o-2024-08-06` where a host asked for, and priced, `gpt-4o`. */
function overrideFor(model: string, overrides: ReadonlyMap<string, ModelPricing>): ModelPricing | undefined {
  const id = model.slice(model.lastIndexOf('/') + 1);
  const undated = (name: string) => name.replace(/[-@](?:\d{4}-?\d\d-?\d\d|latest)$/, '');
  return overrides.get(model) ?? overrides.get(undated(model)) ?? overrides.get(id) ?? overrides.get(undated(id));
}

function charge(usage: Usage, rates: Rates): number {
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

const remembered = recent<string, { readonly minute: number; readonly rates: Rates | null }>(1000);

/** A look-up is slow, so it is kept for the rest of the minute: some prices change with the time of day. */
function listedRates(model: string, now: number): Rates | null {
  const minute = Math.floor(now / 60_000);
  let known = remembered.get(model);
  if (known?.minute !== minute) remembered.set(model, (known = { minute, rates: lookUp(model, new Date(now)) }));
  return known.rates;
}

function lookUp(model: string, timestamp: Date): Rates | null {
  const { calcPrice, findProvider } = loadPrices();
  const find = (id: string, providerId?: string): Rates | undefined =>
    calcPrice({}, id, { providerId, timestamp })?.model_price;
  const slash = model.lastIndexOf('/');
  const [prefix, id] = [model.slice(0, Math.max(slash, 0)), model.slice(slash + 1)];
  let rates;
  // Bedrock writes `us.anthropic.claude-…`.
  if (/^[a-z][a-z0-9-]*\.[a-z]/.test(id)) rates = find(id, 'aws');
  // A tag, as in `deepseek-r1:free` or `deepseek-r1:7b`, names an offer that its maker's price says nothing about.
  else if (/^(?!ft:).*:/.test(id)) rates = undefined;
  else if (/(^|\/)models$|^$/.test(prefix)) rates = find(id);
  // Any other prefix says who runs the model, and that may be the host itself.
  else rates = (findProvider({ providerId: prefix }) && find(id, prefix)) ?? find(model, 'openrouter');
  // A model that is priced by the second or by the image has no price for tokens.
  return rates && (rates.input_mtok ?? rates.output_mtok) !== undefined ? rates : null;
}
