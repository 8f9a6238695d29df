// How version 0.1 read one schema. Its digests are in users' stores, so what this file computes must not change.
import { digestJson } from '../../json-digest.js';
import { isObject, isText, type JsonObject } from '../../json.js';
import { resolveRef } from '../schema/refs.js';
import { sortedSet } from '../schema/graph.js';
import { listOf } from '../schema/keywords.js';

/** JSON Schema's types as bits, so that narrowing is a lost bit. Every integer is also a number. */
const TYPE_BITS = new Map(
  Object.entries({ null: 1, boolean: 2, integer: 4, number: 12, string: 16, array: 32, object: 64 }),
);
export const ANY = 127;
const NULL = 1;
export const ARRAY = 32;
export const OBJECT = 64;

/** What a schema says about one value, with `$ref`, `allOf`, `anyOf` and `oneOf` folded in. */
export interface Facet {
  readonly types: number;
  /** Sorted digests of the allowed values, if they are listed. */
  readonly values: readonly string[] | undefined;
  readonly required: readonly string[];
  /** The schemas of the values inside, each under its path segment. */
  readonly children: readonly (readonly [segment: string, schema: unknown])[];
  /** Digests of descriptions. */
  readonly notes: readonly string[];
  /** Digests of all other keywords. */
  readonly rest: readonly string[];
}

/** One pass over one root schema. */
export interface Walk {
  readonly root: unknown;
  /** How many more steps may be taken: references can make a small document huge. */
  budget: number;
  /** The digests of each enum that was read, since many fields may refer to one. */
  readonly enums: Map<unknown, readonly string[]>;
}

const OPEN: Facet = { types: ANY, values: undefined, required: [], children: [], notes: [], rest: [] };

/** Keywords that a facet holds apart, or that do not change what is valid. */
const NOT_REST = new Set([
  ...['type', 'enum', 'const', 'required', 'properties', 'items', 'prefixItems', 'description', 'title'],
  ...['$ref', 'allOf', 'anyOf', 'oneOf', '$defs', 'definitions', '$schema', '$id', '$comment'],
]);

/** The path segment of a property. */
const segmentOf = (name: string): string =>
  /^[\w$-]{1,64}$/.test(name) ? `.${name}` : `[${JSON.stringify(name.slice(0, 64))}]`;

/** The facet of a value that may match any of `schemas`. Each schema that is read joins `seen`. */
export function facetOf(
  schemas: readonly unknown[],
  walk: Walk,
  above: ReadonlySet<unknown>,
  seen: Set<unknown>,
): Facet {
  const open = new Set<unknown>();
  function read(schema: unknown): Facet {
    if (!isObject(schema)) return schema === false ? { ...OPEN, types: 0 } : OPEN;
    if (above.has(schema) || open.has(schema)) return { ...OPEN, rest: ['recursive'] };
    if (walk.budget-- <= 0 || open.size > 32) {
      walk.budget = -1;
      return OPEN;
    }
    seen.add(schema);
    open.add(schema);
    const parts = [ownFacet(schema, walk), ...listOf(schema.allOf).map(read)];
    if (isText(schema.$ref)) {
      const target = resolveRef(walk.root, schema.$ref);
      parts.push(target === undefined ? { ...OPEN, rest: [digestJson(schema.$ref)] } : read(target));
    }
    for (const branches of [listOf(schema.anyOf), listOf(schema.oneOf)]) {
      if (branches.length > 0) parts.push(union(branches.map(read)));
    }
    open.delete(schema);
    return intersection(parts);
  }
  return union(schemas.map(read));
}

function ownFacet(schema: JsonObject, { enums }: Walk): Facet {
  const { type, items, properties, additionalProperties, description, title } = schema;
  const values = schema.const !== undefined ? [schema.const] : Array.isArray(schema.enum) ? schema.enum : undefined;
  if (values && !enums.has(values)) enums.set(values, sortedSet(values.map(digestJson)));
  const children = Object.entries(isObject(properties) ? properties : {})
    .filter(([, child]) => child !== undefined)
    .map(([name, child]): [string, unknown] => [segmentOf(name), child]);
  if (isObject(items)) children.push(['[]', items]);
  if (isObject(additionalProperties)) children.push(['.*', additionalProperties]);
  for (const [index, item] of listOf(schema.prefixItems ?? items).entries()) children.push([`[${index}]`, item]);
  const rest = Object.entries(schema).filter(
    ([key, value]) => value !== undefined && !NOT_REST.has(key) && !(key === 'additionalProperties' && isObject(value)),
  );
  return {
    types:
      type === undefined ? ANY : [type].flat().reduce((bits: number, t) => bits | (TYPE_BITS.get(t as string) ?? 0), 0),
    values: enums.get(values),
    required: listOf(schema.required).filter(isText).map(segmentOf),
    children,
    notes: (description ?? title) === undefined ? [] : [digestJson([description, title])],
    rest: rest.map(digestJson),
  };
}

function common(lists: readonly (readonly string[])[]): string[] {
  const sets = lists.map((list) => new Set(list));
  return lists[0]?.filter((item) => sets.every((set) => set.has(item))) ?? [];
}

const pooled = (facets: readonly Facet[]) => ({
  children: facets.flatMap((facet) => facet.children),
  notes: facets.flatMap((facet) => facet.notes),
  rest: facets.flatMap((facet) => facet.rest),
});

function intersection(facets: readonly Facet[]): Facet {
  if (facets.length === 1) return facets[0] ?? OPEN;
  const listed = facets.flatMap((facet) => (facet.values ? [facet.values] : []));
  return {
    ...pooled(facets),
    types: facets.reduce((bits, facet) => bits & facet.types, ANY),
    values: listed.length > 1 ? common(listed) : listed[0],
    required: facets.flatMap((facet) => facet.required),
  };
}

function union(facets: readonly Facet[]): Facet {
  if (facets.length === 1) return facets[0] ?? OPEN;
  // A branch that only adds null leaves the list of values in force.
  const listed = facets.every((facet) => facet.values !== undefined || facet.types === NULL);
  const lists = facets.flatMap((facet) => (facet.values ? [facet.values] : []));
  const values = lists.length === 1 ? lists[0] : sortedSet(lists.flat());
  const objects = facets.filter((facet) => facet.types & OBJECT);
  const { children, notes, rest } = pooled(facets);
  // Pooling hides which branch of a union holds or requires a field, so each branch leaves a digest of that.
  const branches = objects.length > 1 ? objects : [];
  const layouts = branches.map((facet) => [
    facet.children.map(([segment]) => segment).sort(),
    facet.required.toSorted(),
  ]);
  return {
    types: facets.reduce((bits, facet) => bits | facet.types, 0),
    values: listed ? values : undefined,
    required: common(objects.map((facet) => facet.required)),
    children,
    notes,
    rest: [...rest, ...layouts.map(digestJson)],
  };
}
