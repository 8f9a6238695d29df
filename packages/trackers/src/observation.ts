/** How many tool calls ended each way. Cancelled, pending and unreadable ones are `unknown`. */
export interface ToolOutcome {
  readonly success: number;
  readonly failure: number;
  readonly unknown: number;
}

/** The state of the observation tracker. */
export interface Tally extends ToolOutcome {
  readonly unidentified: number;
}

/** The end of one tool call. */
export interface CallObservation {
  readonly outcome: keyof ToolOutcome;
  readonly identified: boolean;
  /** The final state of a task, whose call was counted as `unknown` when it was created. */
  readonly settlesTask?: boolean;
}

/** The tally before any call. */
export const EMPTY_TALLY: Tally = { success: 0, failure: 0, unknown: 0, unidentified: 0 };

/** Counts one call. It needs no clock and finds nothing, so the step is only the new state. */
export function observationStep(tally: Tally, { outcome, identified, settlesTask }: CallObservation): Tally {
  return {
    success: tally.success + (outcome === 'success' ? 1 : 0),
    failure: tally.failure + (outcome === 'failure' ? 1 : 0),
    unknown: tally.unknown + (outcome === 'unknown' ? 1 : 0) - (settlesTask ? 1 : 0),
    unidentified: tally.unidentified + (identified || settlesTask ? 0 : 1),
  };
}

/** Evidence that telemetry is being lost. */
export type IntegrityReason = 'no_provider' | 'export_failing' | 'store_down' | 'state_evicted';

/** What was counted, and whether the telemetry can be trusted. */
export interface ObservationState {
  readonly toolOutcome: ToolOutcome;
  readonly observationIntegrity: 'HEALTHY' | 'DEGRADED' | 'UNKNOWN';
  readonly reasons: readonly IntegrityReason[];
  /** Tool calls with no caller identity, on which thrash and per-session budgets give no verdict. */
  readonly unidentifiedCalls: number;
}

/** Without evidence either way the verdict is `UNKNOWN`: a host's exporters are not ours to see. */
export function judgeObservation(
  { success, failure, unknown, unidentified }: Tally,
  reasons: readonly IntegrityReason[],
  exportSucceeded: boolean,
): ObservationState {
  const verdict = exportSucceeded ? 'HEALTHY' : 'UNKNOWN';
  return {
    toolOutcome: { success, failure, unknown },
    observationIntegrity: reasons.length > 0 ? 'DEGRADED' : verdict,
    reasons,
    unidentifiedCalls: unidentified,
  };
}
