// What JSON Schema's keywords mean, in every dialect that MCP servers use.
import { digestJson } from '../../json-digest.js';
import { isObject, isText, type JsonObject } from '../../json.js';
import { giveUp } from './budget.js';
import { formatOptions, remarkedFormat, stringChecks } from './formats.js';
import { sortedSet, type JsonType, type Rules } from './graph.js';
import { fieldSegment } from './segments.js';

/** Keywords that are compared whole, with the type that they apply to. */
const COMPARED_WHOLE: Readonly<Record<string, JsonType | 'any'>> = {
  not: 'any',
  $dynamicRef: 'any',
  $recursiveRef: 'any',
  contains: 'array',
  minContains: 'array',
  maxContains: 'array',
};

/** Keywords that rule values out. */
const DEMANDS = new Set([
  ...['type', 'nullable', 'enum', 'const', 'format', 'pattern', 'contentEncoding', 'minLength', 'maxLength'],
  ...['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf', 'if', 'then', 'else'],
  ...['items', 'prefixItems', 'additionalItems', 'unevaluatedItems', 'minItems', 'maxItems', 'uniqueItems'],
  ...['properties', 'required', 'additionalProperties', 'unevaluatedProperties', 'patternProperties', 'propertyNames'],
  ...['minProperties', 'maxProperties', 'dependencies', 'dependentRequired', 'dependentSchemas'],
  ...Object.keys(COMPARED_WHOLE),
]);

/** Keywords that only lay a schema out. */
const LAYOUT = new Set([
  ...['$ref', 'allOf', 'anyOf', 'oneOf', 'discriminator', '$defs', 'definitions'],
  ...['$schema', '$id', '$anchor', '$comment'],
]);

export const UNIQUE_ITEMS = 'uniqueItems';

export const listOf = (value: unknown): readonly unknown[] => (Array.isArray(value) ? value : []);

/** An object's entries, less those that JSON would drop. */
export const entriesOf = (value: unknown): [string, unknown][] =>
  isObject(value) ? Object.entries(value).filter(([, item]) => item !== undefined) : [];

export const demandsAnything = (schema: JsonObject): boolean => entriesOf(schema).some(([key]) => DEMANDS.has(key));

/** Whether a schema is `true`, `{}` or absent. */
export const isBlank = (schema: unknown): boolean => schema !== false && entriesOf(schema).length === 0;

/** Whether a schema is `false`, which zod writes as `{ not: {} }`. */
export const isNever = (schema: unknown): boolean =>
  schema === false || (isObject(schema) && schema.not !== undefined && isBlank(schema.not));

export function allowsType(schema: JsonObject, type: JsonType): boolean {
  if (schema.type === undefined || (type === 'null' && schema.nullable === true)) return true;
  return [schema.type].flat().some((name) => name === type || (name === 'integer' && type === 'number'));
}

export const descriptionsOf = ({ description, title }: JsonObject): string[] =>
  (description ?? title) === undefined ? [] : [digestJson([description, title])];

/** Digests of the keywords that neither describe a value nor rule any out, such as `deprecated`. */
export function remarksOf(schema: JsonObject): string[] {
  const remarks = entriesOf(schema).filter(
    ([key]) => !DEMANDS.has(key) && !LAYOUT.has(key) && key !== 'description' && key !== 'title',
  );
  const format = remarkedFormat(schema);
  if (format !== undefined) remarks.push(['format', format]);
  return remarks.map(([key, value]) =>
    digestJson(key === 'default' && mayBeComputed(value, schema) ? key : [key, value]),
  );
}

/** A default such as a new id or today's date differs in each listing, and nothing in the schema says so. */
const mayBeComputed = (value: unknown, schema: JsonObject) =>
  value !== null && typeof value !== 'boolean' && schema.enum === undefined;

const unlessEmpty = (items: readonly string[]) => (items.length > 0 ? sortedSet(items) : undefined);

function checksOf(type: JsonType, schema: JsonObject): string[] {
  const checks = Object.entries(COMPARED_WHOLE)
    .filter(([key, of]) => (of === 'any' || of === type) && (schema[key] ?? false) !== false)
    .map(([key]) => digestJson([key, schema[key]]));
  if (type === 'string') return [...checks, ...stringChecks(schema)];
  if (type === 'array' && schema.uniqueItems === true) return [...checks, UNIQUE_ITEMS];
  if (type !== 'object') return checks;
  const needs = [...entriesOf(schema.dependentRequired), ...entriesOf(schema.dependencies)];
  return [...checks, ...needs.flatMap(([field, others]) => listOf(others).map((other) => digestJson([field, other])))];
}

const isMap = ({ properties, additionalProperties }: JsonObject) =>
  properties === undefined && additionalProperties !== undefined && !isNever(additionalProperties);

/** What all of `schemas` together demand of a value of one type, apart from its bounds and its enum. */
export function demandsOf(type: JsonType, schemas: readonly JsonObject[]): Partial<Rules> {
  const checks = unlessEmpty(schemas.flatMap((schema) => checksOf(type, schema)));
  if (type === 'string') return { checks, formatOptions: schemas.map(formatOptions).find(Boolean) };
  if (type !== 'object') return { checks };
  const required = schemas.flatMap((schema) => listOf(schema.required).filter(isText).map(fieldSegment));
  return { checks, required: unlessEmpty(required), isMap: schemas.some(isMap) || undefined };
}

const CHARS_PER_STEP = 64;

/** The work of reading a schema's own keywords: a step for each place that it names, and some for its text. */
export function weightOf(schema: JsonObject): number {
  const maps = [schema.properties, schema.patternProperties, schema.dependentSchemas, schema.dependencies];
  const names = maps.flatMap((map) => entriesOf(map).map(([name]) => name));
  const places = names.length + listOf(schema.required).length + listOf(schema.prefixItems ?? schema.items).length;
  const digested = ['pattern', 'const', 'if', 'dependentRequired', ...Object.keys(COMPARED_WHOLE)];
  try {
    return 1 + places + JSON.stringify([names, ...digested.map((key) => schema[key])]).length / CHARS_PER_STEP;
  } catch {
    return giveUp(); // Cyclic, or too deep to serialise.
  }
}
