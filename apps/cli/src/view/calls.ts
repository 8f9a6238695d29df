import { hasFailed, type JournalEntry, type LateEntry, type RequestEntry } from '@x/mcp-instrument/internal';
import type { Fold } from './follower.js';
import { finderOf, matchesLink } from './page-text.js';
import { matcherNow, type Scope } from './totals.js';

const MAX_CALLS = 100;

/** Which calls a list shows. */
export interface Search {
  readonly words: string | undefined;
  /** The server of the tool or the fingerprint. */
  readonly of: string | undefined;
  readonly caller: string | undefined;
  readonly tool: string | undefined;
  readonly fingerprint: string | undefined;
  readonly failedOnly: boolean;
  readonly until: number;
}

/** A request, or what came to light after one. */
export type Call = (RequestEntry | LateEntry) & { readonly id: number };

function textsOf(entry: RequestEntry | LateEntry) {
  const { server, version, tool, caller, callerId, client, model, findings = [] } = entry;
  const texts = [
    server,
    version,
    tool,
    caller,
    callerId,
    client,
    model,
    ...findings.flatMap((it) => [it.kind, it.message]),
  ];
  if (entry.type === 'request') {
    const { method, prompt, outcome, failure, result, resourceUri } = entry;
    texts.push(method, prompt, outcome, entry.arguments, result, resourceUri);
    if (failure)
      texts.push(failure.fingerprint, failure.message, failure.text, failure.category, failure.paths?.join());
  }
  return texts;
}

/** The latest calls that a search finds in the whole journal. */
export class LatestCalls implements Fold {
  readonly outdated = false;
  readonly newestFirst = true;
  since: number;
  #calls: Call[] = [];
  #found = 0;
  #lastAt = -Infinity;
  readonly #scope: Scope;
  readonly #search: Search;
  readonly #hasWords: ReturnType<typeof finderOf>;
  readonly #inScope: ReturnType<typeof matcherNow>;

  constructor(scope: Scope, search: Search) {
    this.since = Date.now() - scope.rangeMs;
    this.#scope = scope;
    this.#search = search;
    this.#hasWords = finderOf(search.words);
    this.#inScope = matcherNow(scope);
  }

  /** The newest first. */
  get found(): { calls: Call[]; more: boolean } {
    this.#trim();
    const calls = this.#calls.filter(matcherNow(this.#scope));
    return { calls: calls.slice(0, MAX_CALLS), more: calls.length > MAX_CALLS };
  }

  add(entry: JournalEntry): void {
    if (entry.type === 'definition' || entry.type === 'listing') return;
    // Start times are rounded, so of two quick calls the second may seem the first. The journal's order is then right.
    const at = entry.at < this.#lastAt && entry.at >= this.#lastAt - 1 ? this.#lastAt : entry.at;
    this.#lastAt = at;
    if (at < this.since || at > this.#search.until || !this.#finds(entry)) return;
    if (entry.type === 'request' && this.#addToTwin(entry)) return;
    if (this.#calls.push({ ...entry, at, id: this.#found++ }) > 4 * MAX_CALLS) this.#trim();
  }

  /** Shows a failure that only one side saw in the row that the other side's entry has made. */
  #addToTwin({ twinAt, side, server, method, tool, outcome, failure, findings = [] }: RequestEntry): boolean {
    if (twinAt === undefined) return false;
    const index = this.#calls.findIndex(
      (it) =>
        it.type === 'request' &&
        it.side !== side &&
        Math.abs(it.at - twinAt) <= 1 &&
        it.server === server &&
        it.method === method &&
        it.tool === tool &&
        !hasFailed(it),
    );
    const row = this.#calls[index];
    if (row?.type !== 'request') return false;
    this.#calls[index] = { ...row, outcome, failure, findings: [...(row.findings ?? []), ...findings] };
    return true;
  }

  #finds(entry: RequestEntry | LateEntry): boolean {
    const { words, of, caller, tool, fingerprint, failedOnly } = this.#search;
    const request = entry.type === 'request' ? entry : undefined;
    if (!this.#inScope(entry)) return false;
    if (of !== undefined && !matchesLink(entry.server, of)) return false;
    if (caller !== undefined && !matchesLink(entry.callerId ?? entry.caller, caller)) return false;
    if (tool !== undefined && !matchesLink(entry.tool, tool)) return false;
    if (fingerprint !== undefined && !matchesLink(request?.failure?.fingerprint, fingerprint)) return false;
    if (failedOnly && !(request && hasFailed(request))) return false;
    return words === undefined || this.#hasWords(textsOf(entry));
  }

  /** One more than is shown stays, to tell that there are more. */
  #trim(): void {
    this.#calls = this.#calls.sort((a, b) => b.at - a.at || b.id - a.id).slice(0, MAX_CALLS + 1);
    this.since = this.#calls[MAX_CALLS]?.at ?? this.since;
  }
}
