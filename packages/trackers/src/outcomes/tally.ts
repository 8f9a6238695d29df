import type { CallObservation } from '../observation.js';

/** How many tool calls ended each way. Cancelled, pending and unreadable ones are `unknown`. */
export interface ToolOutcome {
  readonly success: number;
  readonly failure: number;
  readonly unknown: number;
}

/** The state of the outcome tracker. */
export interface Tally extends ToolOutcome {
  /** Successes that read as failures. */
  readonly unflagged: number;
  /** Calls that named no caller. */
  readonly unidentified: number;
}

/** The tally before any call. */
export const EMPTY_TALLY: Tally = { success: 0, failure: 0, unknown: 0, unflagged: 0, unidentified: 0 };

/** Counts one call. The end of a task moves its call out of `unknown`, where it was counted at the task's start. */
export function tallyStep(tally: Tally, { outcome, caller, stage, channel }: CallObservation): Tally {
  if (stage === 'task result') return tally;
  const endsTask = stage === 'task end';
  const known = outcome === 'success' || outcome === 'error';
  return {
    success: tally.success + (outcome === 'success' ? 1 : 0),
    failure: tally.failure + (outcome === 'error' ? 1 : 0),
    unknown: tally.unknown + (known ? 0 : 1) - (endsTask ? 1 : 0),
    unflagged: tally.unflagged + (channel === 'unflagged' ? 1 : 0),
    unidentified: tally.unidentified + (caller || endsTask ? 0 : 1),
  };
}
