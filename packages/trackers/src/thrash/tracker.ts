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
  readonly loopKind: Loop['kind'] | 'abandoned' | 'repeat' | 'cycle';
  /** Only for `identical` and `varied`. */
  readonly failure?: FailureIdentity | undefined;
  /** Only for `cycle`: the tools of one round, in order. */
  readonly tools?: readonly string[] | undefined;
  /** The calls that count, and the time that they span. */
  readonly length: number;
  readonly durationMs: number;
  readonly wastedTokens: number;
  readonly wastedCostUsd: number;
  /** The span of the loop's first call, if it had one. */
  readonly firstTraceId: string | undefined;
  readonly firstSpanId: string | undefined;
}

export function ledgerOf({ locals }: TrackerState): ThrashLedger {
  const own: { loops?: ThrashLedger } = locals;
  return (own.loops ??= new ThrashLedger());
}

/** The retry loops that this process has seen. */
export const thrashSummaryOf = (state: TrackerState, now: number): ThrashSummary => ledgerOf(state).summary(now);

/** What a call adds to a loop's waste. */
export const wasteOf = ({ cost }: CallObservation): Pick<FailedCall, 'tokens' | 'costUsd'> => ({
  tokens: cost ? cost.usage.inputTokens + cost.usage.outputTokens : 0,
  costUsd: cost?.price.usd ?? 0,
});

function failedCall(call: CallObservation, cause: string): FailedCall {
  const { argumentsDigest } = call;
  const { tokens, costUsd } = wasteOf(call);
  const cancelled = call.outcome === 'cancelled';
  return {
    outcome: 'error',
    // Where the cause is unknown, only calls with the same arguments are known to fail in the same way.
    fingerprint: call.opaque || cancelled ? cause + argumentsDigest : cause,
    argumentsDigest,
    badInput: call.channel === 'protocol.input',
    cancelled,
    startedAt: call.startedAt,
    epochOffset: call.epochOffset,
    tokens,
    costUsd,
    traceId: call.traceId,
    spanId: call.spanId,
  };
}

export const loopFinding = (
  tool: string,
  loopKind: LoopFinding['loopKind'],
  loop: Omit<Loop, 'kind'>,
  failure?: FailureIdentity,
): LoopFinding => ({
  kind: 'loop',
  tool,
  loopKind,
  failure,
  length: loop.length,
  durationMs: loop.durationMs,
  wastedTokens: loop.wastedTokens,
  wastedCostUsd: loop.wastedCostUsd,
  firstTraceId: loop.firstTraceId || undefined,
  firstSpanId: loop.firstSpanId || undefined,
});

/** Finds callers who retry a call that keeps failing in the same way, or that they keep giving up on. */
export const thrashTracker = {
  option: {
    name: 'thrashDetection',
    checks: {
      threshold: check.integer(1),
      inputThreshold: check.integer(1),
      repeatThreshold: check.integer(3),
      ignoreTools: check.listOf(check.text),
      reEmitAfter: check.integer(1),
      windowMs: check.duration,
      maxTrackedKeys: check.integer(1),
    },
  } as const,
  needsFingerprints: true,

  configure(given: Partial<ThrashOptions>): ThrashOptions {
    const set = Object.entries<unknown>(given).filter(([, value]) => value !== undefined);
    const ignoreTools = given.ignoreTools?.map((name) => name.trim()) ?? THRASH_DEFAULTS.ignoreTools;
    return { ...THRASH_DEFAULTS, ...Object.fromEntries(set), ignoreTools };
  },

  onCall(call, settings, state): Found<LoopFinding> {
    const { caller, tool, endedAt } = call;
    if (!caller || settings.ignoreTools.includes(tool.name)) return undefined;
    const key = caller.key(tool.name);
    if (call.outcome === 'success' && !call.channel) {
      ledgerOf(state).clear(key);
      return andThen(trackThrash(state.store, key, SUCCEEDED, endedAt, settings, caller.owner), () => NO_FINDINGS);
    }
    const abandoned = call.outcome === 'cancelled';
    const failure = abandoned ? undefined : call.failure;
    // A result that fails its schema, like a pending call, says nothing of how the agent behaves.
    if (!abandoned && (!failure || call.channel === 'protocol.output')) return undefined;
    const cause = failure?.fingerprint ?? 'abandoned';
    const failed = failedCall(call, cause);
    const loops = trackThrash(state.store, key, failed, endedAt, settings, caller.owner);
    return andThen(loops, (found): readonly LoopFinding[] => {
      const loop = found[0];
      if (!loop) return NO_FINDINGS;
      const booked = failed.fingerprint === cause ? failed : { ...failed, fingerprint: cause };
      ledgerOf(state).record(key, tool.label, booked, loop, endedAt + settings.windowMs, caller.owner);
      if (loop.stage === 'ongoing') return NO_FINDINGS;
      return [loopFinding(tool.label, abandoned ? 'abandoned' : loop.kind, loop, failure)];
    });
  },
} satisfies Tracker<LoopFinding, Partial<ThrashOptions>, ThrashOptions>;
