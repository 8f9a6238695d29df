import { OTHER } from '@x/otel-attributes';
import type { FailureIdentity } from '@x/trackers';
import type { Addendum, RequestRecord } from '../record.js';

const MAX_TOOLS = 200;
const MAX_FINGERPRINTS = 1000;

/** The calls of one tool. */
export interface ToolTotals {
  calls: number;
  failures: number;
  /** Absent if no call had a price. */
  usd?: number;
  /** Calls by their duration to two significant digits, which keeps this small however many there are. */
  readonly durations: Map<number, number>;
}

/** The occurrences of one fingerprint. */
export interface FailureTotals {
  count: number;
  /** The tool or prompt, or else the method. */
  readonly where: string;
  readonly identity: FailureIdentity;
}

/** The duration in milliseconds within which `share` of a tool's calls ended. */
export function percentile({ calls, durations }: ToolTotals, share: number): number {
  let seen = 0;
  return [...durations].sort(([a], [b]) => a - b).find(([, count]) => (seen += count) >= calls * share)?.[0] ?? 0;
}

/** Folds records into totals by tool and by fingerprint, in bounded memory. It depends on nothing but the records. */
export class Summary {
  readonly tools = new Map<string, ToolTotals>();
  readonly failures = new Map<string, FailureTotals>();
  /** All that had a fingerprint, also those for which `failures` had no room. */
  failed = 0;

  add(record: RequestRecord): void {
    const { request, failure } = record;
    if (request.targetKind === 'tool') this.#addCall(record);
    this.addSpend(record);
    if (failure?.identity) this.#addFailure(failure.identity, record.tool ?? request.target ?? request.method);
  }

  addSpend({ tool: name, spend }: Addendum): void {
    if (spend?.usd === undefined) return;
    const tool = this.#totalsOf(name);
    tool.usd = (tool.usd ?? 0) + spend.usd;
  }

  #totalsOf(given = OTHER): ToolTotals {
    const name = this.tools.has(given) || this.tools.size < MAX_TOOLS ? given : OTHER;
    const tool: ToolTotals = this.tools.get(name) ?? { calls: 0, failures: 0, durations: new Map() };
    this.tools.set(name, tool);
    return tool;
  }

  #addCall({ tool: name, outcome, durationMs }: RequestRecord): void {
    const tool = this.#totalsOf(name);
    tool.calls++;
    if (outcome === 'error') tool.failures++;
    const ms = Number(durationMs.toPrecision(2));
    tool.durations.set(ms, (tool.durations.get(ms) ?? 0) + 1);
  }

  #addFailure(identity: FailureIdentity, where: string): void {
    this.failed++;
    const known = this.failures.get(identity.fingerprint);
    if (known) known.count++;
    else if (this.failures.size < MAX_FINGERPRINTS)
      this.failures.set(identity.fingerprint, { count: 1, where, identity });
  }
}
