import { digestJson } from '../json.js';
import type { Field, ToolShape } from './shape.js';

/** How a tool's definition changed. */
export type DriftType =
  | 'field_added'
  | 'field_removed'
  | 'type_changed'
  | 'required_changed'
  | 'description_changed'
  | 'annotations_changed'
  | 'tool_added'
  | 'tool_removed'
  | 'multiple'
  | 'unknown';

/** A change to one tool. */
export interface Drift {
  readonly tool: string;
  readonly type: DriftType;
  /** A tool or field went, the input demands more, or the output promises less. */
  readonly breaking: boolean;
  /** Absent for a tool that was added. */
  readonly previousHash?: string;
  /** Absent for a tool that was removed. */
  readonly currentHash?: string;
  /** At most 20. */
  readonly paths: readonly string[];
  /** The same for this change and its reverse, whatever else the tool holds. */
  readonly changeId: string;
}

interface Change {
  readonly path: string;
  readonly type: DriftType;
  readonly breaking: boolean;
  readonly between: readonly unknown[];
}

const MAX_PATHS = 20;

const isInput = ({ path }: Field) => path.startsWith('input');

const lostValue = (before: Field, after: Field): boolean => {
  const kept = after.values && new Set(after.values);
  return kept !== undefined && (!before.values || before.values.some((value) => !kept.has(value)));
};

/** What can differ between two versions of a field, and when the second is the stricter. */
const ASPECTS: readonly [DriftType, (field: Field) => unknown, ((before: Field, after: Field) => boolean)?][] = [
  ['type_changed', (field) => field.types, (before, after) => (before.types & ~after.types) !== 0],
  ['type_changed', (field) => field.values?.join(), lostValue],
  ['required_changed', (field) => field.required, (_, after) => after.required],
  ['description_changed', (field) => field.description],
  ['unknown', (field) => field.rest],
];

const TOOL_ASPECTS = [
  ['description', 'description', 'description_changed'],
  ['annotations', 'annotations', 'annotations_changed'],
  ['rest', 'execution', 'unknown'],
] as const;

/** Describes a tool that came or went. */
export function presenceDrift({ name, hash }: ToolShape, type: 'tool_added' | 'tool_removed'): Drift {
  const hashes = type === 'tool_added' ? { currentHash: hash } : { previousHash: hash };
  return {
    tool: name,
    type,
    breaking: type === 'tool_removed',
    ...hashes,
    paths: [],
    changeId: digestJson('presence'),
  };
}

/** Describes the difference between two shapes of one tool. */
export function diffShapes(before: ToolShape, after: ToolShape): Drift {
  const changes = diffFields(before.fields, after.fields);
  for (const [key, path, type] of TOOL_ASPECTS) {
    if (before[key] !== after[key]) changes.push({ path, type, breaking: false, between: [before[key], after[key]] });
  }
  // A change of type or fields brings other keywords with it; those are not a second kind of change.
  const [type = 'unknown', another] = new Set(changes.map((change) => change.type).filter((t) => t !== 'unknown'));
  return {
    tool: after.name,
    type: another ? 'multiple' : type,
    breaking: changes.some((change) => change.breaking),
    previousHash: before.hash,
    currentHash: after.hash,
    paths: [...new Set(changes.map((change) => change.path))].sort().slice(0, MAX_PATHS),
    changeId: digestJson(changes.map(({ path, between }) => digestJson([path, between.map(digestJson).sort()])).sort()),
  };
}

function diffFields(before: readonly Field[], after: readonly Field[]): Change[] {
  const old = new Map(before.map((field) => [field.path, field]));
  const current = new Map(after.map((field) => [field.path, field]));
  const changes: Change[] = [];
  // A schema that was too large to walk has no fields to compare.
  const opaque = [...before, ...after].filter((field) => field.opaque).map((field) => field.path);
  const comparable = (field: Field) => !opaque.some((side) => field.path.startsWith(side));

  for (const field of after) {
    const was = old.get(field.path);
    if (!was) continue;
    for (const [type, read, isStricter] of comparable(field) ? ASPECTS : ASPECTS.slice(-1)) {
      const between = [read(was), read(field)];
      if (between[0] !== between[1])
        changes.push({
          path: field.path,
          type,
          breaking: !!(isInput(field) ? isStricter?.(was, field) : isStricter?.(field, was)),
          between,
        });
    }
  }
  for (const field of outermost(before.filter(comparable), current)) {
    changes.push({ path: field.path, type: 'field_removed', breaking: true, between: [] });
  }
  for (const field of outermost(after.filter(comparable), old)) {
    changes.push({ path: field.path, type: 'field_added', breaking: field.required && isInput(field), between: [] });
  }
  return changes;
}

/** The fields that `other` lacks, without those inside them. */
function outermost(fields: readonly Field[], other: ReadonlyMap<string, Field>): Field[] {
  const missing: Field[] = [];
  for (const field of fields) {
    const outer = missing.at(-1)?.path;
    const inside = outer !== undefined && (field.path.startsWith(`${outer}.`) || field.path.startsWith(`${outer}[`));
    if (!inside && !other.has(field.path)) missing.push(field);
  }
  return missing;
}
