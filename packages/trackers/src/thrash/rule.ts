import type { Stepped } from '@x/registry';
import { isArrayOf, isNumber, isObject, isText } from '../json.js';

/** When repeated failures are a loop. */
export interface ThrashOptions {
  /** The failure that makes a loop. Default 3. */
  threshold: number;
  /** The same, for arguments that fail the schema, which agents often fix by themselves. Default 5. */
  inputThreshold: number;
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
  reEmitAfter: 3,
  windowMs: 60_000,
  maxTrackedKeys: 10_000,
};

/** One failed call of one caller to one tool. */
export interface FailedCall {
  readonly outcome: 'error';
  readonly fingerprint: string;
  readonly argumentsDigest: string;
  /** The arguments failed the schema. */
  readonly badInput: boolean;
  readonly startedAt: number;
  readonly tokens: number;
  readonly costUsd: number;
  /** Both are empty without a span. */
  readonly traceId: string;
  readonly spanId: string;
}

/** A successful call. The rule needs to know nothing else about it. */
export const SUCCEEDED = { outcome: 'success' } as const;

/** One call of one caller to one tool. */
export type EndedCall = FailedCall | typeof SUCCEEDED;

interface Episode {
  readonly fingerprint: string;
  /** Empty once the arguments have varied. */
  readonly argumentsDigest: string;
  readonly length: number;
  readonly startedAt: number;
  readonly endedAt: number;
  /** Start and end of the last few counted calls. In a fleet, calls may reach the store out of order. */
  readonly counted: readonly (readonly number[])[];
  readonly tokens: number;
  readonly costUsd: number;
  readonly traceId: string;
  readonly spanId: string;
}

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

const MAX_EPISODES = 8;
const REMEMBERED_CALLS = 3;
const CLEARED: Stepped<ThrashState, Loop> = { state: undefined, findings: [] };

/** A success ends all episodes; a failure, which ended at `now`, starts or extends one. */
export function thrashStep(
  state: ThrashState | undefined,
  call: EndedCall,
  now: number,
  options: ThrashOptions,
): Stepped<ThrashState, Loop> {
  if (call.outcome === 'success') return CLEARED;
  const others: Episode[] = [];
  let previous: Episode | undefined;
  for (const episode of state ?? []) {
    if (episode.fingerprint !== call.fingerprint) others.push(episode);
    else if (call.startedAt - episode.endedAt <= options.windowMs) previous = episode;
  }
  if (others.length >= MAX_EPISODES) others.shift();

  const episode = extend(previous, call, now);
  others.push(episode);
  const past = episode.length - (call.badInput ? options.inputThreshold : options.threshold);
  if (past < 0) return { state: others, findings: [] };

  const due = episode.length !== previous?.length && past % options.reEmitAfter === 0;
  const loop: Loop = {
    stage: !due ? 'ongoing' : past === 0 ? 'detected' : 'repeated',
    kind: episode.argumentsDigest === '' ? 'varied' : 'identical',
    length: episode.length,
    durationMs: episode.endedAt - episode.startedAt,
    wastedTokens: episode.tokens,
    wastedCostUsd: episode.costUsd,
    firstTraceId: episode.traceId,
    firstSpanId: episode.spanId,
  };
  return { state: others, findings: [loop] };
}

function extend(previous: Episode | undefined, call: FailedCall, now: number): Episode {
  const counted = previous?.counted ?? [];
  // A call that overlaps a counted one was sent without knowing its result: that is fan-out, not a retry.
  const isRetry = counted.every(([start = 0, end = 0]) => call.startedAt >= end || now <= start);
  const first = previous ?? call;
  // Version 0.1 stored a decimal digest, which can't be compared with today's. Its episode goes on with this call's.
  const before = /^\d+$/.test(first.argumentsDigest) ? call.argumentsDigest : first.argumentsDigest;
  return {
    fingerprint: call.fingerprint,
    argumentsDigest: isRetry && before !== call.argumentsDigest ? '' : before,
    length: (previous?.length ?? 0) + (isRetry ? 1 : 0),
    startedAt: Math.min(first.startedAt, call.startedAt),
    endedAt: Math.max(previous?.endedAt ?? now, now),
    counted: isRetry ? [...counted.slice(1 - REMEMBERED_CALLS), [call.startedAt, now]] : counted,
    tokens: (previous?.tokens ?? 0) + call.tokens,
    costUsd: (previous?.costUsd ?? 0) + call.costUsd,
    traceId: first.traceId,
    spanId: first.spanId,
  };
}

const isEpisode = (value: unknown): value is Episode =>
  isObject(value) &&
  [value.fingerprint, value.argumentsDigest, value.traceId, value.spanId].every(isText) &&
  [value.length, value.startedAt, value.endedAt, value.tokens, value.costUsd].every(isNumber) &&
  isArrayOf(value.counted, (call) => isArrayOf(call, isNumber));

export const isThrashState = (value: unknown): value is ThrashState => isArrayOf(value, isEpisode);
