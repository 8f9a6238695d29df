// Two graphs as linked objects, in which the parts that are the same in both are one object.
import { isMultiple } from '../schema/bounds.js';
import { sizeOf } from '../schema/enums.js';
import {
  isRules,
  minimise,
  TYPES,
  type Graph,
  type JsonType,
  type Member,
  type Node,
  type Notes,
  type Rules,
} from '../schema/graph.js';
import { fallbackOf } from '../schema/segments.js';

/** One way for a value to be valid. */
export interface Alternative extends Rules {
  readonly id: string;
  readonly members: ReadonlySet<Member> | undefined;
  readonly inside: ReadonlyMap<string, Place>;
}

/** The alternatives of one type at a place. Equal ids mean equal alternatives. */
export interface Choice {
  readonly id: string;
  readonly alternatives: readonly Alternative[];
}

/** A place in a value, such as a field or the items of an array. */
export interface Place extends Notes {
  readonly choices: Partial<Record<JsonType, Choice>>;
}

const NO_CHOICE: Choice = { id: 'none', alternatives: [] };

export const choiceAt = (place: Place, type: JsonType): Choice => place.choices[type] ?? NO_CHOICE;

/** A place that allows one alternative. */
export const placeOf = (alternative: Alternative): Place => ({
  choices: { [alternative.type]: { id: `only ${alternative.id}`, alternatives: [alternative] } },
});

const FEW_VALUES: Partial<Record<JsonType, Set<Member>>> = { null: new Set([0]), boolean: new Set([0, 1]) };

const anyOfType = (type: JsonType) =>
  placeOf({ id: type, type, members: FEW_VALUES[type], inside: new Map(), isMap: true }).choices;

const ANYTHING: Place = { choices: TYPES.reduce((all, type) => ({ ...all, ...anyOfType(type) }), {}) };

/** The place that an alternative has at a segment, whether it names it or not. */
export const placeIn = ({ inside }: Alternative, segment: string): Place =>
  inside.get(segment) ?? inside.get(fallbackOf(segment) ?? segment) ?? ANYTHING;

export const segmentsOf = (a: Alternative, b: Alternative): string[] => [
  ...new Set([...a.inside.keys(), ...b.inside.keys()]),
];

export function isWithinBounds(member: Member, { min = -Infinity, max = Infinity, multipleOf = [] }: Rules): boolean {
  const size = sizeOf(member);
  return size >= min && size <= max && multipleOf.every((step) => isMultiple(size, step));
}

/** Gives the outermost place of each graph, and the size of both together. */
export function link(first: Graph, second: Graph): { roots: [Place, Place]; size: number } {
  const offset = first.nodes.length;
  const shifted = second.nodes.map(({ label, edges }): Node => ({
    label,
    edges: edges.map(([segment, node]) => [segment, node + offset]),
  }));
  const { nodes, indexes } = minimise([...first.nodes, ...shifted]);
  const enums = new Map(Object.entries({ ...first.enums, ...second.enums }).map(([key, all]) => [key, new Set(all)]));

  const places = nodes.map(({ label }): Place => (isRules(label) ? ANYTHING : { ...label, choices: {} }));
  const alternatives = nodes.map(({ label, edges }, id): Alternative | undefined => {
    if (!isRules(label)) return undefined;
    const inside = new Map(edges.map(([segment, node]) => [segment, places[node] ?? ANYTHING]));
    return { ...label, id: String(id), members: enums.get(label.enum ?? ''), inside };
  });
  const choices = new Map<string, Choice>();
  for (const [index, place] of places.entries()) {
    if (place === ANYTHING) continue;
    const all = nodes[index]?.edges.flatMap(([, node]) => alternatives[node] ?? []) ?? [];
    for (const type of new Set(all.map((each) => each.type))) {
      const ofType = all.filter((each) => each.type === type);
      const key = ofType.map(({ id }) => id).join();
      if (!choices.has(key)) choices.set(key, { id: String(choices.size), alternatives: ofType });
      place.choices[type] = choices.get(key);
    }
  }

  const rootAt = (index: number) => places[indexes[index] ?? 0] ?? ANYTHING;
  const sizes = [...nodes.map(({ edges }) => 1 + edges.length), ...[...enums.values()].map(({ size }) => size)];
  return { roots: [rootAt(first.root), rootAt(second.root + offset)], size: sizes.reduce((a, b) => a + b, 0) };
}
