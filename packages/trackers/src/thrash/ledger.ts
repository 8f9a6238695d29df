import { FairMap } from '@x/registry';
import { MAX_EPISODES, type FailedCall, type Loop } from './rule.js';

/** The loops of one tool with one fingerprint. */
export interface ThrashOffender {
  readonly toolName: string;
  /** For a loop without a failure, its kind: `abandoned`, `repeat` or `cycle`. */
  readonly fingerprint: string;
  readonly loops: number;
  readonly wastedTokens: number;
  readonly wastedCostUsd: number;
}

/** The loops that this process has seen. */
export interface ThrashSummary {
  readonly activeLoops: number;
  /** A loop counts once, however often it is reported. */
  readonly totalLoopsDetected: number;
  readonly totalWastedTokens: number;
  readonly totalWastedCostUsd: number;
  /** At most five, the most loops first. */
  readonly topOffenders: readonly ThrashOffender[];
}

type Totals = { -readonly [Key in keyof ThrashOffender]: ThrashOffender[Key] };

const MAX_OFFENDERS = 100;
const MAX_ACTIVE = 10_000;

const worstFirst = (a: ThrashOffender, b: ThrashOffender) => b.loops - a.loops || b.wastedCostUsd - a.wastedCostUsd;

/** Counts loops and their waste, for a `ThrashSummary`. */
export class ThrashLedger {
  readonly #all = { loops: 0, wastedTokens: 0, wastedCostUsd: 0 };
  readonly #offenders: Totals[] = [];
  /** For each caller and tool, the time at which each fingerprint's loop stops being active. */
  #active: FairMap<Map<string, number>> | undefined;

  /** Counts a failure that is part of a loop. The loop stays active until `lapsesAt`. */
  record(
    key: string,
    toolName: string,
    call: Pick<FailedCall, 'fingerprint' | 'startedAt' | 'tokens' | 'costUsd'>,
    loop: Omit<Loop, 'kind'>,
    lapsesAt: number,
    owner?: string,
  ): void {
    const isNew = loop.stage === 'detected';
    for (const totals of [this.#all, this.#offender(toolName, call.fingerprint)]) {
      totals.loops += isNew ? 1 : 0;
      totals.wastedTokens += isNew ? loop.wastedTokens : call.tokens;
      totals.wastedCostUsd += isNew ? loop.wastedCostUsd : call.costUsd;
    }
    this.#active ??= new FairMap();
    const loops = this.#active.get(key) ?? new Map<string, number>();
    if (loops.size === 0) this.#active.set(key, loops, owner);
    const isKnown = loops.has(call.fingerprint);
    loops.set(call.fingerprint, lapsesAt);
    if (isKnown) return;
    if (loops.size > MAX_EPISODES) loops.delete([...loops].reduce((a, b) => (b[1] < a[1] ? b : a))[0]);
    this.#active.trim(MAX_ACTIVE, (others) => Math.max(...others.values()) < call.startedAt);
  }

  /** Marks this caller's loops on this tool as ended. */
  clear(key: string): void {
    this.#active?.delete(key);
  }

  summary(now: number): ThrashSummary {
    const lapses = (this.#active?.values() ?? []).flatMap((loops) => [...loops.values()]);
    return {
      activeLoops: lapses.filter((time) => time >= now).length,
      totalLoopsDetected: this.#all.loops,
      totalWastedTokens: this.#all.wastedTokens,
      totalWastedCostUsd: this.#all.wastedCostUsd,
      topOffenders: structuredClone(this.#offenders.toSorted(worstFirst).slice(0, 5)),
    };
  }

  #offender(toolName: string, fingerprint: string): Totals {
    let totals = this.#offenders.find((it) => it.fingerprint === fingerprint && it.toolName === toolName);
    if (totals) return totals;
    if (this.#offenders.length >= MAX_OFFENDERS) this.#offenders.sort(worstFirst).splice(MAX_OFFENDERS / 2);
    totals = { toolName, fingerprint, loops: 0, wastedTokens: 0, wastedCostUsd: 0 };
    this.#offenders.push(totals);
    return totals;
  }
}
