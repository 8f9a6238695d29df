// Finds a caller who goes round in circles: the same call, or the same few calls, with the same results.
import type { Stepped } from '@x/registry';
import { isArrayOf, isNumber, isObject, isText } from '../json.js';
import type { Loop, ThrashOptions } from '../thrash/rule.js';
import { overlap, type Timing } from '../thrash/timing.js';

/** One call of one caller. */
export interface MadeCall {
  /** Stands for the tool's name, which may be one that the caller made up. */
  readonly toolKey: string;
  readonly label: string;
  readonly argumentsDigest: string;
  readonly succeeded: boolean;
  /** Its result is too long to read whole for what may be a chance match of two short digests. */
  readonly large?: boolean;
  /** A digest of the result. It is asked for only if the same call was made just before. */
  resultDigest(sampled: boolean): string;
  readonly tokens: number;
  readonly costUsd: number;
  readonly traceId: string;
  readonly spanId: string;
}

interface PastCall extends Pick<MadeCall, 'toolKey' | 'label' | 'argumentsDigest' | 'traceId' | 'spanId'> {
  /** The digests of a sample and of the whole, each with a dot after it, as far as they were taken. */
  readonly result: string;
  readonly timing: Timing;
}

/** Calls in a row that each equal the one `period` places before. */
interface Streak {
  readonly period: number;
  readonly repeats: number;
  /** Of the call that the first of them repeats. */
  readonly startedAt: number;
  readonly traceId: string;
  readonly spanId: string;
  /** What the repeats cost. */
  readonly tokens: number;
  readonly costUsd: number;
}

/** The last few calls of one caller, the latest first. */
export interface History {
  readonly calls: readonly PastCall[];
  readonly streaks: readonly Streak[];
}

/** A streak that is long enough to be a loop, as it stands after one more call. */
export interface Circle extends Omit<Loop, 'kind'> {
  /** The labels of one round's tools, in order. */
  readonly tools: readonly string[];
}

const LONGEST_CYCLE = 4;
const CYCLE_ROUNDS = 3;
const NONE: readonly never[] = [];

type Call = Pick<MadeCall, 'toolKey' | 'argumentsDigest'>;

const isSameCall = (a: Call, b: Call | undefined) =>
  a.argumentsDigest === b?.argumentsDigest && a.toolKey === b.toolKey;

const mayBeSame = (a: string, b: string) => a.startsWith(b) || b.startsWith(a);

/** How many calls a streak has beyond those that make it a loop. It is negative until then. */
const overLimit = ({ period, repeats }: Streak, options: ThrashOptions) =>
  repeats + period - period * (period === 1 ? options.repeatThreshold : CYCLE_ROUNDS);

/** A sample is enough to tell most results apart. Only the way to a new loop is worth reading a whole result for. */
function resultOf(call: MadeCall, { calls, streaks }: History, options: ThrashOptions): string {
  const sample = `${call.resultDigest(true)}.`;
  if (streaks.some((streak) => overLimit(streak, options) >= 0)) return sample;
  const seemsRepeated = calls.some(
    (past) => isSameCall(call, past) && (past.result ? past.result.startsWith(sample) : !call.large),
  );
  return seemsRepeated ? `${sample}${call.resultDigest(false)}.` : sample;
}

/** Adds a call to its caller's history. */
export function repeatStep(
  state: History | undefined,
  call: MadeCall,
  timing: Timing,
  options: ThrashOptions,
): Stepped<History, Circle> {
  const last = state?.calls[0]?.timing;
  // Calls that run side by side were not chosen after one another.
  const follows =
    state && last && timing[0] - last[1] <= options.windowMs && timing[1] >= last[0] && !overlap(last, timing);
  const before = follows ? state.calls : NONE;
  const seenBefore = before.some((past) => isSameCall(call, past));
  const { toolKey, label, argumentsDigest, traceId, spanId } = call;
  const result = state && seenBefore ? resultOf(call, state, options) : '';
  const calls = [
    { toolKey, label, argumentsDigest, traceId, spanId, result, timing },
    ...before.slice(0, LONGEST_CYCLE - 1),
  ];
  if (!seenBefore) return { state: { calls, streaks: NONE }, findings: NONE };

  const streaks: Streak[] = [];
  for (const [at, past] of before.entries()) {
    const period = at + 1;
    if (!isSameCall(call, past) || !mayBeSame(past.result, result)) continue;
    // The same failure again and again is a retry loop, which has a rule of its own.
    if (period === 1 ? !call.succeeded : hasShorterPeriod(calls.slice(0, period))) continue;
    const streak = state?.streaks.find((it) => it.period === period);
    streaks.push({
      period,
      repeats: (streak?.repeats ?? 0) + 1,
      startedAt: streak?.startedAt ?? past.timing[0],
      traceId: (streak ?? past).traceId,
      spanId: (streak ?? past).spanId,
      tokens: (streak?.tokens ?? 0) + call.tokens,
      costUsd: (streak?.costUsd ?? 0) + call.costUsd,
    });
  }
  return {
    state: { calls, streaks },
    findings: streaks.flatMap((streak) => circleOf(streak, calls, timing[1], options)),
  };
}

/** Whether a round is itself made of equal parts, as A B A B is. */
const hasShorterPeriod = (round: readonly Call[]): boolean =>
  [1, 2].some(
    (part) =>
      part < round.length && round.length % part === 0 && round.every((it, at) => isSameCall(it, round[at % part])),
  );

function circleOf(streak: Streak, calls: readonly PastCall[], now: number, options: ThrashOptions): Circle[] {
  const { period } = streak;
  const length = streak.repeats + period;
  const past = overLimit(streak, options);
  if (past < 0) return [];
  const due = past % (period * options.reEmitAfter) === 0;
  const circle: Circle = {
    stage: past === 0 ? 'detected' : due ? 'repeated' : 'ongoing',
    tools: calls
      .slice(0, period)
      .map(({ label }) => label)
      .reverse(),
    length,
    durationMs: now - streak.startedAt,
    wastedTokens: streak.tokens,
    wastedCostUsd: streak.costUsd,
    firstTraceId: streak.traceId,
    firstSpanId: streak.spanId,
  };
  return [circle];
}

const isPastCall = (value: unknown): value is PastCall =>
  isObject(value) &&
  [value.toolKey, value.label, value.argumentsDigest, value.traceId, value.spanId, value.result].every(isText) &&
  isArrayOf(value.timing, isNumber);

const isStreak = (value: unknown): value is Streak =>
  isObject(value) &&
  [value.period, value.repeats, value.startedAt, value.tokens, value.costUsd].every(isNumber) &&
  [value.traceId, value.spanId].every(isText);

export const isHistory = (value: unknown): value is History =>
  isObject(value) && isArrayOf(value.calls, isPastCall) && isArrayOf(value.streaks, isStreak);
