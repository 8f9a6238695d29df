import { digestJson } from '../../json-digest.js';
import { isObject, isText, type JsonObject } from '../../json.js';
import { giveUpIf, MAX_DEPTH, type Budget } from './budget.js';
import { sortedSet } from './graph.js';
import { demandsAnything, descriptionsOf, isNever, listOf, remarksOf, weightOf } from './keywords.js';
import { resolveRef, withTargetsInlined } from './refs.js';

/** A schema with its `$ref`, `allOf`, `anyOf` and `oneOf` worked out. */
export interface Expansion {
  /** A value is valid if, for one of these lists, it meets the own keywords of every schema in the list. */
  readonly cases: readonly (readonly JsonObject[])[];
  readonly descriptions: readonly string[];
  readonly remarks: readonly string[];
}

const ANYTHING: Expansion = { cases: [[]], descriptions: [], remarks: [] };
const NOTHING: Expansion = { ...ANYTHING, cases: [] };

/** How often each part of a document may be worked on, on average. */
const STEPS_PER_PART = 100;
const MAX_LOOSE_NOTES = 8;
const MAX_SCHEMAS = 50_000;

const isConstant = ([schema, another]: readonly JsonObject[]) => !another && schema?.const !== undefined;

const bundled = (notes: readonly string[]) =>
  notes.length > MAX_LOOSE_NOTES ? [digestJson(sortedSet(notes).join())] : notes;

/** Expands the schemas of one document, each of them once. */
export class Expander {
  readonly #done = new Map<unknown, Expansion>();
  readonly #weights = new Map<unknown, number>();
  readonly #root: unknown;
  readonly #budget: Budget;

  constructor(root: unknown, budget: Budget) {
    this.#root = root;
    this.#budget = budget;
  }

  /** What a value must be to match all of `schemas`. */
  all(schemas: readonly unknown[]): Expansion {
    return this.#intersect(schemas.map((schema) => this.#expand(schema, 0)));
  }

  /** The work of reading a schema's own keywords once more. */
  weightOf(schema: JsonObject): number {
    if (!this.#weights.has(schema)) this.#weights.set(schema, weightOf(schema));
    return this.#weights.get(schema) ?? 0;
  }

  #expand(schema: unknown, depth: number): Expansion {
    if (!isObject(schema)) return schema === false ? NOTHING : ANYTHING;
    const known = this.#done.get(schema);
    if (known) return known;
    giveUpIf(depth > MAX_DEPTH || this.#done.size > MAX_SCHEMAS);
    this.#budget.earn(STEPS_PER_PART * (this.weightOf(schema) + listOf(schema.enum).length));

    const expand = (part: unknown) => this.#expand(part, depth + 1);
    const cases = isNever(schema)
      ? []
      : [demandsAnything(schema) ? [withTargetsInlined(schema, this.#root, this.#budget)] : []];
    const parts = [
      { cases, descriptions: descriptionsOf(schema), remarks: remarksOf(schema) },
      ...listOf(schema.allOf).map(expand),
    ];
    // A reference that leads out of the document is a demand that can only be compared whole.
    if (isText(schema.$ref)) parts.push(expand(resolveRef(this.#root, schema.$ref) ?? { $dynamicRef: schema.$ref }));
    for (const branches of [listOf(schema.anyOf), listOf(schema.oneOf)]) {
      if (branches.length > 0) parts.push(this.#unite(branches.map(expand)));
    }
    const expansion = this.#intersect(parts);
    this.#done.set(schema, expansion);
    return expansion;
  }

  #unite(parts: readonly Expansion[]): Expansion {
    for (const { cases } of parts) this.#budget.spend(cases.length);
    const cases = [...new Set(parts.flatMap((part) => part.cases))];
    // Many fields may refer to one long union of constants, so it becomes one enum with one description.
    const constants = cases.filter(isConstant).map(([schema]) => schema?.const);
    const merged = constants.length > 1 ? [[{ enum: constants }], ...cases.filter((each) => !isConstant(each))] : cases;
    const { descriptions, remarks } = this.#notes(parts);
    return { cases: merged, descriptions: bundled(descriptions), remarks: bundled(remarks) };
  }

  #intersect(parts: readonly Expansion[]): Expansion {
    if (parts.length <= 1) return parts[0] ?? ANYTHING;
    let { cases } = ANYTHING;
    for (const part of parts) {
      cases = cases.flatMap((first) => part.cases.map((second) => this.#join(first, second)));
    }
    return { cases, ...this.#notes(parts) };
  }

  #join(first: readonly JsonObject[], second: readonly JsonObject[]): readonly JsonObject[] {
    this.#budget.spend(1 + first.length + second.length);
    return first.length > 0 ? [...new Set([...first, ...second])] : second;
  }

  #notes(parts: readonly Expansion[]): Omit<Expansion, 'cases'> {
    for (const { descriptions, remarks } of parts) this.#budget.spend(descriptions.length + remarks.length);
    return {
      descriptions: [...new Set(parts.flatMap(({ descriptions }) => descriptions))],
      remarks: [...new Set(parts.flatMap(({ remarks }) => remarks))],
    };
  }
}
