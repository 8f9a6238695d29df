import type { Tracker, TrackerState } from '../tracker.js';
import { EMPTY_TALLY, tallyStep, type Tally, type ToolOutcome } from './tally.js';

/** Evidence that telemetry is being lost. */
export type IntegrityReason = 'no_provider' | 'export_failing' | 'store_down' | 'state_evicted' | 'sdk_unsupported';

/** What was counted, and whether the telemetry can be trusted. */
export interface ObservationState {
  readonly toolOutcome: ToolOutcome;
  readonly observationIntegrity: 'HEALTHY' | 'DEGRADED' | 'UNKNOWN';
  readonly reasons: readonly IntegrityReason[];
  /** Tool calls among the successes whose result reads as an error. */
  readonly unflaggedFailures: number;
  /** Tool calls with no caller identity, on which thrash and per-session budgets give no verdict. */
  readonly unidentifiedCalls: number;
}

const tallyOf = ({ locals }: TrackerState) => (locals.outcomes ?? EMPTY_TALLY) as Tally;

/** Counts how tool calls end. It finds nothing. */
export const outcomeTracker = {
  configure: () => true,
  onCall(call, _settings, state): readonly never[] | undefined {
    state.locals.outcomes = tallyStep(tallyOf(state), call);
    return undefined;
  },
} satisfies Tracker<never>;

/** Without evidence either way the verdict is `UNKNOWN`, because we cannot see a host's own exporters. */
export function observationStateOf(
  state: TrackerState,
  reasons: readonly IntegrityReason[],
  exportSucceeded: boolean,
): ObservationState {
  const { success, failure, unknown, unflagged, unidentified } = tallyOf(state);
  const verdict = exportSucceeded ? 'HEALTHY' : 'UNKNOWN';
  return {
    toolOutcome: { success, failure, unknown },
    observationIntegrity: reasons.length > 0 ? 'DEGRADED' : verdict,
    reasons,
    unflaggedFailures: unflagged,
    unidentifiedCalls: unidentified,
  };
}
