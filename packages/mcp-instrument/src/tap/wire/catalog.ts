import { detach, recent, type Recent } from '@x/registry';
import { sameJson } from '@x/trackers';
import { isObject, type JsonObject } from '../../json.js';
import type { TargetKind } from '../../record.js';
import { MAX_NAME_LENGTH } from '../../text.js';

const MAX_NAMES = 2000;
const MAX_CURSORS = 100;
const MAX_CURSOR_LENGTH = 1024;

/** A tool or prompt as it was last listed. */
export interface Listed {
  readonly definition: JsonObject;
  /** Kept here by whoever first needs it. */
  hash?: string | undefined;
  /** Which listing it was last in, counted from the first. */
  readonly listing: number;
  /** The listing in which its input schema last differed from the one before, or 0 if it never has. */
  readonly changedIn: number;
}

/** What the listings of one kind have shown. */
class Listings {
  readonly items = new Map<string, Listed>();
  /** Some listing was seen from its first page to its last, so any other name is unknown. */
  complete = false;
  /** The number of the last listing that was seen to its end. What only earlier ones had may have been removed. */
  lastWhole = 0;
  #begun = 0;
  #overflowed = false;
  /** The cursors that continue a listing whose earlier pages were all seen. */
  #expected: Recent<string, true> | undefined;

  learn(items: readonly unknown[], cursor: unknown, nextCursor: unknown): number {
    if (typeof cursor !== 'string') this.#begun++;
    for (const definition of items) {
      if (!isObject(definition) || typeof definition.name !== 'string') continue;
      const { name } = definition;
      if (name.length > MAX_NAME_LENGTH) continue;
      this.#add(name, definition);
    }
    // An empty string is a cursor like any other.
    const unbroken = typeof cursor !== 'string' || this.#expected?.has(cursor);
    if (unbroken && typeof nextCursor !== 'string') [this.complete, this.lastWhole] = [true, this.#begun];
    if (unbroken && typeof nextCursor === 'string' && nextCursor.length <= MAX_CURSOR_LENGTH) {
      (this.#expected ??= recent(MAX_CURSORS)).set(detach(nextCursor), true);
    }
    if (this.#overflowed) this.complete = false;
    return this.#begun;
  }

  #add(name: string, definition: JsonObject): void {
    const before = this.items.get(name);
    if (!before && this.items.size >= MAX_NAMES) {
      this.#overflowed = true;
      return;
    }
    const changed = before && !sameJson(definition.inputSchema, before.definition.inputSchema);
    const changedIn = changed ? this.#begun : (before?.changedIn ?? 0);
    this.items.set(name, { definition, listing: this.#begun, changedIn });
  }
}

/** The tools and prompts that a server has listed. */
export class Catalog {
  readonly #listings = { tool: new Listings(), prompt: new Listings() };

  /** Reads one page of `tools/list` or `prompts/list`, and gives the number of its listing. */
  learn(kind: TargetKind, params: JsonObject, result: JsonObject): number {
    const items = result[`${kind}s`];
    return Array.isArray(items) ? this.#listings[kind].learn(items, params.cursor, result.nextCursor) : 0;
  }

  /** Nobody can tell that a name is unknown before a whole listing has been seen. */
  offers(kind: TargetKind, name: string): boolean | undefined {
    const { items, complete } = this.#listings[kind];
    return items.has(name) || (complete ? false : undefined);
  }

  /** Whether a name was listed once, and the last whole listing lacks it. It stays known, as another caller may have it. */
  dropped(kind: TargetKind, name: string): boolean {
    const { items, lastWhole } = this.#listings[kind];
    return (items.get(name)?.listing ?? lastWhole) < lastWhole;
  }

  tool(name: string): Listed | undefined {
    return this.#listings.tool.items.get(name);
  }
}
