import { compareDefinitions } from '@x/mcp-instrument/internal';
import type { DefinitionEntry, Drift, JsonObject, ListingEntry } from '@x/mcp-instrument/internal';

/** A change to a tool, between two listings that may come from different runs of its server. */
export interface ToolChange extends Drift {
  readonly server: string;
  /** Of the first listing that showed it. */
  readonly at: number;
  readonly version: string | undefined;
  readonly previousVersion: string | undefined;
}

/** A tool as its server last listed it. */
export interface ListedTool {
  readonly server: string;
  readonly hash: string;
  readonly definition: JsonObject;
  readonly era: ListingEntry['era'];
  readonly at: number;
}

const MAX_DEFINITIONS = 20_000;
const MAX_LISTED = 2_000_000;

/** The definitions and listings in a journal, and what changed between them. Entries may be added in any order. */
export class ToolHistory {
  readonly definitions = new Map<string, JsonObject>();
  readonly #listings: ListingEntry[] = [];
  /** Most runs of a server list the same tools, and then share one list of hashes here. */
  readonly #hashLists = new Map<string, readonly string[]>();
  #listed = 0;

  add(entry: DefinitionEntry | ListingEntry): void {
    if (entry.type === 'definition') {
      if (this.definitions.size < MAX_DEFINITIONS) this.definitions.set(entry.hash, entry.definition);
      return;
    }
    const key = entry.tools.join();
    const known = this.#hashLists.get(key);
    if ((this.#listed += 10 + (known ? 0 : entry.tools.length * 10)) > MAX_LISTED) return;
    if (!known) this.#hashLists.set(key, entry.tools);
    this.#listings.push({ ...entry, tools: known ?? entry.tools });
  }

  /** Each change once, the oldest first, and every tool that is still listed. */
  compare(): { changes: ToolChange[]; tools: ListedTool[] } {
    const views = new Map<string, { last: ListingEntry; complete: boolean; hashes: Map<string, string> }>();
    const changes = new Map<string, ToolChange>();
    const tools = new Map<string, ListedTool>();
    for (const listing of this.#listings.sort((a, b) => a.at - b.at)) {
      const { server, version, at, era } = listing;
      const key = JSON.stringify([server, listing.side === 'client', listing.view]);
      const before = views.get(key);
      if (before?.last.tools === listing.tools && (before.complete || !listing.complete)) {
        before.last = listing;
        continue;
      }
      const listed = this.#byName(listing);
      // A definition that was lost must not look like a tool that went.
      const complete = listing.complete && listing.tools.every((hash) => this.definitions.has(hash));
      const hashes = complete
        ? listed
        : new Map([
            ...(before?.hashes ?? []),
            ...[...listed].filter(([name]) => !before?.complete || before.hashes.has(name)),
          ]);
      for (const name of new Set([...(before?.hashes.keys() ?? []), ...listed.keys()])) {
        const [was, is] = [before?.hashes.get(name), hashes.get(name)];
        const id = JSON.stringify([server, name]);
        const definition = this.definitions.get(is ?? '');
        if (definition && is) tools.set(id, { server, hash: is, definition, era, at });
        else if (was) tools.delete(id);
        if (!before || was === is || (!was && !before.complete)) continue;
        // During a rolling deploy a tool goes back and forth. That is one change, and a second only if it stays undone.
        const pair = JSON.stringify([server, name, [was, is].sort()]);
        const first = changes.get(pair);
        const change = first ? `${pair} undone` : pair;
        if (first && first.currentHash === is) changes.delete(change);
        if (first && (first.currentHash === is || changes.has(change))) continue;
        const drift = compareDefinitions(this.definitions.get(was ?? ''), definition);
        const hashesGiven = { previousHash: was, currentHash: is };
        if (drift)
          changes.set(change, { ...drift, ...hashesGiven, server, at, version, previousVersion: before.last.version });
      }
      views.set(key, { last: listing, complete: complete || before?.complete === true, hashes });
    }
    return { changes: [...changes.values()], tools: [...tools.values()] };
  }

  #byName({ tools }: ListingEntry): Map<string, string> {
    const hashes = new Map<string, string>();
    for (const hash of tools) {
      const name = this.definitions.get(hash)?.name;
      if (typeof name === 'string' && !hashes.has(name)) hashes.set(name, hash);
    }
    return hashes;
  }
}
