import { randomUUID } from 'node:crypto';
import { createMemoryStore, type Store } from '@x/registry';
import { EMPTY_TALLY, ThrashLedger, type Tally } from '@x/trackers';
import type { Request } from '../tap/record.js';
import { Catalog } from './catalog.js';
import { KnownCallers } from './known-callers.js';
import { Tasks } from './tasks.js';

const MAX_CATALOGS = 100;

/**
 * All that is remembered between requests: for one `instanceKey`, or without one for one server.
 * It holds no server. Parts are made on first use, since a stateless host may make one of these for each request.
 */
export class Instance {
  tally: Tally = EMPTY_TALLY;
  readonly memory: Store = createMemoryStore();
  #connectionId: string | undefined;
  #ledger: ThrashLedger | undefined;
  #catalogs: Map<string | undefined, Catalog> | undefined;
  #tasks: Tasks | undefined;
  #callers: KnownCallers | undefined;

  get connectionId(): string {
    return (this.#connectionId ??= randomUUID());
  }

  get callers(): KnownCallers {
    return (this.#callers ??= new KnownCallers());
  }

  get ledger(): ThrashLedger {
    return (this.#ledger ??= new ThrashLedger());
  }

  /** Takes a caller's loops with a tool off the books, if there are books. */
  endLoops(key: string): void {
    this.#ledger?.clear(key);
  }

  /** Clients under one key may talk to many servers. */
  catalogOf({ side, serverName }: Request): Catalog {
    const name = side === 'client' ? serverName : undefined;
    this.#catalogs ??= new Map();
    let catalog = this.#catalogs.get(name);
    if (catalog) return catalog;
    if (this.#catalogs.size >= MAX_CATALOGS) this.#catalogs.clear();
    this.#catalogs.set(name, (catalog = new Catalog()));
    return catalog;
  }

  get tasks(): Tasks {
    return (this.#tasks ??= new Tasks());
  }
}
