import { allOf, andThen, type Eventually } from '@x/registry';
import { NO_FINDINGS, type Finding, type Found, type Tracker, type TrackerState } from '@x/trackers';
import type { Config } from '../config.js';
import { reportFault } from '../diagnostics.js';

type Hook = 'onCall' | 'onLateSpend' | 'onListing';
type Observation<Name extends Hook> = Parameters<NonNullable<Tracker[Name]>>[0];
type Run<Name extends Hook> = (seen: Observation<Name>, settings: unknown, state: TrackerState) => Found<Finding>;

/** Shows one observation to every tracker that is on, and gives their findings in the order of the list. */
export function runTrackers<Name extends Hook>(
  hook: Name,
  observation: Observation<Name>,
  { config, state }: { readonly config: Config; readonly state: TrackerState },
): Eventually<readonly Finding[]> {
  let all: Eventually<readonly Finding[]> = NO_FINDINGS;
  for (const { tracker, settings } of config.trackers) {
    // This runs for each tracker on each call, where a closure for `guard` would show in the benchmark.
    try {
      const found = (tracker[hook] as Run<Name> | undefined)?.(observation, settings, state);
      if (!found || found === NO_FINDINGS) continue;
      all = all === NO_FINDINGS ? found : andThen(allOf([all, found]), (lists) => lists.flat());
    } catch {
      reportFault('Analysing a request');
    }
  }
  return all;
}
