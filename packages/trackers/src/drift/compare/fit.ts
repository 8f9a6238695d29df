// Whether every value that one schema allows is allowed by another. The first is called narrow and the second wide.
import { isMultiple, justAbove, spacingOf } from '../schema/bounds.js';
import { giveUpIf, MAX_DEPTH, type Budget } from '../schema/budget.js';
import { sizeOf } from '../schema/enums.js';
import { TYPES, type JsonType, type Member } from '../schema/graph.js';
import { UNIQUE_ITEMS } from '../schema/keywords.js';
import { FIELD_NAMES, isCondition, isField, isPosition, OTHER_FIELDS, OTHER_ITEMS } from '../schema/segments.js';
import {
  choiceAt,
  isWithinBounds,
  placeIn,
  placeOf,
  segmentsOf,
  type Alternative,
  type Choice,
  type Place,
} from './places.js';

const MAX_TAGS = 256;

export const isContainer = (type: JsonType): boolean => type === 'array' || type === 'object';

const includesAll = (items: readonly string[] = [], wanted: readonly string[] = []) => {
  const present = new Set(items);
  return wanted.every((item) => present.has(item));
};

const checksFit = (narrow: Alternative, wide: Alternative) =>
  includesAll(highest(narrow) > 1 ? narrow.checks : [...(narrow.checks ?? []), UNIQUE_ITEMS], wide.checks) &&
  (!narrow.formatOptions || includesAll(narrow.formatOptions, wide.formatOptions)) &&
  (wide.multipleOf ?? []).every((step) => narrow.multipleOf?.some((own) => isMultiple(own, step)));

const lowest = ({ type, min = type === 'number' ? -Infinity : 0, required = [] }: Alternative) =>
  type === 'object' ? Math.max(min, required.length) : min;

const highest = ({ max = Infinity }: Alternative) => max;

/** Whether `wide`'s bounds, checks and enum allow all that `narrow` does. */
export const limitsFit = (narrow: Alternative, wide: Alternative): boolean =>
  lowest(narrow) >= (wide.min ?? -Infinity) &&
  highest(narrow) <= highest(wide) &&
  checksFit(narrow, wide) &&
  (!wide.members || [...(narrow.members ?? [NaN])].every((member) => wide.members?.has(member)));

/**
 * Whether a value of `narrow` can hold anything at a segment. A field that an object neither names nor gives a type is
 * taken to be absent. Otherwise each new optional field would break the callers who might have sent that name.
 */
export function canHold(narrow: Alternative, wide: Alternative, segment: string): boolean {
  const { inside, isMap = false, required = [] } = narrow;
  if (isField(segment)) return inside.has(segment) || inside.has(OTHER_FIELDS) || isMap || required.includes(segment);
  if (isPosition(segment)) return Number(segment.slice(1, -1)) < highest(narrow);
  return segment !== OTHER_ITEMS || segmentsOf(narrow, wide).filter(isPosition).length < highest(narrow);
}

/** Compares the places of two linked graphs, each pair once. */
export class Fit {
  readonly #known = new Map<string, boolean>();
  /** The pairs that are taken to fit. In a recursive schema, that can rest on a pair that is still being compared. */
  readonly #assumed: string[] = [];
  readonly #budget: Budget;
  #depth = 0;

  constructor(budget: Budget) {
    this.#budget = budget;
  }

  choice(narrow: Choice, wide: Choice): boolean {
    if (narrow.id === wide.id) return true;
    return this.#once(`${narrow.id} in ${wide.id}`, () =>
      narrow.alternatives.every((it) => this.alternative(it, wide)),
    );
  }

  alternative(narrow: Alternative, wide: Choice): boolean {
    return this.#once(`${narrow.id} of ${wide.id}`, () => {
      const { alternatives } = wide;
      this.#budget.spend(1 + (alternatives.length >> 4));
      if (alternatives.includes(narrow)) return true;
      if (narrow.members) return this.#membersFit(narrow, narrow.members, alternatives);
      if (!isContainer(narrow.type)) return this.#rangeFits(narrow, alternatives);
      return (
        alternatives.some((each) => this.#containerFits(narrow, each)) ||
        (alternatives.length > 1 && (this.#splitByTag(narrow)?.every((part) => this.alternative(part, wide)) ?? false))
      );
    });
  }

  /** Whether what `narrow` can hold at a segment fits what `wide` allows there. */
  inside(narrow: Alternative, wide: Alternative, segment: string): boolean {
    if (!canHold(narrow, wide, segment)) return true;
    const [from, to] = [placeIn(narrow, segment), placeIn(wide, segment)];
    const types = segment === FIELD_NAMES ? ['string' as const] : isCondition(segment) ? [narrow.type] : TYPES;
    return (
      from === to || types.every((type) => !from.choices[type] || this.choice(from.choices[type], choiceAt(to, type)))
    );
  }

  #once(pair: string, compare: () => boolean): boolean {
    const known = this.#known.get(pair);
    if (known !== undefined) return known;
    giveUpIf(++this.#depth > 8 * MAX_DEPTH);
    const mark = this.#assumed.push(pair) - 1;
    this.#known.set(pair, true);
    const fits = compare();
    this.#depth--;
    if (!fits) {
      for (const unfounded of this.#assumed.splice(mark)) this.#known.delete(unfounded);
      this.#known.set(pair, false);
    }
    return fits;
  }

  #containerFits(narrow: Alternative, wide: Alternative): boolean {
    this.#budget.spend(1 + narrow.inside.size + wide.inside.size);
    return (
      limitsFit(narrow, wide) &&
      includesAll(narrow.required, wide.required) &&
      segmentsOf(narrow, wide).every((segment) => this.inside(narrow, wide, segment))
    );
  }

  #membersFit(narrow: Alternative, members: ReadonlySet<Member>, wide: readonly Alternative[]): boolean {
    // Only a member's digest and size are known, so it cannot be held against a pattern or a field's schema.
    const takes = (each: Alternative, member: Member) =>
      (each.members?.has(member) ??
        (includesAll(narrow.checks, each.checks) && !each.required && each.inside.size === 0)) &&
      isWithinBounds(member, each);
    for (const member of members) {
      this.#budget.spend(wide.length / 16);
      if (isWithinBounds(member, narrow) && !wide.some((each) => takes(each, member))) return false;
    }
    return true;
  }

  /** Whether the ranges and listed numbers in `wide` together leave no gap in a range of numbers or lengths. */
  #rangeFits(narrow: Alternative, wide: readonly Alternative[]): boolean {
    const ranges = wide.flatMap((each): [number, number][] => {
      this.#budget.spend(1 + (each.members?.size ?? 0));
      if (!each.members) return checksFit(narrow, each) ? [[lowest(each), highest(each)]] : [];
      const numbers = narrow.type === 'number' ? [...each.members] : [];
      return numbers.filter((it) => isWithinBounds(it, each)).map((it) => [sizeOf(it), sizeOf(it)]);
    });
    const spacing = spacingOf(narrow);
    let uncovered = lowest(narrow);
    for (const [from, to] of ranges.sort(([a], [b]) => a - b || 0)) {
      if (from > uncovered || to < uncovered) continue;
      if (to === Infinity) return true;
      uncovered = spacing ? (Math.floor(to / spacing) + 1) * spacing : justAbove(to);
    }
    return uncovered > highest(narrow);
  }

  /** An object with a required field that has a few listed values is one object for each, as in a tagged union. */
  #splitByTag(object: Alternative): Alternative[] | undefined {
    for (const segment of object.required ?? []) {
      const tags = tagsOf(placeIn(object, segment));
      if (tags.length < 2) continue;
      this.#budget.spend(tags.length * (1 + object.inside.size));
      return tags.map((tag) => {
        const inside = new Map(object.inside).set(segment, placeOf(tag));
        return { ...object, id: `${object.id}${segment}=${tag.id}`, inside };
      });
    }
    return undefined;
  }
}

/** One alternative for each value of a place, if it has only a few listed ones. */
export function tagsOf({ choices }: Place): Alternative[] {
  const alternatives = Object.values(choices).flatMap((choice) => choice.alternatives);
  if (alternatives.reduce((count, { members }) => count + (members?.size ?? Infinity), 0) > MAX_TAGS) return [];
  return alternatives.flatMap(({ type, members = [], inside }) =>
    [...members].map((member) => ({ id: `${type} ${member}`, type, members: new Set([member]), inside })),
  );
}
