import { digestJson } from '../../json-digest.js';
import { type JsonObject } from '../../json.js';
import { boundsOf } from './bounds.js';
import { Budget, giveUpIf, MAX_DEPTH, unlessTooComplex } from './budget.js';
import { Enums, NO_VALUES } from './enums.js';
import { Expander } from './expand.js';
import { minimise, sortedSet, TYPES, type Graph, type JsonType, type Node } from './graph.js';
import { insideOf, longestArray } from './inside.js';
import { allowsType, demandsOf } from './keywords.js';

const BASE_STEPS = 5000;

const digestSet = (digests: readonly string[]) =>
  digests.length > 0 ? digestJson(sortedSet(digests).join()) : undefined;

/** Builds the graph of one document. Schemas that are reached twice give one node, which also ends recursion. */
class Reader {
  readonly #nodes: Node[] = [];
  /** The places that have an index but no node yet. */
  readonly #queue: { index: number; schemas: readonly unknown[]; depth: number }[] = [];
  readonly #places = new Map<string, number>();
  readonly #alternatives = new Map<string, readonly number[]>();
  readonly #ids = new Map<unknown, number>();
  readonly #budget = new Budget(BASE_STEPS);
  readonly #enums = new Enums(this.#budget);
  readonly #expander: Expander;
  #count = 0;

  constructor(root: unknown) {
    this.#expander = new Expander(root, this.#budget);
    this.#place([root], 0);
  }

  read(): Graph {
    for (const { index, schemas, depth } of this.#queue) {
      const { cases, descriptions, remarks } = this.#expander.all(schemas);
      this.#budget.spend(cases.length + descriptions.length + remarks.length);
      this.#nodes[index] = {
        label: { description: digestSet(descriptions), rest: digestSet(remarks) },
        edges: cases.flatMap((each) => this.#alternativesOf(each, depth)).map((node) => ['', node]),
      };
    }
    const { nodes, indexes } = minimise(this.#nodes);
    const used = sortedSet(nodes.flatMap(({ label }) => ('enum' in label ? (label.enum ?? []) : [])));
    const enums = Object.fromEntries(used.map((key) => [key, this.#enums.byKey[key] ?? []]));
    return { nodes, root: indexes[0] ?? 0, enums };
  }

  #keyOf(schemas: readonly unknown[]): string {
    this.#budget.spend(1 + schemas.length);
    for (const schema of schemas) if (!this.#ids.has(schema)) this.#ids.set(schema, this.#ids.size);
    return [...new Set(schemas.map((schema) => this.#ids.get(schema)))].sort().join();
  }

  #place(schemas: readonly unknown[], depth: number): number {
    const key = this.#keyOf(schemas);
    let index = this.#places.get(key);
    if (index === undefined) {
      giveUpIf(depth > MAX_DEPTH);
      this.#places.set(key, (index = this.#count++));
      this.#queue.push({ index, schemas, depth });
    }
    return index;
  }

  /** One alternative for each type of value that can match all of `schemas`. */
  #alternativesOf(schemas: readonly JsonObject[], depth: number): readonly number[] {
    const key = this.#keyOf(schemas);
    let indexes = this.#alternatives.get(key);
    if (!indexes) {
      const types = TYPES.filter((type) => schemas.every((schema) => allowsType(schema, type)));
      indexes = types.flatMap((type) => this.#alternative(type, schemas, depth) ?? []);
      this.#alternatives.set(key, indexes);
    }
    return indexes;
  }

  #alternative(type: JsonType, schemas: readonly JsonObject[], depth: number): number | undefined {
    for (const schema of schemas) this.#budget.spend(this.#expander.weightOf(schema));
    const values = this.#enums.keyOf(type, schemas);
    const bounds = boundsOf(type, schemas);
    const max = Math.min(bounds.max ?? Infinity, type === 'array' ? longestArray(schemas) : Infinity);
    if (values === NO_VALUES || (bounds.min ?? -Infinity) > max) return undefined;
    const label = { type, enum: values, ...bounds, max: max < Infinity ? max : undefined, ...demandsOf(type, schemas) };
    const inside = [...insideOf(type, schemas, this.#budget)];
    const edges = inside.map(([segment, all]) => [segment, this.#place(all, depth + 1)] as const);
    this.#nodes[this.#count] = { label, edges };
    return this.#count++;
  }
}

/** Reads a JSON Schema. Gives `undefined` for one that is too deep, or whose parts multiply far beyond its size. */
export const readSchema = (root: unknown): Graph | undefined => unlessTooComplex(() => new Reader(root).read());
