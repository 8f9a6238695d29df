import { isNumber, type JsonObject } from '../../json.js';
import { isNeverEmpty } from './formats.js';
import type { JsonType, Rules } from './graph.js';

const SIZE_KEYWORDS: Partial<Record<JsonType, readonly [min: string, max: string]>> = {
  string: ['minLength', 'maxLength'],
  array: ['minItems', 'maxItems'],
  object: ['minProperties', 'maxProperties'],
};

const float = new Float64Array(1);
const bits = new BigInt64Array(float.buffer);

/** The least number above `value`. With it, an exclusive bound can be written as an inclusive one. */
export function justAbove(value: number): number {
  if (value === Infinity) return value;
  float[0] = value || 0;
  bits[0] = (bits[0] ?? 0n) + (value < 0 ? -1n : 1n);
  return float[0];
}

/** Allows for rounding, by which 0.3 would be no multiple of 0.1. */
export const isMultiple = (value: number, of: number): boolean =>
  Number.isInteger(of) ? value % of === 0 : Math.abs(value / of - Math.round(value / of)) < 1e-9;

/** The distance between the values, or sizes, that can occur. It is 0 unless they are all integers. */
export const spacingOf = ({ type, multipleOf = [] }: Pick<Rules, 'type' | 'multipleOf'>): number =>
  type === 'number' ? (multipleOf.findLast(Number.isInteger) ?? 0) : 1;

const greatest = (values: readonly unknown[]) => values.filter(isNumber).reduce((a, b) => Math.max(a, b), -Infinity);

/** The lower bound, or with a `sign` of -1 the negated upper one. In draft 4, `exclusive` is a flag. */
function lowest(inclusive: unknown, exclusive: unknown, sign: 1 | -1): number[] {
  const excluded = exclusive === true ? inclusive : exclusive;
  return [isNumber(inclusive) ? sign * inclusive : NaN, isNumber(excluded) ? justAbove(sign * excluded) : NaN];
}

/** The bounds that all of `schemas` together put on a value of one type. A bound that rules nothing out is left out. */
export function boundsOf(type: JsonType, schemas: readonly JsonObject[]): Pick<Rules, 'min' | 'max' | 'multipleOf'> {
  if (type === 'number') return numberBounds(schemas);
  const keywords = SIZE_KEYWORDS[type];
  if (!keywords) return {};
  const implied = type === 'string' && schemas.some(isNeverEmpty) ? 1 : 0;
  const min = greatest([implied, ...schemas.map((schema) => schema[keywords[0]])]);
  const max = -greatest(schemas.flatMap((schema) => lowest(schema[keywords[1]], undefined, -1)));
  return { min: min > 0 ? min : undefined, max: max < Infinity ? max : undefined };
}

function numberBounds(schemas: readonly JsonObject[]): Pick<Rules, 'min' | 'max' | 'multipleOf'> {
  const steps = schemas.flatMap(({ type, multipleOf }) => {
    const types = [type].flat();
    return [multipleOf, types.includes('integer') && !types.includes('number') ? 1 : 0];
  });
  const multipleOf = [...new Set(steps.filter(isNumber))].filter((step) => step > 0).sort((a, b) => a - b);
  const spacing = spacingOf({ type: 'number', multipleOf });
  const tighten = (bounds: number[], sign: 1 | -1) => {
    const bound = greatest(bounds);
    // zod 4 spells out the range of safe integers, which zod 3 leaves unsaid.
    if (bound <= Number.MIN_SAFE_INTEGER) return undefined;
    return sign * (spacing ? Math.ceil(Math.ceil(bound) / spacing) * spacing : bound);
  };
  return {
    min: tighten(
      schemas.flatMap((it) => lowest(it.minimum, it.exclusiveMinimum, 1)),
      1,
    ),
    max: tighten(
      schemas.flatMap((it) => lowest(it.maximum, it.exclusiveMaximum, -1)),
      -1,
    ),
    multipleOf: multipleOf.length > 0 ? multipleOf : undefined,
  };
}
