import { allOf, andThen, type Eventually } from '@x/registry';
import { NO_FINDINGS, type Finding, type TrackerState } from '@x/trackers';
import type { Listener } from '../configure-trackers.js';
import { reportFault } from '../diagnostics.js';

/** Shows one observation to the trackers that listen for it, and gives their findings in the order of the list. */
export function runTrackers<Observation>(
  listeners: readonly Listener<Observation>[],
  observation: Observation,
  state: TrackerState,
): Eventually<readonly Finding[]> {
  let all: Eventually<readonly Finding[]> = NO_FINDINGS;
  for (const { hook, settings } of listeners) {
    try {
      const found = hook(observation, settings, state);
      if (!found || found === NO_FINDINGS) continue;
      all = all === NO_FINDINGS ? found : andThen(allOf([all, found]), (lists) => lists.flat());
    } catch {
      reportFault('Analysing a request');
    }
  }
  return all;
}
