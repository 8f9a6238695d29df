// Compares a tool with what version 0.1 stored of it. That lacks bounds and patterns, so a change in those is `unknown`.
import type { JsonObject } from '../../json.js';
import { changeAt, type Change, type DriftType } from '../compare/change.js';
import { driftOf, toolChanges, type Drift } from '../diff.js';
import type { ToolShape } from '../shape.js';
import { ANY, ARRAY, OBJECT } from './facet.js';
import { flatten, type Field, type FlatShape } from './fields.js';

const isInput = ({ path }: Field) => path.startsWith('input');

/** An array's items and a map's values are no named field: without a schema of their own, they may be anything. */
const isUnnamed = ({ path }: Field) => path.endsWith('[]') || path.endsWith('.*');

function lostValue(before: Field, after: Field): boolean {
  const kept = after.values && new Set(after.values);
  return kept !== undefined && (!before.values || before.values.some((value) => !kept.has(value)));
}

/** An enum says its own types, so a `type` that comes or goes beside it changes nothing. */
const lostType = (before: Field, after: Field) =>
  (before.types & ~after.types) !== 0 && !(before.types === ANY && before.values);

/** The ways in which the second version of a field can be the stricter. */
const NARROWINGS: readonly [DriftType, (before: Field, after: Field) => boolean][] = [
  ['type_changed', (before, after) => lostType(before, after) || lostValue(before, after)],
  ['required_changed', (before, after) => after.required && !before.required],
];

function fieldChanges(before: Field, after: Field): Change[] {
  const { path } = after;
  const changes =
    before.rest === after.rest || after.hasDefault ? [] : [changeAt(path, 'unknown', false, before.rest, after.rest)];
  if (before.opaque ?? after.opaque) return changes;
  if (before.description !== after.description) {
    changes.push(changeAt(path, 'description_changed', false, before.description, after.description));
  }
  for (const [type, narrows] of NARROWINGS) {
    const [narrowed, widened] = [narrows(before, after), narrows(after, before)];
    if (narrowed || widened) changes.push(changeAt(path, type, isInput(after) ? narrowed : widened, type));
  }
  return changes;
}

/** The fields that `other` lacks, without those inside a named one. */
function outermost(fields: readonly Field[], other: ReadonlyMap<string, Field>): Field[] {
  const missing: Field[] = [];
  let outer: string | undefined;
  for (const field of fields) {
    const inside = outer !== undefined && (field.path.startsWith(`${outer}.`) || field.path.startsWith(`${outer}[`));
    if (inside || other.has(field.path)) continue;
    missing.push(field);
    if (!isUnnamed(field)) outer = field.path;
  }
  return missing;
}

/** Stands for items or values in the version that gives them no schema, if it allows their array or map at all. */
function untypedIn(fields: ReadonlyMap<string, Field>, { path }: Field): Field[] {
  const outer = fields.get(path.slice(0, -2))?.types ?? 0;
  return outer & (path.endsWith('[]') ? ARRAY : OBJECT) ? [{ path, types: ANY, required: false }] : [];
}

function schemaChanges(before: readonly Field[], after: readonly Field[]): Change[] {
  const old = new Map(before.map((field) => [field.path, field]));
  const current = new Map(after.map((field) => [field.path, field]));
  // A schema that was too large to walk has no fields to compare.
  const opaque = [...before, ...after].filter((field) => field.opaque).map((field) => field.path);
  const comparable = (field: Field) => !opaque.some((side) => field.path.startsWith(side));
  const kept = after.flatMap((field) => {
    const was = old.get(field.path);
    return was ? fieldChanges(was, field) : [];
  });
  const gone = outermost(before.filter(comparable), current).flatMap((field) => {
    if (!isUnnamed(field)) return changeAt(field.path, 'field_removed', true);
    return untypedIn(current, field).flatMap((untyped) => fieldChanges(field, untyped));
  });
  const added = outermost(after.filter(comparable), old).flatMap((field) => {
    if (!isUnnamed(field)) return changeAt(field.path, 'field_added', field.required && isInput(field));
    return untypedIn(old, field).flatMap((untyped) => fieldChanges(untyped, field));
  });
  return [...kept, ...gone, ...added];
}

/** `tool` is the definition that `after` was made from. */
export function diffFlatShape(before: FlatShape, after: ToolShape, tool: JsonObject): Drift | undefined {
  const flat = flatten(tool);
  return driftOf(before, after, [...schemaChanges(before.fields, flat.fields), ...toolChanges(before, flat)]);
}
