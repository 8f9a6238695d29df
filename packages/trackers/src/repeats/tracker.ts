import { andThen, type StatePool } from '@x/registry';
import type { Caller } from '../caller.js';
import type { CallObservation } from '../observation.js';
import type { ThrashOptions } from '../thrash/rule.js';
import { timingOf } from '../thrash/timing.js';
import { LONGEST_CALL_MS } from '../thrash/track.js';
import { ledgerOf, loopFinding, thrashTracker, wasteOf, type LoopFinding } from '../thrash/tracker.js';
import { NO_FINDINGS, type Found, type Tracker } from '../tracker.js';
import { isHistory, repeatStep, type Circle, type History, type MadeCall } from './rule.js';

export interface RepeatSettings {
  readonly options: ThrashOptions;
  readonly pool: StatePool<History>;
}

const LARGE_TEXT = 64 << 10;
const NO_WASTE = { tokens: 0, costUsd: 0 };
const FORGET = { state: undefined, findings: NO_FINDINGS };

function madeCall(call: CallObservation, caller: Caller): MadeCall {
  const { tool, argumentsDigest, failure, outcome, result, traceId, spanId } = call;
  // What a failure wastes is counted by the rule for retries.
  const { tokens, costUsd } = failure ? NO_WASTE : wasteOf(call);
  return {
    toolKey: caller.key(tool.name),
    label: tool.label,
    argumentsDigest,
    succeeded: outcome === 'success' && !call.channel,
    large: call.textSize > LARGE_TEXT,
    // `_meta` is left out, since token counts and timings differ between calls that give the same answer.
    resultDigest: (sampled) =>
      failure?.fingerprint ??
      (result ? caller.resultDigest([result.content, result.structuredContent], sampled) : outcome),
    tokens,
    costUsd,
    traceId,
    spanId,
  };
}

/** Finds callers who repeat a successful call, or a short run of calls, and learn nothing new from it. */
export const repeatTracker = {
  option: thrashTracker.option,
  needsFingerprints: true,

  configure(given: Partial<ThrashOptions>): RepeatSettings {
    const options = thrashTracker.configure(given);
    const { maxTrackedKeys: maxKeys, windowMs } = options;
    // Losing a history can only delay a finding by a few calls, so it does not count as lost state.
    const limits = { maxKeys, ttlMs: windowMs + LONGEST_CALL_MS, liveMs: 0 };
    return { options, pool: { name: 'repeats', ...limits, isState: isHistory, afterGap: () => undefined } };
  },

  onCall(call, { options, pool }, state): Found<LoopFinding> {
    const { caller, tool, outcome, startedAt, endedAt, epochOffset } = call;
    // A call that starts a task takes part when that task ends.
    if (!caller || outcome === 'pending' || call.stage === 'task result') return undefined;
    const key = caller.key();
    const made =
      options.ignoreTools.includes(tool.name) || outcome === 'unreadable' ? undefined : madeCall(call, caller);
    const circles = state.store.step<History, Circle>(
      pool,
      key,
      (history, clock) =>
        made ? repeatStep(history, made, timingOf(startedAt, endedAt, epochOffset, clock), options) : FORGET,
      caller.owner,
    );
    return andThen(circles, (found): readonly LoopFinding[] => {
      const circle = found[0];
      const ledger = ledgerOf(state);
      if (!circle || !made) {
        ledger.clear(key);
        return NO_FINDINGS;
      }
      const { tools } = circle;
      const kind = tools.length === 1 ? 'repeat' : 'cycle';
      const booked = { fingerprint: kind, startedAt, tokens: made.tokens, costUsd: made.costUsd };
      ledger.record(key, tools.toSorted()[0] ?? tool.label, booked, circle, endedAt + options.windowMs, caller.owner);
      if (circle.stage === 'ongoing') return NO_FINDINGS;
      return [{ ...loopFinding(tool.label, kind, circle), tools: kind === 'cycle' ? tools : undefined }];
    });
  },
} satisfies Tracker<LoopFinding, Partial<ThrashOptions>, RepeatSettings>;
