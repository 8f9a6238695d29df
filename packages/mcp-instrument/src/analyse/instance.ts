import { createMemoryStore, recent, type Recent, type Store } from '@x/registry';
import type { TrackerState } from '@x/trackers';
import { Catalog } from '../tap/wire/catalog.js';
import { guardedStore } from './guarded-store.js';
import { KnownCallers } from './known-callers.js';
import { Tasks } from './tasks.js';

const MAX_CATALOGS = 100;

/**
 * All that is remembered between requests: for one `instanceKey`, or without one for one server.
 * It holds no server. Parts are made on first use, since a stateless host may make one of these for each request.
 */
export class Instance {
  readonly #locals = new Map<string, unknown>();
  readonly #inMemory: TrackerState = {
    store: createMemoryStore(),
    local: <Value>(name: string, create: () => Value) => {
      let value = this.#locals.get(name);
      if (value === undefined) this.#locals.set(name, (value = create()));
      return value as Value;
    },
  };
  #connectionId: string | undefined;
  #catalogs: Recent<string, Catalog> | undefined;
  #tasks: Tasks | undefined;
  #callers: KnownCallers | undefined;

  /** Sets this process's only peer apart from the peers of other processes on a shared store. */
  get connectionId(): string {
    return (this.#connectionId ??= crypto.randomUUID());
  }

  get callers(): KnownCallers {
    return (this.#callers ??= new KnownCallers());
  }

  get tasks(): Tasks {
    return (this.#tasks ??= new Tasks());
  }

  /** Where the trackers keep their state: in the host's store if there is one, else in memory. */
  trackerState(store: Store | undefined): TrackerState {
    return store ? { ...this.#inMemory, store: guardedStore(store) } : this.#inMemory;
  }

  /** Clients under one key may talk to many servers, and have a catalog for each. */
  catalogOf(serverName = ''): Catalog {
    this.#catalogs ??= recent(MAX_CATALOGS);
    let catalog = this.#catalogs.get(serverName);
    if (!catalog) this.#catalogs.set(serverName, (catalog = new Catalog()));
    return catalog;
  }
}
