// Which schemas apply to each place inside an array or object.
import { isObject, type JsonObject } from '../../json.js';
import type { Budget } from './budget.js';
import type { JsonType } from './graph.js';
import { entriesOf, isBlank, isNever, listOf } from './keywords.js';
import * as segments from './segments.js';

/** For each path segment, the schemas that the value there must all match. */
export type Inside = Map<string, unknown[]>;

/** What one schema says of the places that it names, and of all others. */
interface Layout {
  readonly named: Map<string, unknown>;
  readonly others: unknown;
}

/** A condition's schema speaks of fields that are named elsewhere, so callers do send them. */
const ANY_KEYS = { additionalProperties: true };
const STRING = { type: 'string' };

function objectLayout({ properties, patternProperties, additionalProperties }: JsonObject): Layout {
  const named = new Map(entriesOf(properties).map(([name, schema]) => [segments.fieldSegment(name), schema]));
  for (const [pattern, schema] of entriesOf(patternProperties)) named.set(segments.patternSegment(pattern), schema);
  return { named, others: additionalProperties };
}

function arrayLayout({ prefixItems, items, additionalItems }: JsonObject): Layout {
  const named = new Map(listOf(prefixItems ?? items).map((schema, at) => [segments.positionSegment(at), schema]));
  return { named, others: Array.isArray(items) ? additionalItems : items };
}

/** The greatest length that the `items` of `schemas` leave possible. */
export function longestArray(schemas: readonly JsonObject[]): number {
  const closed = schemas.map(arrayLayout).filter(({ others }) => isNever(others));
  return closed.reduce((longest, { named }) => Math.min(longest, named.size), Infinity);
}

function combine(layouts: readonly Layout[], othersSegment: string, unevaluated: unknown[], budget: Budget): Inside {
  const inside: Inside = new Map();
  for (const segment of new Set(layouts.flatMap(({ named }) => [...named.keys()]))) {
    budget.spend(layouts.length);
    inside.set(
      segment,
      layouts.map(({ named, others }) => named.get(segment) ?? others),
    );
  }
  const stated = layouts.map(({ others }) => others).filter((schema) => schema !== undefined);
  const others = stated.length > 0 ? stated : unevaluated;
  if (!others.every(isBlank)) inside.set(othersSegment, others);
  return inside;
}

function conditionsOf(type: JsonType, schema: JsonObject): [segment: string, schema: unknown][] {
  const conditions = (schema.if === undefined ? [] : ['then', 'else']).map((branch): [string, unknown] => [
    segments.conditionSegment(branch, schema.if),
    schema[branch],
  ]);
  if (type !== 'object') return conditions;
  for (const [field, needs] of [...entriesOf(schema.dependentSchemas), ...entriesOf(schema.dependencies)]) {
    conditions.push([segments.conditionSegment(field), needs]);
  }
  const names = schema.propertyNames;
  const saysOnlyString = isObject(names) && names.type === 'string' && entriesOf(names).length === 1;
  return saysOnlyString ? conditions : [...conditions, [segments.FIELD_NAMES, names]];
}

/** The places inside a value of one type that must match all of `schemas`. */
export function insideOf(type: JsonType, schemas: readonly JsonObject[], budget: Budget): Inside {
  let inside: Inside = new Map();
  if (type === 'object') {
    const unevaluated = schemas.map((schema) => schema.unevaluatedProperties);
    inside = combine(schemas.map(objectLayout), segments.OTHER_FIELDS, unevaluated, budget);
  } else if (type === 'array') {
    const unevaluated = schemas.map((schema) => schema.unevaluatedItems);
    inside = combine(schemas.map(arrayLayout), segments.OTHER_ITEMS, unevaluated, budget);
  }
  for (const [segment, schema] of schemas.flatMap((each) => conditionsOf(type, each))) {
    if (isBlank(schema)) continue;
    const all = inside.get(segment) ?? [segment === segments.FIELD_NAMES ? STRING : ANY_KEYS];
    all.push(schema);
    inside.set(segment, all);
  }
  return inside;
}
