import type { JsonObject } from '../json.js';
import type { Budget } from './budget.js';
import { priceUsage, type ModelPricing, type Price } from './price.js';
import { parseUsage, readReport, readUsage, type Usage } from './usage.js';

/** How the tokens that tools report are read, priced and budgeted. */
export interface CostOptions {
  /** Prices by model name, in any letter case. They win over the bundled list. */
  pricing?: Readonly<Record<string, ModelPricing>>;
  /** Finds usage that a tool reports in its own way. Where it gives nothing, the usual places are read. */
  extractor?: (result: JsonObject, call: { readonly toolName: string }) => Usage | null | undefined;
  /** The tools whose `structuredContent` and JSON text may be read for usage. */
  usageInContent?: readonly string[];
  budget?: Budget;
}

/** `CostOptions`, ready for use. */
export interface CostSettings extends CostOptions {
  /** `pricing` by model name in lower case. */
  readonly ownPrices: ReadonlyMap<string, ModelPricing> | undefined;
}

/** What a tool call cost. */
export interface Cost {
  readonly usage: Usage;
  readonly price: Price;
}

/** What a tool's result says that the call cost. `extracted` is the answer of the host's `extractor`, and wins. */
export function costOf(
  result: JsonObject,
  extracted: unknown,
  toolName: string,
  { usageInContent, ownPrices }: CostSettings,
  now: number,
): Cost | undefined {
  const usage = parseUsage(extracted) ?? readUsage(result, usageInContent?.includes(toolName));
  return usage && { usage, price: priceUsage(usage, now, ownPrices) };
}

/** What one `{ model, usage }` cost. It takes the same forms as a result's `_meta`. */
export function costOfReport(report: unknown, { ownPrices }: CostSettings, now: number): Cost | undefined {
  const usage = readReport(report);
  return usage && { usage, price: priceUsage(usage, now, ownPrices) };
}

/** The sum of two costs. It names a model only if both name the same one. */
export function addCosts(a: Cost, b: Cost): Cost {
  const usage = {
    inputTokens: a.usage.inputTokens + b.usage.inputTokens,
    outputTokens: a.usage.outputTokens + b.usage.outputTokens,
    model: a.usage.model === b.usage.model ? a.usage.model : undefined,
  };
  return { usage, price: addPrices(a.price, b.price) };
}

function addPrices(a: Price, b: Price): Price {
  if (a.usd === undefined && b.usd === undefined) return a;
  const usd = (a.usd ?? 0) + (b.usd ?? 0);
  // The part that has a price was still spent, so budgets must see it.
  if (a.status === 'unknown' || b.status === 'unknown') return { status: 'unknown', usd };
  return { status: a.status === b.status ? a.status : 'user_override', usd };
}
