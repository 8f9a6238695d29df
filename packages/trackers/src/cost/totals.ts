import type { JsonObject } from '../json.js';
import { addDoubt, type Counted } from './counts.js';

/** Anthropic and Bedrock count cached tokens apart from the input, and some libraries pass that on. */
const CACHES_APART = /claude|amazon\./i;

/** Adds to the input and output the parts that a report counts beside them, as far as its numbers show that. */
export function settleTotals(counted: Counted, usage: JsonObject, model: string): void {
  const { counts } = counted;
  const { input_tokens: input = 0, output_tokens: output = 0, total_tokens: total } = counts;
  const reasoning = counts.output_reasoning_tokens ?? 0;
  const cached = (counts.cache_read_tokens ?? 0) + (counts.cache_write_tokens ?? 0);
  let rest = (total ?? 0) - input - output;

  const isAiSdk5 = usage.cachedInputTokens && !usage.inputTokenDetails;
  if ((isAiSdk5 && cached > input) || (cached > 0 && rest === cached && CACHES_APART.test(model))) {
    counts.input_tokens = input + cached;
    rest -= cached;
  } else if (isAiSdk5 && total !== undefined && CACHES_APART.test(model)) {
    // The same numbers come from Anthropic, with the cache apart, and from a gateway, with the cache inside.
    addDoubt(counted, 'more');
  }

  if (reasoning > 0 && (rest >= reasoning || reasoning > output)) {
    counts.output_tokens = output + reasoning;
    rest -= reasoning;
  }
  if ((counts.cache_write_5m_tokens ?? 0) > (counts.cache_write_tokens ?? 0)) addDoubt(counted, 'more');
  if (rest > 0 || (output > 0 && counts.input_tokens === undefined)) addDoubt(counted, 'more');
}
