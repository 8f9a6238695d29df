// An `McpServer` holds a tool's schema as a zod or Standard Schema object, and makes JSON Schema only for a listing.
import { isObject, type JsonObject } from '../../json.js';

/** The members of a definition that lead to inner schemas, in zod 3 and in zod 4. */
interface ZodDefinition {
  readonly shape?: JsonObject | (() => JsonObject);
  readonly element?: unknown;
  readonly type?: unknown;
  readonly options?: unknown;
  readonly innerType?: unknown;
  readonly schema?: unknown;
  readonly in?: unknown;
  readonly left?: unknown;
  readonly right?: unknown;
}

interface Schema {
  readonly _zod?: { readonly def: ZodDefinition };
  readonly _def?: ZodDefinition;
  readonly '~standard'?: { readonly jsonSchema?: { input(options: { target: string }): JsonObject } };
}

const MAX_SCHEMAS = 2000;
const MAX_DEPTH = 16;

/** Gives a JSON Schema with the names of a schema's fields. It runs none of the host's checks. */
export function argumentNamesOf(root: Schema): JsonObject | undefined {
  if (!root._zod && !root._def) return root['~standard']?.jsonSchema?.input({ target: 'draft-2020-12' });
  let budget = MAX_SCHEMAS;

  function read(schema: unknown, depth: number): JsonObject {
    const def = isObject(schema) && ((schema as Schema)._zod?.def ?? (schema as Schema)._def);
    if (!def || depth > MAX_DEPTH || budget-- <= 0) return {};
    const inner = (it: unknown) => read(it, depth + 1);
    const shape = typeof def.shape === 'function' ? def.shape() : def.shape;
    if (shape) return { properties: Object.fromEntries(Object.entries(shape).map(([name, it]) => [name, inner(it)])) };
    const element = def.element ?? (isObject(def.type) ? def.type : undefined);
    if (element) return { items: inner(element) };
    const parts = Array.isArray(def.options) ? def.options : [def.innerType, def.schema, def.in, def.left, def.right];
    return { anyOf: parts.filter(Boolean).map(inner) };
  }
  return read(root, 0);
}
