import { digestJson, isArrayOf, isNumber, isObject, isText, type JsonObject } from '../json.js';
import { facetOf, type Walk } from './facet.js';

/** One value in a tool's input or output. It holds names, numbers and digests only, so it may be stored. */
export interface Field {
  readonly path: string;
  readonly types: number;
  readonly required: boolean;
  readonly values?: readonly string[];
  readonly description?: string;
  readonly rest?: string;
  /** The schema was too large to walk, and `rest` stands for all of it. */
  readonly opaque?: true;
}

/** A tool definition reduced to what is compared. */
export interface ToolShape {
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

const sortedSet = (items: readonly string[]) => [...new Set(items)].sort();
const digestSet = (items: readonly string[]) => (items.length > 0 ? digestJson(sortedSet(items)) : undefined);

/** Reduces a definition to its shape. Order, the dialect and how `$ref` lays a schema out make no difference. */
export function shapeOf(name: string, tool: JsonObject): ToolShape {
  const shape = {
    description: digestJson([tool.description, tool.title]),
    annotations: digestJson(tool.annotations ?? {}),
    rest: digestJson(tool.execution ?? {}),
    fields: [...fieldsOf('input', tool.inputSchema), ...fieldsOf('output', tool.outputSchema)],
  };
  return {
    name,
    hash: digestJson([shape.description, shape.annotations, shape.rest, shape.fields.map(digestJson)]),
    ...shape,
  };
}

function fieldsOf(side: string, root: unknown): Field[] {
  if (root === undefined) return [];
  const fields: Field[] = [];
  const walk: Walk = { root, budget: MAX_STEPS };

  function visit(path: string, schemas: unknown[], required: boolean, above: ReadonlySet<unknown>, depth: number) {
    const seen = new Set(above);
    const facet = facetOf(schemas, walk, above, seen);
    const values = facet.values && sortedSet(facet.values);
    const rest = digestSet(depth < MAX_DEPTH ? facet.rest : [digestJson(schemas)]);
    fields.push({ path, types: facet.types, required, values, description: digestSet(facet.notes), rest });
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
  return walk.budget < 0 ? [{ path: side, types: 0, required: false, rest: digestJson(root), opaque: true }] : fields;
}

const isField = (value: unknown): value is Field =>
  isObject(value) &&
  isText(value.path) &&
  isNumber(value.types) &&
  (value.values === undefined || isArrayOf(value.values, isText));

export const isToolShape = (value: unknown): value is ToolShape =>
  isObject(value) &&
  [value.name, value.hash, value.description, value.annotations, value.rest].every(isText) &&
  isArrayOf(value.fields, isField);
