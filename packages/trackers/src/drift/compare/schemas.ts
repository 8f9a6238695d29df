import { Budget, unlessTooComplex } from '../schema/budget.js';
import { TYPES, type Graph, type JsonType } from '../schema/graph.js';
import { isCondition, isField, isPosition, OTHER_FIELDS, shown } from '../schema/segments.js';
import { changeAt, type Change, type DriftType, type Side } from './change.js';
import { canHold, Fit, isContainer, limitsFit } from './fit.js';
import { pairUp } from './pair.js';
import { choiceAt, link, placeIn, segmentsOf, type Alternative, type Choice, type Place } from './places.js';
import { Walk, type At } from './walk.js';

const BASE_STEPS = 50_000;
const STEPS_PER_PART = 200;

const limitsOf = (it: Alternative) => [it.enum, it.min, it.max, it.multipleOf, it.checks, it.formatOptions];

/** What `type` and `enum` say, as opposed to bounds and patterns. */
const kindOf = ({ alternatives }: Choice) => [
  ...new Set(alternatives.map((it) => it.enum ?? it.multipleOf?.includes(1))),
];

const isClosed = (object: Alternative) => Object.keys(placeIn(object, OTHER_FIELDS).choices).length === 0;

/** Walks two versions of a schema side by side, and names what differs. */
class Comparison {
  readonly #changes: Change[] = [];
  readonly #walk: Walk;
  readonly #side: Side;
  readonly #budget: Budget;
  readonly #fit: Fit;

  constructor(side: Side, budget: Budget) {
    this.#side = side;
    this.#budget = budget;
    this.#fit = new Fit(budget);
    this.#walk = new Walk(budget);
  }

  between(before: Place, after: Place): Change[] {
    this.#places(before, after, { path: this.#side, canBreak: true });
    this.#walk.finish();
    return this.#changes;
  }

  #places(before: Place, after: Place, at: At): void {
    if (before === after) return;
    this.#budget.spend(1);
    if (before.description !== after.description) {
      this.#note(at, 'description_changed', false, before.description, after.description);
    }
    if (before.rest !== after.rest) this.#note(at, 'unknown', false, before.rest, after.rest);
    for (const type of TYPES) {
      const [was, is] = [choiceAt(before, type), choiceAt(after, type)];
      if (was.id === is.id) continue;
      if (isContainer(type))
        this.#walk.visit(`${was.id} ${is.id}`, at, (here) => this.#containers(type, was, is, here));
      else this.#scalars(type, was, is, at);
    }
  }

  #note({ path, canBreak }: At, type: DriftType, breaks: boolean, ...between: unknown[]): void {
    this.#changes.push(changeAt(path, type, canBreak && breaks, ...between));
  }

  /** An input's old values must fit the new schema, and an output's new values the old one. */
  #narrowFirst<T>(before: T, after: T): [narrow: T, wide: T] {
    return this.#side === 'input' ? [before, after] : [after, before];
  }

  /** Notes a change unless each version fits the other. */
  #unlessEquivalent<T>(
    at: At,
    type: DriftType,
    versions: [T, T],
    fits: (a: T, b: T) => boolean,
    summary: (it: T) => unknown,
  ) {
    const [narrow, wide] = this.#narrowFirst(...versions);
    const breaks = !fits(narrow, wide);
    if (breaks || !fits(wide, narrow)) this.#note(at, type, breaks, ...versions.map(summary));
  }

  #scalars(type: JsonType, before: Choice, after: Choice, at: At): void {
    this.#budget.spend(before.alternatives.length + after.alternatives.length);
    const [was, is] = [kindOf(before), kindOf(after)].map((kinds) =>
      kinds
        .map((kind) => kind || 'any')
        .sort()
        .join(),
    );
    const summary = ({ alternatives }: Choice) => [type, alternatives.map((it) => JSON.stringify(limitsOf(it))).sort()];
    const fits = (a: Choice, b: Choice) => this.#fit.choice(a, b);
    this.#unlessEquivalent(at, was === is ? 'unknown' : 'type_changed', [before, after], fits, summary);
  }

  #containers(type: JsonType, before: Choice, after: Choice, at: At): void {
    const { pairs, gone, added } = pairUp(before.alternatives, after.alternatives, this.#budget);
    const [, wide] = this.#narrowFirst(before, after);
    for (const [was, is] of pairs) {
      const [narrow] = this.#narrowFirst(was, is);
      // With one alternative to fit, what differs within the pair is all that counts.
      const isAlone = wide.alternatives.length === 1 && !narrow.members;
      const here = { ...at, canBreak: at.canBreak && (isAlone || !this.#fit.alternative(narrow, wide)) };
      this.#limits(was, is, here);
      this.#insides(was, is, added, here);
    }
    for (const [unpaired, others] of [
      [gone, after],
      [added, before],
    ] as const) {
      for (const each of unpaired) {
        if (!this.#fit.alternative(each, others))
          this.#note(at, 'type_changed', others === wide, [type, ...each.inside.keys()]);
      }
    }
    for (const each of gone) this.#fieldsOfGone(each, after.alternatives, at);
  }

  #limits(before: Alternative, after: Alternative, at: At): void {
    this.#unlessEquivalent(
      at,
      before.enum === after.enum ? 'unknown' : 'type_changed',
      [before, after],
      limitsFit,
      limitsOf,
    );
    const [was, is] = [new Set(before.required), new Set(after.required)];
    const [, wide] = this.#narrowFirst(was, is);
    for (const segment of new Set([...was, ...is])) {
      const cameOrWent = before.inside.has(segment) !== after.inside.has(segment);
      if (was.has(segment) === is.has(segment) || cameOrWent) continue;
      this.#note({ ...at, path: at.path + segment }, 'required_changed', wide.has(segment), true, false);
    }
  }

  /** `added` are new alternatives beside `after`, to which a field may have moved. */
  #insides(before: Alternative, after: Alternative, added: readonly Alternative[], at: At): void {
    const [narrow, wide] = this.#narrowFirst(before, after);
    const required = { narrow: new Set(narrow.required), wide: new Set(wide.required) };
    for (const segment of segmentsOf(before, after)) {
      this.#budget.spend(1);
      const [was, is] = [before.inside.get(segment), after.inside.get(segment)];
      const here = { ...at, path: at.path + shown(segment) };
      const fits = (a: Alternative, b: Alternative) => this.#fit.inside(a, b, segment);
      const summary = (it: Alternative) => [segment, Object.keys(placeIn(it, segment).choices).sort()];
      if (isField(segment) && !(was && is)) {
        const moved = added.some(({ inside }) => inside.has(segment));
        const breaks = !fits(narrow, wide) || (required.wide.has(segment) && !required.narrow.has(segment));
        this.#note(here, is ? 'field_added' : moved ? 'type_changed' : 'field_removed', breaks);
      } else if (isCondition(segment) || (segment === OTHER_FIELDS && isClosed(before) !== isClosed(after))) {
        this.#unlessEquivalent(at, 'unknown', [before, after], fits, summary);
      } else if (canHold(before, after, segment) && canHold(after, before, segment)) {
        this.#places(placeIn(before, segment), placeIn(after, segment), here);
      } else {
        // One version's arrays are too short to reach this item.
        this.#unlessEquivalent(here, 'type_changed', [before, after], fits, summary);
        if (was && isPosition(segment) && canHold(before, after, segment)) this.#fieldsOfPlace(was, [], here);
      }
    }
  }

  /** Notes the fields in an alternative that is gone, unless one of those that remain names them too. */
  #fieldsOfGone(gone: Alternative, remaining: readonly Alternative[], from: At): void {
    this.#budget.spend(remaining.length);
    if (remaining.includes(gone) || gone.inside.size === 0) return;
    this.#walk.visit(`${gone.id} among ${remaining.map(({ id }) => id).join()}`, from, (at) => {
      for (const [segment, place] of gone.inside) {
        this.#budget.spend(1 + remaining.length);
        const here = { ...at, path: at.path + shown(segment) };
        const others = remaining.filter(({ inside }) => !isField(segment) || inside.has(segment));
        const places = others.map((each) => placeIn(each, segment));
        if (isField(segment) && others.length === 0) this.#note(here, 'field_removed', true);
        else if (!isCondition(segment)) this.#fieldsOfPlace(place, places, here);
      }
    });
  }

  #fieldsOfPlace(gone: Place, remaining: readonly Place[], at: At): void {
    for (const type of ['array', 'object'] as const) {
      const others = [...new Set(remaining.flatMap((place) => choiceAt(place, type).alternatives))];
      for (const each of choiceAt(gone, type).alternatives) this.#fieldsOfGone(each, others, at);
    }
  }
}

/** What differs between two versions of a schema. Gives `undefined` where that takes too much work to tell. */
export const compareSchemas = (side: Side, before: Graph, after: Graph): Change[] | undefined =>
  unlessTooComplex(() => {
    const { roots, size } = link(before, after);
    return new Comparison(side, new Budget(BASE_STEPS + STEPS_PER_PART * size)).between(...roots);
  });
