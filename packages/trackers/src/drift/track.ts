import { andThen, type Eventually, type Store } from '@x/registry';
import { advance, baselineOf, type Baseline, type Difference, type Listing } from './baseline.js';
import { bareDrift, diffShapes, type Drift } from './diff.js';
import { FLAT_BASELINES } from './format-1/baseline.js';
import { diffFlatShape } from './format-1/compare.js';
import type { FlatShape } from './format-1/fields.js';
import { isNamed, readListing } from './listing.js';
import type { ToolShape } from './shape.js';
import { loadBaseline, loadDefinitions, saveBaseline, type Context, type StoredShape } from './state/archive.js';
import { tellCohort } from './state/cohorts.js';
import { turnPage, type Page } from './state/pages.js';
import { claimReport } from './state/reports.js';
import { isFresh } from './state/table.js';
import { View } from './state/views.js';
import { answers, ask, inTurn, run, type Work } from './state/work.js';

/** One `tools/list` reply, and who saw it. */
export interface SeenListing {
  readonly namespace: unknown;
  /** Listings are compared within one view. Any JSON value. */
  readonly view: unknown;
  readonly tools: readonly unknown[];
  /** These are all the tools, and no page of a longer listing. */
  readonly complete: boolean;
  readonly page?: Page | undefined;
  /** Where the view is a signed-in user's: the view without the user, and when this process started to serve. */
  readonly cohort?: { readonly view: unknown; readonly started: number } | undefined;
  readonly session?: ListingSession | undefined;
}

/** The session that asked for a listing. */
export interface ListingSession {
  /** It has called a tool, which may have changed the tools for this session alone. */
  readonly hasCalledTool: boolean;
  /** This is the first listing since the process started, so what differs from the store may have been deployed. */
  readonly isFirstInProcess: boolean;
  readonly memory: SessionMemory;
}

/** What is kept for as long as a session lasts. */
export interface SessionMemory {
  /** The id of the view that it lists in, or `false` once it has used several, as a gateway's connection does. */
  view?: string | false;
  /** Its last listing, and when the store was last known to hold that. */
  last?: { readonly baseline: Baseline; readonly at: number };
}

/** One reply on its way through the store. */
class Tracking {
  /** The changes that are due to be reported. They stand even if the store then stops answering. */
  readonly due: Drift[] = [];
  readonly #view: View;
  readonly #context: Context;
  readonly #seen: SeenListing;
  readonly #maxTools: number;
  readonly #shapes: ReadonlyMap<string, ToolShape>;
  /** The definitions in a baseline of version 0.1, while that is being carried over. */
  #flatShapes: ReadonlyMap<string, FlatShape> | undefined;

  constructor(context: Context, seen: SeenListing, maxTools: number) {
    this.#view = new View(context, seen.view, seen.cohort !== undefined);
    this.#context = context;
    this.#seen = seen;
    this.#maxTools = maxTools;
    this.#shapes = readListing(seen.tools);
  }

  *work(): Work<void> {
    const [context, { complete, page, session }] = [this.#context, this.#seen];
    const whole = complete ? this.#shapes : page && (yield* turnPage(context, this.#view.id, page, this.#shapes));
    const listing: Listing = { tools: whole ?? this.#shapes, covers: whole ? 'all' : 'some' };
    const memory = session?.memory ?? {};
    memory.view = (memory.view ?? this.#view.id) === this.#view.id && this.#view.id;
    if (!session?.hasCalledTool || !memory.view) {
      memory.last = { baseline: yield* this.#withinView(listing), at: context.now };
      return;
    }
    if (session.isFirstInProcess) yield* this.#withinView({ tools: listing.tools, covers: 'session' });
    yield* this.#withinSession(listing, memory);
  }

  /** Compares a listing with its view's baseline, and gives the next one. */
  *#withinView(listing: Listing): Work<Baseline> {
    const unchanged = yield* this.#unchangedBaseline(listing);
    // An update takes several steps, during which the view's next listing would meet a baseline that is out of date.
    return unchanged ?? (yield* inTurn(this.#context.store, this.#view.id, this.#update(listing)));
  }

  /** After a tool call, a listing is compared with its session's last one, and does not speak for other sessions. */
  *#withinSession(listing: Listing, memory: SessionMemory): Work<void> {
    const { last } = memory;
    const { next, differences } = advance(last?.baseline, listing, this.#maxTools);
    if (next === last?.baseline && isFresh(last, this.#context.now)) return;
    yield* this.#report(differences);
    yield* this.#save(next, last?.baseline, 'session');
    memory.last = { baseline: next, at: this.#context.now };
  }

  #save(baseline: Baseline, previous: Baseline | undefined, group: string): Work<void> {
    return saveBaseline(this.#context, baseline, { previous, group, shapes: (name, hash) => this.#atHand(name, hash) });
  }

  /** Gives the view's baseline if the listing leaves it as it is, and it is not due to be renewed. */
  *#unchangedBaseline(listing: Listing): Work<Baseline | undefined> {
    const row = yield* this.#view.read();
    const baseline =
      row && isFresh(row, this.#context.now) ? yield* loadBaseline(this.#context, row.baseline) : undefined;
    return baseline && advance(baseline, listing, this.#maxTools).next === baseline ? baseline : undefined;
  }

  /** Reports what differs from the view's baseline, and stores and gives the next one. */
  *#update(listing: Listing): Work<Baseline> {
    const [context, view, { cohort, session }] = [this.#context, this.#view, this.#seen];
    const row = yield* view.read();
    const previous = row ? yield* loadBaseline(context, row.baseline) : yield* this.#carryOver();
    const { next, differences } = advance(previous, listing, this.#maxTools);
    if (next === previous && isFresh(row, context.now)) return next;
    // The baseline moves last, so that a change which an outage interrupts is found by the next listing.
    if (previous?.covers !== 'session' || session?.isFirstInProcess) yield* this.#report(differences);
    yield* this.#save(next, previous, cohort ? 'user' : 'anonymous');
    if (cohort && listing.covers === 'all' && next.covers === 'all') {
      const sighting = { tools: next.tools, user: view.id, started: cohort.started, now: context.now };
      yield* this.#report(yield* tellCohort(context, cohort.view, sighting, this.#maxTools));
    }
    yield* view.pointTo(next.id);
    if (this.#flatShapes) yield* ask(context.store, FLAT_BASELINES, view.id, () => [undefined, true]);
    return next;
  }

  *#carryOver(): Work<Baseline | undefined> {
    const flat = yield* ask(this.#context.store, FLAT_BASELINES, this.#view.id, (state) => [state, state]);
    if (!flat) return undefined;
    this.#flatShapes = new Map(flat.tools.map((shape) => [shape.name, shape]));
    // That version took a page with an empty cursor for a whole listing.
    const covers = flat.complete && this.#seen.complete ? 'all' : 'some';
    return baselineOf(
      flat.tools.map(({ name, hash }) => [name, hash]),
      covers,
    );
  }

  #atHand(name: string, hash: string): StoredShape | undefined {
    return [this.#shapes.get(name), this.#flatShapes?.get(name)].find((shape) => shape?.hash === hash);
  }

  /** Gives the definitions that one side of each change had, by name. */
  *#definitions(
    changed: readonly Difference[],
    side: 'before' | 'after',
  ): Work<(name: string) => StoredShape | undefined> {
    const hashes = new Map(changed.map((difference) => [difference.name, difference[side] ?? '']));
    const stored = yield* loadDefinitions(
      this.#context,
      [...hashes].filter((tool) => !this.#atHand(...tool)),
    );
    return (name) => stored.get(name) ?? this.#atHand(name, hashes.get(name) ?? '');
  }

  *#report(differences: readonly Difference[]): Work<void> {
    if (differences.length === 0) return;
    const { store, namespace, now } = this.#context;
    const changed = differences.filter(({ before, after }) => before && after);
    const [was, is] = [yield* this.#definitions(changed, 'before'), yield* this.#definitions(changed, 'after')];
    const listed = new Map(
      this.#seen.tools
        .filter(isNamed)
        .reverse()
        .map((tool) => [tool.name, tool]),
    );
    const drifts = differences.flatMap(({ name, before, after }) => {
      const [old, current, tool] = [was(name), is(name), listed.get(name)];
      if (!old || !current || 'fields' in current) return bareDrift(name, before, after);
      return ('fields' in old ? tool && diffFlatShape(old, current, tool) : diffShapes(old, current)) ?? [];
    });
    const claim = (drift: Drift) =>
      andThen(claimReport(store, namespace, drift, now), (answer) => {
        this.due.push(...answer.filter((due) => due !== false));
        return answer;
      });
    yield* answers(drifts.map(claim));
  }
}

/** Runs the drift rules on a store, and gives the changes that are due to be reported. */
export function trackDrift(store: Store, seen: SeenListing, now: number, maxTools = 1000): Eventually<Drift[]> {
  const tracking = new Tracking({ store, namespace: seen.namespace, now }, seen, maxTools);
  const work = seen.session ? inTurn(store, seen.session.memory, tracking.work()) : tracking.work();
  return andThen(run(work), () => tracking.due);
}
