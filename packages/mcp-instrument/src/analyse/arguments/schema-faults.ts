// Checks a failed call's arguments against the schema that its server listed. A general validator would run that
// server's patterns and follow its references without limit, in the path of a request. This one does neither.
import { digestJson } from '@x/trackers';
import { isObject, type JsonObject } from '../../json.js';

const MAX_STEPS = 5000;
const MAX_DEPTH = 32;

export const listOf = (value: unknown): readonly unknown[] => (Array.isArray(value) ? value : []);

/** Follows a reference within the schema. */
export function resolve(root: unknown, { $ref }: JsonObject): unknown {
  if (typeof $ref !== 'string' || !/^#(?:\/|$)/.test($ref)) return undefined;
  let target = root;
  for (const part of $ref.split('/').slice(1)) {
    const key = part.replaceAll('~1', '/').replaceAll('~0', '~');
    target = typeof target === 'object' && target && Object.hasOwn(target, key) ? (target as JsonObject)[key] : true;
  }
  return target;
}

export const joinPath = (path: string, name: string): string => (path ? `${path}.${name}` : name);

function hasType(value: unknown, type: unknown): boolean {
  if (type === 'integer') return Number.isInteger(value);
  const actual = value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value;
  return type === actual;
}

const same = (a: unknown, b: unknown) =>
  a === b || (typeof a === 'object' && typeof b === 'object' && digestJson(a) === digestJson(b));

const below = (size: number, limit: unknown) => typeof limit === 'number' && size < limit;
const above = (size: number, limit: unknown) => typeof limit === 'number' && size > limit;

/** Whether a value breaks a rule about itself, as opposed to one about the values inside it. */
function breaksOwnRule(value: unknown, schema: JsonObject): boolean {
  if (value === null && schema.nullable === true) return false;
  if (schema.type !== undefined && ![schema.type].flat().some((type) => hasType(value, type))) return true;
  if (schema.const !== undefined && !same(schema.const, value)) return true;
  if (Array.isArray(schema.enum) && !schema.enum.some((choice) => same(choice, value))) return true;
  if (Array.isArray(value)) return below(value.length, schema.minItems) || above(value.length, schema.maxItems);
  if (typeof value === 'string') {
    // A character takes one or two units of `length`, so only what is wrong by either count is a fault.
    const fewest = /[\ud800-\udbff]/.test(value) ? value.length / 2 : value.length;
    return below(value.length, schema.minLength) || above(fewest, schema.maxLength);
  }
  if (typeof value !== 'number') return false;
  const { minimum, maximum, exclusiveMinimum: floor, exclusiveMaximum: ceiling } = schema;
  return (
    [below(value, minimum), above(value, maximum), below(value, floor), above(value, ceiling)].some(Boolean) ||
    value === floor ||
    value === ceiling
  );
}

/** The paths of the declared arguments that break the schema, as `rows[].age`. What can't be checked counts as valid. */
export function schemaFaults(root: JsonObject, args: unknown): string[] {
  let steps = 0;

  function faults(value: unknown, schema: unknown, path: string, depth: number): string[] {
    if (!isObject(schema) || depth > MAX_DEPTH || ++steps > MAX_STEPS) return [];
    if (breaksOwnRule(value, schema)) return [path];
    const against = (other: unknown) => faults(value, other, path, depth + 1);
    const found = [resolve(root, schema), ...listOf(schema.allOf)].flatMap(against);
    for (const branches of [schema.anyOf, schema.oneOf])
      found.push(...unionFaults(listOf(branches).map(against), path));

    if (Array.isArray(value) && !schema.prefixItems) {
      for (let i = 0; i < value.length && steps < MAX_STEPS && isObject(schema.items); i++) {
        found.push(...faults(value[i], schema.items, `${path}[]`, depth + 1));
      }
    }
    if (!isObject(value)) return found;
    const given = (name: string) => (Object.hasOwn(value, name) ? value[name] : undefined);
    for (const name of listOf(schema.required)) {
      if (++steps < MAX_STEPS && typeof name === 'string' && given(name) === undefined)
        found.push(joinPath(path, name));
    }
    for (const [name, inner] of Object.entries(isObject(schema.properties) ? schema.properties : {})) {
      if (++steps > MAX_STEPS) break;
      if (given(name) !== undefined) found.push(...faults(given(name), inner, joinPath(path, name), depth + 1));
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
