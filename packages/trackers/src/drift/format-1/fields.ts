// Tool definitions as version 0.1 stored them: a flat list of fields.
import { digestJson } from '../../json-digest.js';
import { isArrayOf, isNumber, isObject, isText, type JsonObject } from '../../json.js';
import { sortedSet } from '../schema/graph.js';
import { facetOf, type Walk } from './facet.js';

/** One value in a tool's input or output. */
export interface Field {
  readonly path: string;
  readonly types: number;
  readonly required: boolean;
  readonly values?: readonly string[];
  readonly description?: string;
  readonly rest?: string;
  /** The schema was too large to walk, and `rest` stands for all of it. */
  readonly opaque?: true;
  /** `rest` covers a default, which may be computed for each listing. This was not stored. */
  readonly hasDefault?: boolean;
}

export interface FlatShape {
  readonly name: string;
  readonly hash: string;
  readonly description: string;
  readonly annotations: string;
  readonly rest: string;
  /** Each field comes right before those inside it. */
  readonly fields: readonly Field[];
}

const MAX_STEPS = 4000;
const MAX_DEPTH = 24;

const digestSet = (items: readonly string[]) => (items.length > 0 ? digestJson(sortedSet(items)) : undefined);

/** A definition as that version would have stored it, less its name and hash. */
export const flatten = (tool: JsonObject): Omit<FlatShape, 'name' | 'hash'> => ({
  description: digestJson([tool.description, tool.title]),
  annotations: digestJson(tool.annotations ?? {}),
  rest: digestJson(tool.execution ?? {}),
  fields: [...fieldsOf('input', tool.inputSchema), ...fieldsOf('output', tool.outputSchema)],
});

function fieldsOf(side: string, root: unknown): Field[] {
  if (root === undefined) return [];
  const fields: Field[] = [];
  const walk: Walk = { root, budget: MAX_STEPS, enums: new Map() };

  function visit(path: string, schemas: unknown[], required: boolean, above: ReadonlySet<unknown>, depth: number) {
    const seen = new Set(above);
    const facet = facetOf(schemas, walk, above, seen);
    const { types, values } = facet;
    const hasDefault = [...seen].some((schema) => !above.has(schema) && isObject(schema) && 'default' in schema);
    const rest = digestSet(depth < MAX_DEPTH ? facet.rest : [digestJson(schemas)]);
    fields.push({ path, types, required, values, description: digestSet(facet.notes), rest, hasDefault });
    if (depth >= MAX_DEPTH) return;

    const needed = new Set(facet.required);
    const children = new Map<string, unknown[]>();
    for (const [segment, schema] of facet.children) {
      if (children.get(segment)?.push(schema) === undefined) children.set(segment, [schema]);
    }
    for (const segment of sortedSet([...children.keys(), ...needed])) {
      if (walk.budget-- <= 0) return;
      visit(path + segment, children.get(segment) ?? [true], needed.has(segment), seen, depth + 1);
    }
  }

  visit(side, [root], false, new Set(), 0);
  // Where the walk was cut, fields would seem to come and go as the cut moves. Such a schema is compared whole.
  if (walk.budget >= 0) return fields;
  const hasDefault = fields.some((field) => field.hasDefault);
  return [{ path: side, types: 0, required: false, rest: digestJson(root), opaque: true, hasDefault }];
}

const isField = (value: unknown): value is Field =>
  isObject(value) &&
  isText(value.path) &&
  isNumber(value.types) &&
  (value.values === undefined || isArrayOf(value.values, isText));

export const isFlatShape = (value: unknown): value is FlatShape =>
  isObject(value) &&
  [value.name, value.hash, value.description, value.annotations, value.rest].every(isText) &&
  isArrayOf(value.fields, isField);
