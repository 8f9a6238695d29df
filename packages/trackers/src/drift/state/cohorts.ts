import { digest } from '@x/registry';
import { isArrayOf, isNumber, isObject, isText } from '../../json.js';
import type { Difference } from '../baseline.js';
import { cohortStep, type Cohort, type Sighting } from '../cohort.js';
import { isTools, type Context } from './archive.js';
import { DAY_MS, isFresh, measured, Table, type Row } from './table.js';
import { ask, type Work } from './work.js';

const hasUsersAndTools = (value: unknown) => isObject(value) && isArrayOf(value.users, isText) && isTools(value.tools);

const COHORTS = new Table<Row & { readonly cohort: Cohort }>(
  'drift-cohorts',
  { keys: 32, rowsPerKey: 16, ttlMs: 30 * DAY_MS },
  ({ cohort }) =>
    isObject(cohort) &&
    hasUsersAndTools(cohort) &&
    [cohort.newest, cohort.deployed].every(isNumber) &&
    (cohort.trial === undefined || hasUsersAndTools(cohort.trial)),
);

/** Shows a user's listing to the cohort of `view`, and gives the differences that are now known to be a deploy. */
export function tellCohort(
  { store, namespace, now }: Context,
  view: unknown,
  seen: Sighting,
  maxTools: number,
): Work<Difference[]> {
  const id = digest(namespace, view);
  return ask(store, COHORTS.pool, COHORTS.keyOf(namespace, COHORTS.slotOf(id)), (rows) => {
    const row = COHORTS.find(rows, id, now);
    const [cohort, found] = cohortStep(row?.cohort, seen, 2 * maxTools);
    const unchanged = cohort === row?.cohort && isFresh(row, now);
    return [unchanged ? rows : COHORTS.put(rows, measured({ id, at: now, cohort }), now), found];
  });
}
