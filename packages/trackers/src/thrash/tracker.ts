import { andThen, check } from '@x/registry';
import type { CallObservation, FailureIdentity } from '../observation.js';
import { NO_FINDINGS, type Found, type Tracker, type TrackerState } from '../tracker.js';
import { ThrashLedger, type ThrashSummary } from './ledger.js';
import { SUCCEEDED, THRASH_DEFAULTS, type FailedCall, type Loop, type ThrashOptions } from './rule.js';
import { trackThrash } from './track.js';

/** A caller keeps making a call that gets it nowhere. */
export interface LoopFinding {
  readonly kind: 'loop';
  readonly tool: string;
  readonly loopKind: Loop['kind'];
  readonly failure: FailureIdentity;
  /** The calls that count, and the time that they span. */
  readonly length: number;
  readonly durationMs: number;
  readonly wastedTokens: number;
  readonly wastedCostUsd: number;
  /** The span of the loop's first call, if it had one. */
  readonly firstTraceId: string | undefined;
  readonly firstSpanId: string | undefined;
}

const newLedger = () => new ThrashLedger();
const ledgerOf = (state: TrackerState) => state.local('loops', newLedger);

/** The retry loops that this process has seen. */
export const thrashSummaryOf = (state: TrackerState, now: number): ThrashSummary => ledgerOf(state).summary(now);

function failedCall(call: CallObservation, { fingerprint }: FailureIdentity): FailedCall {
  const { cost } = call;
  return {
    outcome: 'error',
    fingerprint,
    argumentsDigest: call.argumentsDigest,
    badInput: call.channel === 'protocol.input',
    startedAt: call.startedAt,
    epochOffset: call.epochOffset,
    tokens: cost ? cost.usage.inputTokens + cost.usage.outputTokens : 0,
    costUsd: cost?.price.usd ?? 0,
    traceId: call.traceId,
    spanId: call.spanId,
  };
}

const findingOf = (tool: string, failure: FailureIdentity, loop: Loop): LoopFinding => ({
  kind: 'loop',
  tool,
  loopKind: loop.kind,
  failure,
  length: loop.length,
  durationMs: loop.durationMs,
  wastedTokens: loop.wastedTokens,
  wastedCostUsd: loop.wastedCostUsd,
  firstTraceId: loop.firstTraceId || undefined,
  firstSpanId: loop.firstSpanId || undefined,
});

/** Finds callers who retry a call that keeps failing in the same way. */
export const thrashTracker = {
  option: {
    name: 'thrashDetection',
    checks: {
      threshold: check.integer(1),
      inputThreshold: check.integer(1),
      reEmitAfter: check.integer(1),
      windowMs: check.duration,
      maxTrackedKeys: check.integer(1),
    },
  } as const,
  needsFingerprints: true,

  configure(given: Partial<ThrashOptions>): ThrashOptions {
    const settings = { ...THRASH_DEFAULTS };
    for (const key of Object.keys(settings) as (keyof ThrashOptions)[]) settings[key] = given[key] ?? settings[key];
    return settings;
  },

  onCall(call, settings, state): Found<LoopFinding> {
    const { caller, tool, failure, endedAt } = call;
    if (!caller || call.endsTask) return undefined;
    if (call.outcome === 'success') {
      const key = caller.key(tool.name);
      ledgerOf(state).clear(key);
      return andThen(trackThrash(state.store, key, SUCCEEDED, endedAt, settings, caller.owner), () => NO_FINDINGS);
    }
    // A result that fails its schema, like a cancelled or pending call, says nothing of how the agent behaves.
    if (!failure || call.channel === 'protocol.output') return undefined;
    const key = caller.key(tool.name);
    const failed = failedCall(call, failure);
    return andThen(
      trackThrash(state.store, key, failed, endedAt, settings, caller.owner),
      ([loop]): readonly LoopFinding[] => {
        if (!loop) return NO_FINDINGS;
        ledgerOf(state).record(key, tool.label, failed, loop, endedAt + settings.windowMs, caller.owner);
        return loop.stage === 'ongoing' ? NO_FINDINGS : [findingOf(tool.label, failure, loop)];
      },
    );
  },
} satisfies Tracker<LoopFinding, Partial<ThrashOptions>, ThrashOptions>;
