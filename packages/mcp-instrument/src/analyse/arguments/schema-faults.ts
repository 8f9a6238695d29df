// Checks a failed call's arguments against the schema that its server listed. A general validator would run that
// server's patterns and follow its references without limit, in the path of a request. This one does neither.
import { listOf, resolveRef } from '@x/trackers';
import { isObject, type JsonObject } from '../../json.js';

const MAX_STEPS = 5000;
const MAX_DEPTH = 32;
const MAX_REF_CHARS = 500;
/** The part of a step that it costs to compare two values, or to read a hundred characters. */
const GLANCE = 0.05;

/** Follows a reference within the schema. */
export const resolve = (root: unknown, { $ref }: JsonObject): unknown =>
  typeof $ref === 'string' && $ref.length <= MAX_REF_CHARS ? resolveRef(root, $ref) : undefined;

export const joinPath = (path: string, name: string): string => (path ? `${path}.${name}` : name);

/** Pays for work from the one allowance of a check, and says whether the allowance covered it. */
type PayFor = (steps: number) => boolean;

const TYPES = new Set<unknown>(['null', 'boolean', 'integer', 'number', 'string', 'array', 'object']);

/** A type that JSON Schema lacks, such as `any` or `float`, can't be checked. */
function hasType(value: unknown, type: unknown): boolean {
  if (type === 'integer') return Number.isInteger(value);
  const actual = value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value;
  return type === actual || !TYPES.has(type);
}

/** Whether two values are equal, or could not be told apart within the allowance. */
function same(a: unknown, b: unknown, spend: PayFor, depth = 0): boolean {
  if (!spend(GLANCE * (1 + (typeof a === 'string' ? a.length / 100 : 0))) || depth > MAX_DEPTH || a === b) return true;
  if (Array.isArray(a) && Array.isArray(b)) {
    return a.length === b.length && a.every((item, i) => same(item, b[i], spend, depth + 1));
  }
  if (!isObject(a) || !isObject(b)) return false;
  const [keys, others] = [Object.keys(a), Object.keys(b)];
  if (!spend(GLANCE * (keys.length + others.length))) return true;
  return keys.length === others.length && keys.every((key) => same(a[key], b[key], spend, depth + 1));
}

/** The number or boolean that a string spells, which a lenient server takes in its place. */
function spelledBy(value: unknown): number | boolean | undefined {
  if (typeof value !== 'string' || value.length > 40) return undefined;
  const word = value.trim().toLowerCase();
  if (word === 'true' || word === 'false') return word === 'true';
  return word && Number.isFinite(Number(word)) ? Number(word) : undefined;
}

const below = (size: number, limit: unknown) => typeof limit === 'number' && size < limit;
const above = (size: number, limit: unknown) => typeof limit === 'number' && size > limit;

/** Whether a value breaks a rule about itself, as opposed to one about the values inside it. */
function breaksOwnRule(value: unknown, schema: JsonObject, spend: PayFor): boolean {
  if (value === null && schema.nullable === true) return false;
  const types = Array.isArray(schema.type) ? listOf(schema.type) : [schema.type];
  if (types.length > 0 && types.length <= TYPES.size && !types.some((type) => hasType(value, type))) return true;
  if (schema.const !== undefined && !same(schema.const, value, spend)) return true;
  if (Array.isArray(schema.enum) && !schema.enum.some((choice) => same(choice, value, spend))) return true;
  if (Array.isArray(value)) return below(value.length, schema.minItems) || above(value.length, schema.maxItems);
  if (typeof value === 'string') {
    if (!above(value.length, schema.maxLength)) return below(value.length, schema.minLength);
    // A character takes one or two units of `length`, so only what is wrong by either count is a fault.
    if (above(value.length / 2, schema.maxLength)) return true;
    return spend((GLANCE * value.length) / 100) && !/[\ud800-\udbff]/.test(value);
  }
  if (typeof value !== 'number') return false;
  const { minimum, maximum, exclusiveMinimum: floor, exclusiveMaximum: ceiling } = schema;
  return (
    [below(value, minimum), above(value, maximum), below(value, floor), above(value, ceiling)].some(Boolean) ||
    value === floor ||
    value === ceiling
  );
}

/**
 * The paths of the declared arguments that break the schema, as `rows[].age`. What can't be checked counts as valid.
 * With `lenient`, so does a string that spells a valid number or boolean, and null for an optional argument.
 */
export function schemaFaults(root: JsonObject, args: unknown, { lenient = false } = {}): string[] {
  let left = MAX_STEPS;
  const spend: PayFor = (steps) => (left -= steps) >= 0;
  /** As many of a list as there are steps left for. */
  const affordable = (list: unknown) => listOf(list).slice(0, Math.max(0, left + 1));

  function faults(value: unknown, schema: unknown, path: string, depth: number): string[] {
    if (!spend(1) || !isObject(schema) || depth > MAX_DEPTH) return [];
    if (breaksOwnRule(value, schema, spend)) {
      const spelled = lenient ? spelledBy(value) : undefined;
      return spelled === undefined ? [path] : faults(spelled, schema, path, depth + 1);
    }
    const against = (other: unknown) => faults(value, other, path, depth + 1);
    const found = schema.$ref === undefined ? [] : against(resolve(root, schema));
    found.push(...affordable(schema.allOf).flatMap(against));
    for (const branches of [schema.anyOf, schema.oneOf])
      found.push(...unionFaults(affordable(branches).map(against), path));

    if (Array.isArray(value) && !schema.prefixItems && isObject(schema.items)) {
      for (const item of affordable(value)) found.push(...faults(item, schema.items, `${path}[]`, depth + 1));
    }
    if (!isObject(value) || left < 0) return found;
    const given = (name: string) => (Object.hasOwn(value, name) ? value[name] : undefined);
    const required = new Set(affordable(schema.required));
    spend(GLANCE * listOf(schema.required).length);
    for (const name of required) {
      if (spend(1) && typeof name === 'string' && given(name) === undefined) found.push(joinPath(path, name));
    }
    const properties = isObject(schema.properties) ? schema.properties : {};
    const names = Object.keys(properties);
    if (!spend(GLANCE * names.length)) return found;
    for (const name of names) {
      const inner = given(name);
      if (inner === undefined || (lenient && inner === null && !required.has(name))) continue;
      found.push(...faults(inner, properties[name], joinPath(path, name), depth + 1));
    }
    return found;
  }

  return faults(args, root, '', 0).filter(Boolean);
}

/** Where just one branch of a union fits the value's own type, its faults are the union's. */
function unionFaults(branches: readonly string[][], path: string): string[] {
  if (branches.length === 0 || branches.some((found) => found.length === 0)) return [];
  const [only, another] = branches.filter((found) => !found.includes(path));
  return only && !another ? only : [path];
}
