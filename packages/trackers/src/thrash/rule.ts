import type { Stepped, StoreClock } from '@x/registry';
import { isArrayOf } from '../json.js';
import { extend, isEpisode, withLatest, type Episode, type FailedCall } from './episode.js';
import { timingOf } from './timing.js';

export type { FailedCall };

/** When repeated failures are a loop. */
export interface ThrashOptions {
  /** The failure that makes a loop. Default 3. */
  threshold: number;
  /** The same, for arguments that fail the schema, which agents often fix by themselves. Default 5. */
  inputThreshold: number;
  /** The call that makes a loop of one that succeeds with the same result each time. Default 5. */
  repeatThreshold: number;
  /** Tools that are meant to be polled. Their calls make no loop. */
  ignoreTools: readonly string[];
  /** A loop is reported again after this many more failures. Default 3. */
  reEmitAfter: number;
  /** A longer pause between two calls ends an episode. Default 60,000. */
  windowMs: number;
  /** How many pairs of caller and tool are kept in memory. Default 10,000. */
  maxTrackedKeys: number;
}

/** The defaults of `ThrashOptions`. */
export const THRASH_DEFAULTS: Readonly<ThrashOptions> = {
  threshold: 3,
  inputThreshold: 5,
  repeatThreshold: 5,
  ignoreTools: [],
  reEmitAfter: 3,
  windowMs: 60_000,
  maxTrackedKeys: 10_000,
};

/** A successful call. The rule needs to know nothing else about it. */
export const SUCCEEDED = { outcome: 'success' } as const;

/** One call of one caller to one tool. */
export type EndedCall = FailedCall | typeof SUCCEEDED;

/** The episodes of one caller with one tool, the most recently active last. */
export type ThrashState = readonly Episode[];

/** An episode that has reached its threshold, as it stands after one more failure. */
export interface Loop {
  /** `detected` at the threshold, `repeated` when it is due to be reported again, else `ongoing`. */
  readonly stage: 'detected' | 'repeated' | 'ongoing';
  readonly kind: 'identical' | 'varied';
  readonly length: number;
  readonly durationMs: number;
  readonly wastedTokens: number;
  readonly wastedCostUsd: number;
  readonly firstTraceId: string;
  readonly firstSpanId: string;
}

export const MAX_EPISODES = 8;
const CLEARED: Stepped<ThrashState, Loop> = { state: undefined, findings: [] };

/** A success ends all episodes; a failure, which ended at `now`, starts or extends one. */
export function thrashStep(
  state: ThrashState | undefined,
  call: EndedCall,
  now: number,
  options: ThrashOptions,
  clock?: StoreClock,
): Stepped<ThrashState, Loop> {
  if (call.outcome === 'success') return CLEARED;
  const timing = timingOf(call.startedAt, now, call.epochOffset, clock);
  const stored = state?.find(({ fingerprint }) => fingerprint === call.fingerprint);
  const previous = stored?.length && timing[0] - stored.endedAt <= options.windowMs ? stored : undefined;
  // Failures that the store missed may have bridged any pause, so an episode that a gap emptied has not lapsed.
  const resumed = stored?.length === 0 || previous?.resumed === true;
  const extended = extend(previous, call, timing);
  const episode = resumed ? { ...extended, resumed } : extended;
  const next = withLatest(state ?? [], episode, MAX_EPISODES, stored);

  const threshold = call.badInput ? options.inputThreshold : options.threshold;
  const past = episode.length - (resumed ? Math.max(threshold, options.reEmitAfter) : threshold);
  if (past < 0) return { state: next, findings: [] };

  const due = episode.length !== previous?.length && past % options.reEmitAfter === 0;
  const loop: Loop = {
    stage: !due ? 'ongoing' : past === 0 && !resumed ? 'detected' : 'repeated',
    kind: episode.argumentsDigest === '' ? 'varied' : 'identical',
    length: episode.length,
    durationMs: episode.endedAt - episode.startedAt,
    wastedTokens: episode.tokens,
    wastedCostUsd: episode.costUsd,
    firstTraceId: episode.traceId,
    firstSpanId: episode.spanId,
  };
  return { state: next, findings: [loop] };
}

/**
 * A call that the store missed may have been a success, so every count starts again. It may also have been a failure,
 * so an episode that was a loop already is kept, empty, in order not to count as a second loop.
 */
export function thrashAfterGap(state: ThrashState, options: ThrashOptions): ThrashState | undefined {
  const threshold = Math.min(options.threshold, options.inputThreshold);
  const loops = state.filter(({ length, resumed }) => resumed === true || length >= threshold);
  return loops.length > 0 ? loops.map((episode) => ({ ...episode, length: 0, resumed: true })) : undefined;
}

export const isThrashState = (value: unknown): value is ThrashState => isArrayOf(value, isEpisode);
