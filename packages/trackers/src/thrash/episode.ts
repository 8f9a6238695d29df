import { isArrayOf, isNumber, isObject, isText } from '../json.js';
import { overlap, type Timing } from './timing.js';

/** One failed call of one caller to one tool. */
export interface FailedCall {
  readonly outcome: 'error';
  readonly fingerprint: string;
  readonly argumentsDigest: string;
  /** The arguments failed the schema. */
  readonly badInput: boolean;
  /** Its caller gave up on it. */
  readonly cancelled?: boolean;
  readonly startedAt: number;
  /** What was added to `performance.now()` to get the call's times, if not `performance.timeOrigin`. */
  readonly epochOffset?: number;
  readonly tokens: number;
  readonly costUsd: number;
  /** Both are empty without a span. */
  readonly traceId: string;
  readonly spanId: string;
}

/** How often some arguments were sent, each time after the last had failed. */
interface Tried {
  readonly digest: string;
  readonly times: number;
  readonly last: Timing;
}

/** Failures that follow each other too closely for an agent to have read one before it chose the next. */
interface Burst {
  /** How many of them count: as many as the arguments that were tried most often. */
  readonly count: number;
  /** The latest last. */
  readonly tried: readonly Tried[];
}

/** One caller failing at one tool with one fingerprint. Users' stores hold these, so fields may only be added. */
export interface Episode {
  readonly fingerprint: string;
  /** Empty once the arguments have varied. */
  readonly argumentsDigest: string;
  readonly length: number;
  readonly startedAt: number;
  readonly endedAt: number;
  /** The last few calls that counted. In a fleet, calls may reach the store out of order. */
  readonly counted: readonly Timing[];
  readonly tokens: number;
  readonly costUsd: number;
  readonly traceId: string;
  readonly spanId: string;
  /** The latest one. Version 0.1 stored none. */
  readonly burst?: Burst;
  /** It may have been reported before a store's outage, after which its count began again. */
  readonly resumed?: boolean;
}

/** A model takes longer than this to read a failure and write another call. */
const THINKING_MS = 250;
/** Over HTTP, a cancellation can arrive this long after the retry that was sent behind it. */
const CANCELLATION_LAG_MS = 100;
const REMEMBERED_CALLS = 3;
const REMEMBERED_ARGUMENTS = 8;
const NO_BURST: Burst = { count: 0, tried: [] };

/** A copy of a list that ends in `latest`, has at most `max` items, and lacks the one that `latest` replaces. */
export function withLatest<Item>(list: readonly Item[], latest: Item, max: number, replaced?: Item): Item[] {
  const kept: Item[] = [];
  for (const item of list) if (item !== replaced) kept.push(item);
  kept.push(latest);
  return kept.length > max ? kept.slice(-max) : kept;
}

/** Shortens a cancelled call to the time when its caller was surely waiting. Half stays, so parallel calls still overlap. */
const whileAwaited = ([start, end, ...clock]: Timing): Timing => [
  start,
  Math.max(end - CANCELLATION_LAG_MS, (start + end) / 2),
  ...clock,
];

/** Starts an episode with a failure, or adds the failure to one. Only a retry makes the episode longer. */
export function extend(previous: Episode | undefined, call: FailedCall, timing: Timing): Episode {
  const [start, end, errorMs = 0] = timing;
  const first = previous ?? call;
  // Version 0.1 stored a decimal digest, which can't be compared with today's. Its episode goes on with this call's.
  const digest = /^\d+$/.test(first.argumentsDigest) ? call.argumentsDigest : first.argumentsDigest;
  const counted = previous?.counted ?? [];
  const before =
    !previous || start - errorMs - previous.endedAt >= THINKING_MS
      ? NO_BURST
      : (previous.burst ?? { count: 1, tried: counted.slice(-1).map((last) => ({ digest, times: 1, last })) });
  const awaited = call.cancelled ? whileAwaited(timing) : timing;
  const burst = joinBurst(before, call.argumentsDigest, awaited, counted);
  const isRetry = burst.count > before.count;
  return {
    fingerprint: call.fingerprint,
    argumentsDigest: isRetry && digest !== call.argumentsDigest ? '' : digest,
    length: (previous?.length ?? 0) + (isRetry ? 1 : 0),
    startedAt: Math.min(previous?.startedAt ?? start, start),
    endedAt: Math.max(previous?.endedAt ?? end, end),
    counted: isRetry ? withLatest(counted, awaited, REMEMBERED_CALLS) : counted,
    tokens: (previous?.tokens ?? 0) + call.tokens,
    costUsd: (previous?.costUsd ?? 0) + call.costUsd,
    traceId: first.traceId,
    spanId: first.spanId,
    burst,
  };
}

/**
 * Calls that were sent together need not overlap: over HTTP, one may fail before the next arrives.
 * So within a burst, only arguments that come again after they have failed are a retry.
 */
function joinBurst(burst: Burst, digest: string, timing: Timing, counted: readonly Timing[]): Burst {
  const same = burst.tried.find((tried) => tried.digest === digest);
  if (same && (overlap(same.last, timing) || counted.some((other) => overlap(other, timing)))) return burst;
  const times = (same?.times ?? 0) + 1;
  const tried = withLatest(burst.tried, { digest, times, last: timing }, REMEMBERED_ARGUMENTS, same);
  return { count: Math.max(burst.count, times), tried };
}

const isTiming = (value: unknown): value is Timing => isArrayOf(value, isNumber) && value.length >= 2;

const isTried = (value: unknown): value is Tried =>
  isObject(value) && isText(value.digest) && isNumber(value.times) && isTiming(value.last);

const isBurst = (value: unknown): value is Burst =>
  isObject(value) && isNumber(value.count) && isArrayOf(value.tried, isTried);

export const isEpisode = (value: unknown): value is Episode =>
  isObject(value) &&
  [value.fingerprint, value.argumentsDigest, value.traceId, value.spanId].every(isText) &&
  [value.length, value.startedAt, value.endedAt, value.tokens, value.costUsd].every(isNumber) &&
  isArrayOf(value.counted, isTiming) &&
  (value.burst === undefined || isBurst(value.burst));
