import { digestJson } from '../../json-digest.js';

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

/** One difference between two definitions of a tool. */
export interface Change {
  readonly path: string;
  readonly type: DriftType;
  /** A named field went, the input refuses a value that it took, or the output may hold one that it could not. */
  readonly breaking: boolean;
  /** The schema is too complex to compare, so the change may be breaking although `breaking` is false. */
  readonly unjudged?: true;
  /** The same for this change and its reverse, whatever else the tool holds. */
  readonly id: string;
}

/** `between` holds what was there before and after, as far as that tells this change from another at its path. */
export const changeAt = (path: string, type: DriftType, breaking: boolean, ...between: unknown[]): Change => ({
  path,
  type,
  breaking: breaking || type === 'field_removed',
  id: digestJson([path, between.map(digestJson).sort()]),
});

/** The most paths that a finding names. */
export const MAX_PATHS = 20;

export type Side = 'input' | 'output';
