import { digestJson } from '../json-digest.js';
import { isObject, isText, type JsonObject } from '../json.js';
import { isGraph, type Graph } from './schema/graph.js';
import { readSchema } from './schema/read.js';

/** A schema's graph, or only a digest where the schema is too complex to have one. */
export type SchemaShape = Graph | string;

/** A tool definition reduced to what is compared. It holds names, numbers and digests only, so it may be stored. */
export interface ToolShape {
  readonly name: string;
  readonly hash: string;
  readonly description: string;
  readonly annotations: string;
  /** A digest of `execution`. */
  readonly rest: string;
  readonly input: SchemaShape;
  readonly output?: SchemaShape | undefined;
}

const NO_ARGUMENTS = { type: 'object' };

const inKeyOrder = (key: string, value: unknown) => {
  if (key === 'default' && !isObject(value)) return null; // It may be computed for each listing.
  return isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
};

function wholeDigest(schema: unknown): string {
  try {
    return digestJson(JSON.stringify(schema, inKeyOrder));
  } catch {
    return digestJson(schema); // Cyclic, or too deep to serialise.
  }
}

const schemaShape = (schema: unknown): SchemaShape => readSchema(schema) ?? wholeDigest(schema);

/** Reduces a definition to its shape. Order, the dialect and how `$ref` lays a schema out make no difference. */
export function shapeOf(name: string, tool: JsonObject): ToolShape {
  const { taskSupport, ...execution } = isObject(tool.execution) ? tool.execution : ({} as JsonObject);
  const text = JSON.stringify({
    name,
    description: digestJson([tool.description, tool.title]),
    annotations: digestJson(tool.annotations ?? {}),
    // Some SDKs spell out the default.
    rest: digestJson({ ...execution, taskSupport: taskSupport === 'forbidden' ? undefined : taskSupport }),
    input: schemaShape(tool.inputSchema ?? NO_ARGUMENTS),
    output: isObject(tool.outputSchema) ? schemaShape(tool.outputSchema) : undefined,
  });
  // Parsed, it is exactly what a store would give back, and shares no string with the listing.
  return { ...(JSON.parse(text) as Omit<ToolShape, 'hash'>), hash: digestJson(text) };
}

const isSchemaShape = (value: unknown) => isText(value) || isGraph(value);

export const isToolShape = (value: unknown): value is ToolShape =>
  isObject(value) &&
  [value.name, value.hash, value.description, value.annotations, value.rest].every(isText) &&
  isSchemaShape(value.input) &&
  (value.output === undefined || isSchemaShape(value.output));
