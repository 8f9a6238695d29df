import { OTHER } from '@x/otel-attributes';
import { isCall, type FailureEntry, type FindingEntry, type LateEntry, type RequestEntry } from './entry.js';
import { Durations, Occurrences, RecentCalls } from './totals.js';

/** The calls of one tool. */
export interface ToolTotals {
  readonly server: string;
  readonly name: string;
  calls: number;
  /** Those that only read as failures are among them, and are counted again in `suspected`. */
  failures: number;
  suspected: number;
  /** The calls that their callers gave up on. */
  cancelled?: Occurrences;
  tokens: number;
  /** Absent if no call had a price. */
  usd?: number;
  readonly durations: Durations;
  readonly recent: RecentCalls;
  /** When each version of its server first served it. */
  readonly versions: Map<string, number>;
}

/** The occurrences of one fingerprint. */
export interface FailureTotals {
  readonly server: string;
  readonly fingerprint: string;
  /** The tool or prompt, or else the method. */
  readonly where: string;
  readonly seen: Occurrences;
  /** Of all its messages, the one with the most left unmasked. */
  message: string | undefined;
  readonly paths: Set<string>;
  usd: number;
  latest: FailureEntry;
}

/** The findings of one kind about one tool. */
export interface FindingTotals {
  readonly server: string;
  readonly seen: Occurrences;
  /** The latest, or of loops the longest. */
  finding: FindingEntry;
}

/** How many tools, fingerprints and findings are told apart. */
export interface Limits {
  readonly tools: number;
  readonly failures: number;
  readonly findings: number;
}

const MAX_VERSIONS = 100;
const MAX_PATHS = 20;

const unmasked = (message = '') => message.replaceAll('<*>', '').length;

/** Folds entries into totals, in bounded memory. The result does not depend on their order until a limit is reached. */
export class Summary {
  readonly failures = new Map<string, FailureTotals>();
  readonly findings = new Map<string, FindingTotals>();
  /** All that had a fingerprint, also those for which `failures` had no room. */
  failed = 0;
  requests = 0;
  firstAt = Infinity;
  lastAt = -Infinity;
  readonly #limits: Limits;
  readonly #servers = new Map<string, Map<string, ToolTotals>>();
  #toolCount = 0;

  constructor(limits: Limits) {
    this.#limits = limits;
  }

  get tools(): ToolTotals[] {
    return [...this.#servers.values()].flatMap((tools) => [...tools.values()]);
  }

  add(entry: RequestEntry | LateEntry): void {
    const { at, server, tool: name, usd, findings } = entry;
    if (at < this.firstAt) this.firstAt = at;
    if (at > this.lastAt) this.lastAt = at;
    const tool = name === undefined ? undefined : this.#totalsOf(server, name);
    if (tool) tool.tokens += (entry.inputTokens ?? 0) + (entry.outputTokens ?? 0);
    if (tool && usd !== undefined) tool.usd = (tool.usd ?? 0) + usd;
    if (findings) for (const finding of findings) this.#addFinding(entry, finding);
    if (entry.type === 'late') return;
    if (entry.twinAt === undefined) this.requests++;
    if (tool) countCall(tool, entry);
    if (entry.failure?.fingerprint && !isProbe(entry))
      this.#addFailure(entry, entry.failure, entry.failure.fingerprint);
  }

  #totalsOf(server: string, name: string): ToolTotals {
    const known = this.#servers.get(server)?.get(name);
    if (known) return known;
    if (this.#toolCount >= this.#limits.tools && (server !== OTHER || name !== OTHER))
      return this.#totalsOf(OTHER, OTHER);
    const totals = {
      server,
      name,
      calls: 0,
      failures: 0,
      suspected: 0,
      tokens: 0,
      durations: new Durations(),
      recent: new RecentCalls(),
      versions: new Map(),
    };
    this.#servers.set(server, (this.#servers.get(server) ?? new Map<string, ToolTotals>()).set(name, totals));
    this.#toolCount++;
    return totals;
  }

  #addFailure(entry: RequestEntry, failure: FailureEntry, fingerprint: string): void {
    const { server } = entry;
    const key = `${fingerprint} ${server}`;
    this.failed++;
    let totals = this.failures.get(key);
    if (!totals) {
      if (this.failures.size >= this.#limits.failures) return;
      const where = entry.tool ?? entry.prompt ?? entry.method;
      totals = {
        server,
        fingerprint,
        where,
        seen: new Occurrences(),
        message: undefined,
        paths: new Set(),
        usd: 0,
        latest: failure,
      };
      this.failures.set(key, totals);
    }
    if (entry.at >= totals.seen.lastAt) totals.latest = failure;
    totals.seen.add(entry);
    totals.usd += entry.usd ?? 0;
    const { message, paths } = failure;
    if (message !== totals.message && unmasked(message) > unmasked(totals.message)) totals.message = message;
    if (paths) for (const path of paths) if (totals.paths.size < MAX_PATHS) totals.paths.add(path);
  }

  #addFinding(entry: RequestEntry | LateEntry, finding: FindingEntry): void {
    const { server } = entry;
    // These members say which of a tool's loops, budgets or changes it is.
    const { event, tool, loopKind, scope, type, problem, currentHash, failure } = finding;
    const key = JSON.stringify([
      server,
      event,
      tool,
      loopKind,
      scope,
      type,
      problem,
      currentHash,
      (failure as FailureEntry | undefined)?.fingerprint,
    ]);
    let totals = this.findings.get(key);
    if (!totals) {
      if (this.findings.size >= this.#limits.findings) return;
      this.findings.set(key, (totals = { server, seen: new Occurrences(), finding }));
    }
    const longer = Number(finding.length ?? 0) - Number(totals.finding.length ?? 0);
    if (longer > 0 || (longer === 0 && entry.at >= totals.seen.lastAt)) totals.finding = finding;
    totals.seen.add(entry);
  }
}

/** Asking for a method and being refused is how one end finds out what the other offers. */
const isProbe = ({ method, statusCode, tool }: RequestEntry) =>
  method === 'server/discover' ||
  (statusCode === '-32601' && tool === undefined && /\/(?:list|setLevel|complete)$/.test(method));

/** Whether an entry counts among its tool's failures. */
export const hasFailed = ({ failure, outcome }: RequestEntry): boolean =>
  failure ? !failure.countedBefore : outcome === 'error';

function countCall(tool: ToolTotals, entry: RequestEntry): void {
  const { ms, outcome, failure, version, at } = entry;
  if (isCall(entry)) {
    tool.calls++;
    tool.durations.add(ms);
    tool.recent.add(entry);
    if (outcome === 'cancelled') (tool.cancelled ??= new Occurrences()).add(entry);
  }
  if (hasFailed(entry)) {
    tool.failures++;
    if (failure?.channel === 'unflagged') tool.suspected++;
  }
  if (version === undefined) return;
  const since = tool.versions.get(version);
  if (since === undefined ? tool.versions.size < MAX_VERSIONS : at < since) tool.versions.set(version, at);
}
