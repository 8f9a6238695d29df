import type { ModelPrice, PriceCalculation, PriceOptions } from '@pydantic/genai-prices';
import { detach, recent } from '@x/registry';
import { loadPrices } from './load-prices.cjs';

/** A model's entry in the price list. */
export interface ListedPrice {
  /** What makes `calcPrice` find it. */
  readonly id: string;
  readonly options: PriceOptions;
  readonly rates: ModelPrice;
  /** The list has rates for the service tier. If not, `rates` are the standard ones. */
  readonly hasTier: boolean;
}

const remembered = recent<string, { readonly minute: number; readonly listed: ListedPrice | undefined }>(1000);

/** Finds a model by its lower-case name. That is slow, so it is kept for the minute: some prices change by the hour. */
export function listedPrice(model: string, tier: string | undefined, now: number): ListedPrice | undefined {
  const [key, minute] = [tier === undefined ? model : `${model}\n${tier}`, Math.floor(now / 60_000)];
  let known = remembered.get(key);
  if (known?.minute !== minute) {
    known = { minute, listed: lookUp(detach(model), tier && detach(tier), new Date(now)) };
    remembered.set(detach(key), known);
  }
  return known.listed;
}

function lookUp(model: string, tier: string | undefined, timestamp: Date): ListedPrice | undefined {
  const { calcPrice } = loadPrices();
  for (const [id, providerId] of readingsOf(model.replace(ROUTES, ''))) {
    const standard = calcPrice({}, id, { providerId, timestamp });
    if (!standard || hasOtherTag(id, standard)) continue;
    const priceContext = tier === undefined ? undefined : { [tier === 'batch' ? 'processing' : 'service_tier']: tier };
    const options = { providerId: standard.provider.id, timestamp, priceContext };
    const rates = (priceContext ? (calcPrice({}, id, options) ?? standard) : standard).model_price;
    const hasTier = tier === undefined || JSON.stringify(rates) !== JSON.stringify(standard.model_price);
    return { id, options, rates, hasTier };
  }
  return undefined;
}

/** A tag, as in `deepseek-r1:free` or `deepseek-r1:7b`, names an offer whose price is not the plain model's. */
function hasOtherTag(id: string, { provider, model }: PriceCalculation): boolean {
  const tag = /^(?!ft:).*(:.*)/.exec(id)?.[1];
  return tag !== undefined && provider.id !== 'aws' && !model.id.endsWith(tag);
}

/** Parts of a name that say how a model is reached and not who bills for it: a gateway or an API. */
const ROUTES = /^(litellm(_proxy)?|vercel(_ai_gateway)?|gateway)[/:]|(?<=\/)(responses|converse|invoke)\//g;

/** Names that only one provider uses, and that the package doesn't trace to it. */
const PROVIDERS_BY_NAME: readonly (readonly [RegExp, string])[] = [
  [/^[a-z][a-z0-9-]*\.[a-z]/, 'aws'],
  [/^(text-embedding-(3|ada)|chatgpt-|codex-|computer-use|ft:)/, 'openai'],
  [/^sonar/, 'perplexity'],
  [/^embed-/, 'cohere'],
  [/^llama.*-(versatile|instant|specdec)$/, 'groq'],
];

/** The ways to read a name as a model and its provider, the likeliest first. */
function* readingsOf(name: string): Generator<readonly [id: string, providerId: string | undefined]> {
  const last = name.slice(name.lastIndexOf('/') + 1);
  const [, prefix = '', rest = ''] = /^([^/:]+)[/:](.+)/.exec(name) ?? [];
  // LiteLLM writes `azure_ai/` and `fireworks_ai/`, and LangChain `azure_openai:`.
  const provider = prefix && loadPrices().findProvider({ providerId: prefix.replace(/_(ai|openai|chat)$/, '') });
  if (provider) {
    yield [rest, provider.id];
    // A region or a resource's path may come first. Another path, as in `openai/qwen/…`, leads to a host's server.
    if (provider.id === 'aws' || /(^|\/)models\//.test(rest)) yield [last, provider.id];
  }
  if (last === name || prefix === 'arn') {
    const owner = PROVIDERS_BY_NAME.find(([pattern]) => pattern.test(last));
    if (owner) yield [last, owner[1]];
  }
  if (!prefix || /^(@cf|accounts)$/.test(prefix)) yield [name, undefined];
  else if (/^(models|publishers|projects)$/.test(prefix)) yield [last, 'google'];
  // OpenRouter writes `maker/model`. Any other prefix says who runs the model, and that may be the host itself.
  else if (last !== name) yield [name, 'openrouter'];
}
