import { allOf, andThen, digest, type Eventually, type StatePool, type Store } from '@x/registry';
import type { Drift } from './diff.js';
import { readListing } from './listing.js';
import { driftStep, isBaseline, isReports, REPORT_WINDOW_MS, reportStep, type Baseline, type Reports } from './rule.js';

/** One `tools/list` reply, and who saw it. */
export interface SeenListing {
  readonly namespace: unknown;
  /** Listings are compared only within one view. Any JSON value. */
  readonly view: unknown;
  readonly tools: readonly unknown[];
  readonly complete: boolean;
}

// With a view for each user, dropping an idle one is routine and loses no verdict that another view would not give.
const BASELINES: StatePool<Baseline> = {
  name: 'drift',
  maxKeys: 256,
  ttlMs: 30 * 86_400_000,
  liveMs: 0,
  isState: isBaseline,
};
const REPORTS: StatePool<Reports> = {
  name: 'drift-reports',
  maxKeys: 10_000,
  ttlMs: REPORT_WINDOW_MS,
  isState: isReports,
};

/** Runs the drift rules on a store, and gives the changes that are due to be reported. */
export function trackDrift(store: Store, seen: SeenListing, now: number, maxTools = 1000): Eventually<Drift[]> {
  const listing = { tools: readListing(seen.tools), complete: seen.complete };
  const report = (drift: Drift) =>
    store.step(REPORTS, digest(seen.namespace, drift.tool), (state) => reportStep(state, drift, now));
  const drifts = store.step(BASELINES, digest(seen.namespace, seen.view), (state) =>
    driftStep(state, listing, maxTools),
  );
  return andThen(drifts, (found) => andThen(allOf(found.map(report)), (due) => due.flat()));
}
