import { hasFailed, isCall, type JournalEntry } from '@x/mcp-instrument/internal';
import { ToolHistory } from '../journal/history.js';
import { matcherOf, newSummary } from '../report/answers.js';
import type { Fold } from './follower.js';
import { axisOver, Trend, type Axis } from './trend.js';

/** The time range and the server that a page shows. */
export interface Scope {
  /** How far back from now it reaches. */
  readonly rangeMs: number;
  readonly server: string | undefined;
}

export const matcherNow = ({ rangeMs, server }: Scope) => matcherOf({ since: Date.now() - rangeMs, server });

/** The summary that `report` prints, and when its calls and failures happened. */
export class Totals implements Fold {
  readonly summary = newSummary();
  readonly calls = new Trend();
  readonly failures = new Trend();
  readonly since: number;
  readonly matches: ReturnType<typeof matcherOf>;
  readonly #rangeMs: number;
  readonly #byFailure = new Map<string, Trend>();

  constructor(scope: Scope) {
    this.#rangeMs = scope.rangeMs;
    this.since = Date.now() - scope.rangeMs;
    this.matches = matcherNow(scope);
  }

  get outdated(): boolean {
    return this.summary.firstAt < Date.now() - this.#rangeMs;
  }

  /** The time range, or with none the time that the entries span. */
  get axis(): Axis {
    const [{ firstAt, lastAt }, now] = [this.summary, Date.now()];
    if (this.#rangeMs < Infinity) return axisOver(Math.min(firstAt, now - this.#rangeMs), Math.max(lastAt, now));
    return firstAt <= lastAt ? axisOver(firstAt, lastAt) : axisOver(now, now);
  }

  add(entry: JournalEntry): void {
    if (entry.type === 'definition' || entry.type === 'listing' || !this.matches(entry)) return;
    this.summary.add(entry);
    if (entry.type === 'late') return;
    const { at, tool, failure, server } = entry;
    if (tool !== undefined && isCall(entry)) this.calls.add(at);
    if (tool !== undefined && hasFailed(entry)) this.failures.add(at);
    if (failure?.fingerprint) this.#trendFor(`${failure.fingerprint} ${server}`)?.add(at);
  }

  trendOf({ fingerprint, server }: { fingerprint: string; server: string }, axis: Axis): number[] {
    return this.#trendFor(`${fingerprint} ${server}`)?.along(axis) ?? [];
  }

  /** Only the failures that the summary has room for get a trend. */
  #trendFor(key: string): Trend | undefined {
    if (!this.#byFailure.has(key) && this.summary.failures.has(key)) this.#byFailure.set(key, new Trend());
    return this.#byFailure.get(key);
  }
}

const MAX_SERVERS = 500;

/** The totals of the whole journal, with what every scope needs from it: the servers, and their tools' history. */
export class Everything extends Totals {
  readonly servers = new Set<string>();
  readonly history = new ToolHistory();
  #compared: ReturnType<ToolHistory['compare']> | undefined;

  constructor() {
    super({ rangeMs: Infinity, server: undefined });
  }

  get compared(): ReturnType<ToolHistory['compare']> {
    return (this.#compared ??= this.history.compare());
  }

  override add(entry: JournalEntry): void {
    super.add(entry);
    if (this.servers.size < MAX_SERVERS) this.servers.add(entry.server);
    if (entry.type !== 'definition' && entry.type !== 'listing') return;
    this.history.add(entry);
    this.#compared = undefined;
  }
}
