// The steps of a path such as `input.rows[].age`, and the other places that an object or array can hold.
import { digestJson } from '../../json-digest.js';

/** The fields that an object does not name. */
export const OTHER_FIELDS = '.*';
/** The items of an array that have no position of their own. */
export const OTHER_ITEMS = '[]';
/** The names of an object's fields. */
export const FIELD_NAMES = '(names)';

const MAX_NAME_LENGTH = 64;

export function fieldSegment(name: string): string {
  if (name.length > MAX_NAME_LENGTH)
    return `[${JSON.stringify(`${name.slice(0, MAX_NAME_LENGTH)}…${digestJson(name)}`)}]`;
  return /^[\w$-]+$/.test(name) ? `.${name}` : `[${JSON.stringify(name)}]`;
}

export const positionSegment = (index: number): string => `[${index}]`;

/** The fields whose names match a pattern. */
export const patternSegment = (pattern: string): string => `${OTHER_FIELDS}${digestJson(pattern)}`;

/** A schema that the value itself must match whenever `condition` holds. */
export const conditionSegment = (...condition: unknown[]): string => `(${digestJson(condition)})`;

export const isField = (segment: string): boolean => /^(\.[^*]|\[")/.test(segment);

export const isPosition = (segment: string): boolean => /^\[\d/.test(segment);

export const isCondition = (segment: string): boolean => segment.startsWith('(');

/** The segment that speaks for this one where a schema lacks it. */
export function fallbackOf(segment: string): string | undefined {
  if (isPosition(segment)) return OTHER_ITEMS;
  return segment === OTHER_ITEMS || segment === OTHER_FIELDS || isCondition(segment) ? undefined : OTHER_FIELDS;
}

/** How a segment is shown in a path. */
export function shown(segment: string): string {
  if (isCondition(segment)) return '';
  return segment.startsWith(OTHER_FIELDS) ? OTHER_FIELDS : segment;
}
