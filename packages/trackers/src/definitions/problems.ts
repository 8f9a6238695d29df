import { isObject, type JsonObject } from '../json.js';

/** Why clients reject a tool's definition, and often the whole listing with it. */
export type DefinitionProblem =
  'bad_name' | 'repeated_name' | 'input_not_object' | 'top_level_union' | 'output_not_object';

/** A definition that clients reject. */
export interface InvalidDefinition {
  /** Empty if it has none. */
  readonly name: string;
  readonly definition: JsonObject;
  readonly problem: DefinitionProblem;
}

/** The protocol's rule for a tool's name. */
const NAME = /^[\w.-]{1,128}$/;

const isObjectSchema = (schema: unknown): schema is JsonObject => isObject(schema) && schema.type === 'object';

function problemOf(
  { name, inputSchema, outputSchema }: JsonObject,
  era: 'legacy' | 'modern',
): DefinitionProblem | undefined {
  if (typeof name !== 'string' || !NAME.test(name)) return 'bad_name';
  if (!isObjectSchema(inputSchema)) return 'input_not_object';
  if (inputSchema.oneOf ?? inputSchema.anyOf ?? inputSchema.allOf) return 'top_level_union';
  // The modern protocol allows any output schema.
  return era === 'legacy' && outputSchema !== undefined && !isObjectSchema(outputSchema)
    ? 'output_not_object'
    : undefined;
}

/** The definitions in a listing that clients reject, each with its first problem. */
export function invalidDefinitions(tools: readonly unknown[], era: 'legacy' | 'modern'): InvalidDefinition[] {
  const invalid: InvalidDefinition[] = [];
  const names = new Set<unknown>();
  for (const tool of tools) {
    const definition = isObject(tool) ? tool : {};
    const { name } = definition;
    const problem = problemOf(definition, era) ?? (names.has(name) ? 'repeated_name' : undefined);
    names.add(name);
    if (problem) invalid.push({ name: typeof name === 'string' ? name.slice(0, 256) : '', definition, problem });
  }
  return invalid;
}
