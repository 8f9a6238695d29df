import type { LateEntry, RequestEntry } from './entry.js';

/** An edited journal may hold a duration that is infinite. */
const MAX_UNIT = 1e12;

/** Durations to two significant digits, which keeps them small however many there are. */
export class Durations {
  readonly #counts = new Map<number, number>();
  #total = 0;

  add(ms: number): void {
    const micros = Math.max(1, ms * 1000);
    let unit = 1;
    while (micros >= 100 * unit && unit < MAX_UNIT) unit *= 10;
    const rounded = Math.round(micros / unit) * unit;
    this.#counts.set(rounded, (this.#counts.get(rounded) ?? 0) + 1);
    this.#total++;
  }

  /** The milliseconds within which this share of the calls ended. */
  percentile(share: number): number {
    let seen = 0;
    const sorted = [...this.#counts].sort(([a], [b]) => a - b);
    return (sorted.find(([, count]) => (seen += count) >= this.#total * share)?.[0] ?? 0) / 1000;
  }
}

const MAX_NAMES = 50;

/** How often each of some names came. Past 50 names, new ones are only known to exist. */
export class Counts {
  readonly #counts = new Map<string, number>();
  overflowed = false;
  /** How often there was no name. */
  unnamed = 0;

  add(name: string | undefined): void {
    if (name === undefined) {
      this.unnamed++;
      return;
    }
    const count = this.#counts.get(name);
    if (count === undefined && this.#counts.size >= MAX_NAMES) this.overflowed = true;
    else this.#counts.set(name, (count ?? 0) + 1);
  }

  /** The most frequent first. */
  get ranked(): { readonly name: string; readonly count: number }[] {
    return [...this.#counts].map(([name, count]) => ({ name, count })).sort((a, b) => b.count - a.count);
  }
}

/** When something happened, in which versions of its server, and to whom. */
export class Occurrences {
  count = 0;
  firstAt = Infinity;
  lastAt = -Infinity;
  firstVersion: string | undefined;
  readonly versions = new Counts();
  readonly clients = new Counts();
  /** By the id that was given, if it was captured, else by its digest. */
  readonly callers = new Counts();
  /** Some request came over HTTP with neither a session nor a client's name. */
  stateless = false;

  add(entry: RequestEntry | LateEntry): void {
    const { at, version, client, clientVersion, caller, callerId, callerSource } = entry;
    this.count++;
    if (at < this.firstAt) [this.firstAt, this.firstVersion] = [at, version];
    if (at > this.lastAt) this.lastAt = at;
    this.versions.add(version);
    this.clients.add(client && clientVersion ? `${client} ${clientVersion}` : client);
    this.callers.add(callerId ?? caller);
    if (client === undefined && entry.type === 'request' && entry.transport === 'http' && callerSource !== 'session')
      this.stateless = true;
  }
}

/** One call, as far as it tells whether a failure still happens. */
export interface RecentCall {
  readonly at: number;
  readonly version: string | undefined;
  readonly fingerprint: string | undefined;
  readonly cancelled: boolean;
}

const RECENT_CALLS = 100;

/** The last 100 calls of a tool, in whichever order they are added. */
export class RecentCalls {
  #calls: RecentCall[] = [];
  /** A report reads the list once for each of the tool's failures, and it needs sorting only the first time. */
  #isCut = true;

  add({ at, version, failure, outcome }: RequestEntry): void {
    const call = { at, version, fingerprint: failure?.fingerprint, cancelled: outcome === 'cancelled' };
    this.#isCut = false;
    if (this.#calls.push(call) === 2 * RECENT_CALLS) this.#cut();
  }

  /** The latest last. */
  get all(): readonly RecentCall[] {
    if (!this.#isCut) this.#cut();
    return this.#calls;
  }

  #cut(): void {
    this.#calls = this.#calls.sort((a, b) => a.at - b.at).slice(-RECENT_CALLS);
    this.#isCut = true;
  }
}
