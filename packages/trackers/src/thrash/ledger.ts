import type { FailedCall, Loop } from './rule.js';

/** The loops of one tool with one fingerprint. */
export interface ThrashOffender {
  readonly toolName: string;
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

/** Keeps the books behind a `ThrashSummary`. */
export class ThrashLedger {
  readonly #all = { loops: 0, wastedTokens: 0, wastedCostUsd: 0 };
  readonly #offenders = new Map<string, Totals>();
  /** For each caller and tool, when each of its loops lapses. */
  readonly #active = new Map<string, Map<string, number>>();

  /** Books a failure that is part of a loop, which stays active until `lapsesAt`. */
  record(key: string, toolName: string, call: FailedCall, loop: Loop, lapsesAt: number): void {
    const isNew = loop.stage === 'detected';
    for (const totals of [this.#all, this.#offender(toolName, call.fingerprint)]) {
      totals.loops += isNew ? 1 : 0;
      totals.wastedTokens += isNew ? loop.wastedTokens : call.tokens;
      totals.wastedCostUsd += isNew ? loop.wastedCostUsd : call.costUsd;
    }
    let loops = this.#active.get(key);
    if (!loops) {
      if (this.#active.size >= MAX_ACTIVE) this.#dropOlderHalf();
      this.#active.set(key, (loops = new Map<string, number>()));
    }
    if (isNew) for (const [other, time] of loops) if (time < call.startedAt) loops.delete(other);
    loops.set(call.fingerprint, lapsesAt);
  }

  /** Ends the loops of one caller with one tool. */
  clear(key: string): void {
    this.#active.delete(key);
  }

  summary(now: number): ThrashSummary {
    const lapses = [...this.#active.values()].flatMap((loops) => [...loops.values()]);
    return {
      activeLoops: lapses.filter((time) => time >= now).length,
      totalLoopsDetected: this.#all.loops,
      totalWastedTokens: this.#all.wastedTokens,
      totalWastedCostUsd: this.#all.wastedCostUsd,
      topOffenders: structuredClone([...this.#offenders.values()].sort(worstFirst).slice(0, 5)),
    };
  }

  #offender(toolName: string, fingerprint: string): Totals {
    // A fingerprint covers its tool's name.
    let totals = this.#offenders.get(fingerprint);
    if (totals) return totals;
    if (this.#offenders.size >= MAX_OFFENDERS) {
      const lesser = [...this.#offenders.values()].sort(worstFirst).slice(MAX_OFFENDERS / 2);
      for (const offender of lesser) this.#offenders.delete(offender.fingerprint);
    }
    totals = { toolName, fingerprint, loops: 0, wastedTokens: 0, wastedCostUsd: 0 };
    this.#offenders.set(fingerprint, totals);
    return totals;
  }

  #dropOlderHalf(): void {
    const byAge = [...this.#active].map(([key, loops]) => ({ key, lapsesAt: Math.max(...loops.values()) }));
    byAge.sort((a, b) => a.lapsesAt - b.lapsesAt);
    for (const { key } of byAge.slice(0, MAX_ACTIVE / 2)) this.#active.delete(key);
  }
}
