import type { Budget } from '../schema/budget.js';
import { tagsOf } from './fit.js';
import type { Alternative } from './places.js';

/** Which alternative of a union became which, and those that went or came. */
export interface Pairing {
  readonly pairs: readonly (readonly [before: Alternative, after: Alternative])[];
  readonly gone: readonly Alternative[];
  readonly added: readonly Alternative[];
}

/** A shared tag, such as `kind: 'card'`, says more of two objects than any number of shared names. */
const TAG_WEIGHT = 100;

/** What an alternative can be recognised by, each with its weight. */
function traitsOf({ inside, required = [] }: Alternative): Map<string, number> {
  const traits = new Map(required.map((segment) => [`${segment}!`, 1]));
  for (const [segment, place] of inside) {
    traits.set(segment, 4).set(`${segment}:${Object.keys(place.choices).sort().join()}`, 2);
    const [tag, another] = tagsOf(place);
    if (tag && !another) traits.set(`${segment}=${tag.id}`, TAG_WEIGHT);
  }
  return traits;
}

/** From 0 for nothing in common to 1 for the same traits. */
function likeness(a: ReadonlyMap<string, number>, b: ReadonlyMap<string, number>): number {
  let [shared, all] = [0, 1];
  for (const [trait, weight] of a) {
    all += weight;
    if (b.has(trait)) shared += weight;
  }
  for (const [trait, weight] of b) if (!a.has(trait)) all += weight;
  return (shared + 1) / all;
}

/** Pairs the alternatives that differ, the most alike first. */
export function pairUp(before: readonly Alternative[], after: readonly Alternative[], budget: Budget): Pairing {
  const [gone, added] = [new Set(before), new Set(after)];
  for (const same of before) if (added.delete(same)) gone.delete(same);
  const traits = (all: Set<Alternative>) => [...all].map((each) => [each, traitsOf(each)] as const);
  const candidates = traits(added);
  const scored = traits(gone).flatMap(([was, a]) =>
    candidates.map(([is, b]) => {
      budget.spend(1 + ((a.size + b.size) >> 2));
      return { was, is, score: likeness(a, b) };
    }),
  );
  const pairs: [Alternative, Alternative][] = [];
  for (const { was, is } of scored.sort((a, b) => b.score - a.score)) {
    if (gone.has(was) && added.delete(is) && gone.delete(was)) pairs.push([was, is]);
  }
  return { pairs, gone: [...gone], added: [...added] };
}
