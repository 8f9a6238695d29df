import { allOf, andThen, type Eventually } from '@x/registry';
import { NO_FINDINGS, type Finding, type Found, type Tracker, type TrackerState } from '@x/trackers';
import type { Config } from '../config.js';
import { guard } from '../diagnostics.js';

type Hook = 'onCall' | 'onLateSpend' | 'onListing';
type Observation<Name extends Hook> = Parameters<NonNullable<Tracker[Name]>>[0];
type Run<Name extends Hook> = (seen: Observation<Name>, settings: unknown, state: TrackerState) => Found<Finding>;

/** Shows one observation to every tracker that is on, and gives their findings in the order of the list. */
export function runTrackers<Name extends Hook>(
  hook: Name,
  observation: Observation<Name>,
  { config, state }: { readonly config: Config; readonly state: TrackerState },
): Eventually<readonly Finding[]> {
  const answers: Eventually<readonly Finding[]>[] = [];
  for (const { tracker, settings } of config.trackers) {
    const run = tracker[hook] as Run<Name> | undefined;
    const found = run && guard('Analysing a request', () => run(observation, settings, state));
    if (found instanceof Promise || found?.length) answers.push(found);
  }
  return answers.length > 1 ? andThen(allOf(answers), (lists) => lists.flat()) : (answers[0] ?? NO_FINDINGS);
}
