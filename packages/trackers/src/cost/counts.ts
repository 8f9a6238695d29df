import type { Provider, UsageExtractorMapping } from '@pydantic/genai-prices';
import { isObject, type JsonObject } from '../json.js';
import { MAX_DEPTH, MAX_FIELDS, type Form } from './forms.js';
import { loadPrices } from './load-prices.cjs';
import { soundsBilled, SPELLINGS } from './spellings.js';

/** Amounts under the price package's names. A total, such as `input_tokens`, includes its parts. */
export type Counts = Record<string, number | undefined>;

/** Why counts don't give the price: the call may have cost `more`, or `anything`. */
export type Doubt = 'more' | 'anything';

export interface Counted {
  readonly counts: Counts;
  doubt: Doubt | undefined;
}

/** What a walk over one usage has found so far. */
interface Walk extends Counted {
  readonly known: ReadonlyMap<string, readonly UsageExtractorMapping[]> | undefined;
  /** The extractor's mappings whose field is above 0. */
  readonly mappings: UsageExtractorMapping[];
  fields: number;
  impossible: boolean;
}

const MAX_COUNT = 1e9;

/** Counts a usage of a known form. One impossible count voids it: a part would give a wrong price. */
export function count(reported: JsonObject, form: Form): Counted | undefined {
  const usage = form.rewrite?.(reported) ?? reported;
  const known = mappingsOf(form);
  const walk: Walk = { known, mappings: [], counts: {}, doubt: undefined, fields: 0, impossible: false };
  visitAll(usage, '', 0, walk);
  if (walk.impossible) return undefined;
  if (walk.fields > MAX_FIELDS) addDoubt(walk, 'anything');
  return walk.mappings.length > 0 ? merge(extract(usage, walk.mappings), walk) : walk;
}

/** Notes a doubt, unless there is a worse one. */
export function addDoubt(counted: Counted, doubt: Doubt): void {
  if (counted.doubt !== 'anything') counted.doubt = doubt;
}

const mappingsByForm = new Map<Form, Map<string, UsageExtractorMapping[]>>();

/** The mappings of a form's extractor, by the path of the field that they read. */
function mappingsOf(form: Form): Walk['known'] {
  let byPath = mappingsByForm.get(form);
  if (byPath || !form.extractor) return byPath;
  const [providerId, flavor] = form.extractor;
  const extractors = loadPrices().findProvider({ providerId })?.extractors;
  mappingsByForm.set(form, (byPath = new Map<string, UsageExtractorMapping[]>()));
  for (const mapping of extractors?.find(({ api_flavor }) => api_flavor === flavor)?.mappings ?? []) {
    const path = [mapping.path]
      .flat()
      .map((step) => (typeof step === 'string' ? step : 'equals' in step.match ? step.match.equals.toLowerCase() : ''))
      .join('.');
    byPath.set(path, [...(byPath.get(path) ?? []), mapping]);
  }
  return byPath;
}

/** The package takes time for each mapping and demands some fields, so it gets only the mappings that apply. */
function extract(usage: JsonObject, mappings: UsageExtractorMapping[]): Counts {
  const extractors = [{ api_flavor: 'default', root: 'usage', model_path: 'model', mappings }];
  const provider: Provider = { id: '', name: '', api_pattern: '', models: [], extractors };
  return loadPrices().extractUsage(provider, { usage }).usage;
}

function visitAll(holder: JsonObject, prefix: string, depth: number, walk: Walk): void {
  for (const key in holder) {
    if (++walk.fields > MAX_FIELDS) break;
    // The AI SDK keeps the provider's own usage in `raw`, which is counted by itself.
    if (key !== 'raw') visit(holder[key], prefix + key, depth, walk);
  }
}

function visit(value: unknown, path: string, depth: number, walk: Walk): void {
  if (value === undefined || value === null) return;
  const mappings = walk.known?.get(path);
  const name = mappings ? undefined : SPELLINGS.get(path);
  // Between an AI SDK provider and the SDK, `inputTokens` and `outputTokens` are objects.
  if ((mappings ?? name) && !(name && isObject(value) && 'total' in value)) {
    if (!isCount(value, path)) walk.impossible = true;
    else if (mappings && value > 0) walk.mappings.push(...mappings);
    else if (mappings) for (const { dest } of mappings) agree(walk, dest, 0);
    else if (name) agree(walk, name, value);
  } else if (typeof value !== 'object') {
    if (!(Number(value) > 0) || typeof value === 'boolean' || !soundsBilled(path)) return;
    // A cached token costs less than we would charge for it. Anything else that we missed comes on top.
    addDoubt(walk, /^(?!iterations).*cach/is.test(path) ? 'anything' : 'more');
  } else if (depth >= MAX_DEPTH) addDoubt(walk, 'anything');
  else if (Array.isArray(value)) visitItems(value, path, depth + 1, walk);
  else visitAll(value as JsonObject, `${path}.`, depth + 1, walk);
}

const isCount = (value: unknown, path: string): value is number =>
  typeof value === 'number' && value >= 0 && value <= MAX_COUNT && (Number.isInteger(value) || /seconds$/.test(path));

function visitItems(items: readonly unknown[], path: string, depth: number, walk: Walk): void {
  const seen = new Set<string>();
  for (const item of items) {
    if (++walk.fields > MAX_FIELDS) break;
    if (!isObject(item)) continue;
    const kind = item.modality ?? item.ttl ?? item.type;
    const name = typeof kind === 'string' ? kind.toLowerCase() : '';
    // The package reads only the first item of each name, so a later one gets a path that nothing reads.
    visitAll(item, seen.has(name) ? `${path}.${name}.again.` : `${path}.${name}.`, depth, walk);
    seen.add(name);
  }
}

/** Takes a count that another spelling may have given. Some gateways write 0 for the spellings they don't use. */
function agree(counted: Counted, name: string, value: number): void {
  const before = counted.counts[name];
  if (!before) counted.counts[name] = value;
  else if (value > 0 && value !== before) addDoubt(counted, 'anything');
}

function merge(counts: Counts, spelled: Counted): Counted {
  const counted = { counts, doubt: spelled.doubt };
  for (const name in spelled.counts) agree(counted, name, spelled.counts[name] ?? 0);
  return counted;
}
