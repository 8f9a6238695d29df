import { parseUsage, priceUsage, readUsage, type JsonObject } from '@x/trackers';
import type { Config } from '../config.js';
import { askHost, warnOnce } from '../diagnostics.js';
import type { Cost } from './analysis.js';

/** What a tool's result says that the call cost. */
export function costOf(result: JsonObject, toolName: string, { cost, pricing }: Config): Cost | undefined {
  if (!cost) return undefined;
  const { extractor, usageInContent } = cost;
  const extracted = extractor && askHost('options.costTracking.extractor', () => extractor(result, { toolName }));
  const usage = parseUsage(extracted) ?? readUsage(result, usageInContent?.includes(toolName));
  if (!usage) return undefined;
  const price = priceUsage(usage, Date.now(), pricing);
  if (price.status === 'unknown' && cost.budget) {
    warnOnce(
      'OTEL_MCP_NO_PRICE',
      'A tool reported tokens for a model with no price, so they count against no budget. Look for ' +
        'mcp.tool.pricing_status=unknown on spans, and add that model to costTracking.pricing.',
    );
  }
  return { usage, price };
}
