import { digest, type Eventually, type StatePool, type Stepped, type Store } from '@x/registry';
import { isArrayOf, isNumber, isObject, isText } from '../../json.js';
import type { Drift } from '../diff.js';

interface Report {
  readonly changeId: string;
  readonly breaking: boolean;
  readonly at: number;
}

/** The changes of one tool that were reported lately. */
type Reports = readonly Report[];

const REPORT_WINDOW_MS = 3_600_000;
const MAX_REPORTS = 3;

/**
 * Lets a change through once an hour, and three changes of a tool an hour.
 * Breaking ones have three of their own, so that a date in a description cannot hide them.
 */
function reportStep(state: Reports | undefined, drift: Drift, now: number): Stepped<Reports, Drift | false> {
  const recent = state?.filter(({ at }) => now - at < REPORT_WINDOW_MS) ?? [];
  const alike = recent.filter(({ breaking }) => breaking === drift.breaking);
  return alike.length >= MAX_REPORTS || recent.some(({ changeId }) => changeId === drift.changeId)
    ? { state, findings: [false] }
    : { state: [...recent, { changeId: drift.changeId, breaking: drift.breaking, at: now }], findings: [drift] };
}

const REPORTS: StatePool<Reports> = {
  name: 'drift-reports',
  maxKeys: 10_000,
  ttlMs: REPORT_WINDOW_MS,
  isState: (value) =>
    isArrayOf(value, (item): item is Report => isObject(item) && isText(item.changeId) && isNumber(item.at)),
};

/** Gives the drift if it is due to be reported, `false` if it is not, and nothing if the store gives no answer. */
export const claimReport = (
  store: Store,
  namespace: unknown,
  drift: Drift,
  now: number,
): Eventually<readonly (Drift | false)[]> =>
  store.step(REPORTS, digest(namespace, drift.tool), (state) => reportStep(state, drift, now));
