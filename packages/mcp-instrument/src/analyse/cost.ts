import { OTHER } from '@x/otel-attributes';
import { detach } from '@x/registry';
import { costOf, type Cost } from '@x/trackers';
import type { Config } from '../config.js';
import { askHost, guard, warnOnce } from '../diagnostics.js';
import type { JsonObject } from '../json.js';
import type { Spend } from '../record.js';
import { isWellFormed, type Names } from './names.js';

/** What a tool's result says that the call cost. */
export function readCost(result: JsonObject, toolName: string, config: Config, now: number): Cost | undefined {
  const settings = config.trackers.cost;
  if (!settings) return undefined;
  const { extractor } = settings;
  const extracted = extractor && askHost('options.costTracking.extractor', () => extractor(result, { toolName }));
  const cost = guard('Pricing a call', () => costOf(result, extracted, toolName, settings, now));
  if (cost) warnIfUnpriced(cost, config);
  return cost;
}

export function warnIfUnpriced({ price }: Cost, { trackers }: Config): void {
  if (trackers.cost?.budget && price.usd === undefined) {
    warnOnce(
      'OTEL_MCP_NO_PRICE',
      "A tool reported usage that has no price or can't be read, so it counts against no budget. Look for " +
        'mcp.tool.pricing_status=unknown on spans, and add that model to costTracking.pricing.',
    );
  }
}

/** A cost as the record holds it. */
export const spendOf = ({ usage: { inputTokens, outputTokens, model }, price }: Cost, names: Names): Spend => ({
  inputTokens,
  outputTokens,
  model: model && (isWellFormed(model) ? detach(model) : OTHER),
  modelLabel: model === undefined ? OTHER : names.admit('model', model),
  pricing: price.status,
  usd: price.usd,
});
