import { digestJson } from '../json-digest.js';
import { changeAt, MAX_PATHS, type Change, type DriftType, type Side } from './compare/change.js';
import { compareSchemas } from './compare/schemas.js';
import { sortedSet } from './schema/graph.js';
import type { SchemaShape, ToolShape } from './shape.js';

/** A change to one tool. */
export interface Drift {
  readonly tool: string;
  readonly type: DriftType;
  /** The tool went, or one of its changes is breaking. */
  readonly breaking: boolean;
  /** Absent for a tool that was added. */
  readonly previousHash?: string;
  /** Absent for a tool that was removed. */
  readonly currentHash?: string;
  /** At most 20, sorted. Where there are more, those of breaking changes are kept. */
  readonly paths: readonly string[];
  /** Each path and kind of change once, breaking ones first. */
  readonly changes: readonly Omit<Change, 'id'>[];
  /** The same for this change and its reverse, whatever else the tool holds. */
  readonly changeId: string;
}

/** One version of a tool. */
export type Version = Pick<ToolShape, 'name' | 'hash'>;

const TOOL_ASPECTS = [
  ['description', 'description', 'description_changed'],
  ['annotations', 'annotations', 'annotations_changed'],
  ['rest', 'execution', 'unknown'],
] as const;

type ToolAspects = Pick<ToolShape, (typeof TOOL_ASPECTS)[number][0]>;

/** The changes outside a tool's schemas. */
export const toolChanges = (before: ToolAspects, after: ToolAspects): Change[] =>
  TOOL_ASPECTS.filter(([key]) => before[key] !== after[key]).map(([key, path, type]) =>
    changeAt(path, type, false, before[key], after[key]),
  );

function schemaChanges(side: Side, before: SchemaShape | undefined, after: SchemaShape | undefined): Change[] {
  if (!before || !after)
    return before === after ? [] : [changeAt(side, after ? 'field_added' : 'field_removed', false)];
  const [was, is] = [JSON.stringify(before), JSON.stringify(after)];
  if (was === is) return [];
  const changes =
    typeof before === 'object' && typeof after === 'object' ? compareSchemas(side, before, after) : undefined;
  return changes ?? [{ ...changeAt(side, 'unknown', false, was, is), unjudged: true }];
}

/** Sums up a tool's changes. With none, there is no drift. */
export function driftOf(before: Version, after: Version, all: readonly Change[]): Drift | undefined {
  if (all.length === 0) return undefined;
  const distinct = new Map<string, Omit<Change, 'id'>>();
  for (const { path, type, breaking, unjudged } of all) {
    const key = `${path} ${type}`;
    if (!distinct.get(key)?.breaking) distinct.set(key, { path, type, breaking, ...(unjudged && { unjudged }) });
  }
  const changes = [...distinct.values()].sort(
    (a, b) => Number(b.breaking) - Number(a.breaking) || Number(a.path > b.path) - Number(a.path < b.path),
  );
  // A change of type or fields brings other keywords with it; those are not a second kind of change.
  const [type = 'unknown', another] = new Set(changes.map((change) => change.type).filter((t) => t !== 'unknown'));
  return {
    tool: after.name,
    type: another ? 'multiple' : type,
    breaking: changes.some((change) => change.breaking),
    previousHash: before.hash,
    currentHash: after.hash,
    paths: [...new Set(changes.map((change) => change.path))].slice(0, MAX_PATHS).sort(),
    changes,
    changeId: digestJson(sortedSet(all.map((change) => change.id))),
  };
}

/** Describes the difference between two shapes of one tool. Two spellings of the same schema have none. */
export const diffShapes = (before: ToolShape, after: ToolShape): Drift | undefined =>
  driftOf(before, after, [
    ...schemaChanges('input', before.input, after.input),
    ...schemaChanges('output', before.output, after.output),
    ...toolChanges(before, after),
  ]);

/** Describes a tool that came or went, or that changed from a definition of which only the hash is left. */
export function bareDrift(tool: string, previousHash: string | undefined, currentHash: string | undefined): Drift {
  const type = !previousHash ? 'tool_added' : currentHash ? 'unknown' : 'tool_removed';
  return {
    tool,
    type,
    breaking: type === 'tool_removed',
    ...(previousHash && { previousHash }),
    ...(currentHash && { currentHash }),
    paths: [],
    changes: [],
    changeId: digestJson(type === 'unknown' ? [previousHash, currentHash].sort() : 'presence'),
  };
}
