import { parseUsage, priceUsage, readUsage, type JsonObject } from '@x/trackers';
import type { Config } from '../config.js';
import { askHost } from '../diagnostics.js';
import type { Cost } from './analysis.js';

/** What a tool's result says that the call cost. */
export function costOf(result: JsonObject, toolName: string, { cost, pricing }: Config): Cost | undefined {
  if (!cost) return undefined;
  const { extractor, usageInContent } = cost;
  const extracted = extractor && askHost('options.costTracking.extractor', () => extractor(result, { toolName }));
  const usage = parseUsage(extracted) ?? readUsage(result, usageInContent?.includes(toolName));
  return usage && { usage, price: priceUsage(usage, Date.now(), pricing) };
}
