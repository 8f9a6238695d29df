import { createMemoryStore, detach, recent, type Recent, type Store } from '@x/registry';
import type { TrackerState } from '@x/trackers';
import type { Software } from '../record.js';
import { Catalog } from '../tap/wire/catalog.js';
import type { WireRequest } from '../tap/wire/exchange.js';
import { MAX_NAME_LENGTH } from '../text.js';
import { guardedStore } from './guarded-store.js';
import { FlaggingTools } from './flagging-tools.js';
import { KnownCallers } from './known-callers.js';
import { Tasks } from './tasks.js';
import type { ToolCall } from './tool-call.js';

const MAX_SERVERS = 100;

/** Says which server a request is for. Clients under one key may talk to many. */
type Addressed = Pick<WireRequest, 'side' | 'serverName'>;

interface KnownServer {
  readonly catalog: Catalog;
  flagging?: FlaggingTools;
  software?: Software | undefined;
}

/**
 * All that is remembered between requests: for one `instanceKey`, or without one for one server.
 * It holds no server. Parts are made on first use, since a stateless host may make one of these for each request.
 */
export class Instance {
  readonly #inMemory: TrackerState = { store: createMemoryStore(), locals: {} };
  #ownServer: KnownServer | undefined;
  #connectionId: string | undefined;
  #servers: Recent<string, KnownServer> | undefined;
  #tasks: Tasks<ToolCall> | undefined;
  #callers: KnownCallers | undefined;

  /** Sets this process's only peer apart from the peers of other processes on a shared store. */
  get connectionId(): string {
    return (this.#connectionId ??= detach(crypto.randomUUID()));
  }

  get callers(): KnownCallers {
    return (this.#callers ??= new KnownCallers());
  }

  get tasks(): Tasks<ToolCall> {
    return (this.#tasks ??= new Tasks());
  }

  /** Where the trackers keep their state: in the host's store if there is one, else in memory. */
  trackerState(store: Store | undefined): TrackerState {
    return store ? { store: guardedStore(store), locals: this.#inMemory.locals } : this.#inMemory;
  }

  /** Whether a cap has lately pushed out a task that was still running. */
  get lostTasks(): boolean {
    return this.#tasks?.overflowed ?? false;
  }

  catalogOf(request: Addressed): Catalog {
    return this.#serverOf(request).catalog;
  }

  /** How the server names itself. Seen from outside, a stateless one does so only in a handshake, on another connection. */
  softwareOf(request: WireRequest): Software | undefined {
    const known = this.#serverOf(request);
    return (known.software = request.session.server ?? (request.side === 'server' ? known.software : undefined));
  }

  flaggingToolsOf(request: Addressed): FlaggingTools {
    return (this.#serverOf(request).flagging ??= new FlaggingTools());
  }

  #serverOf({ side, serverName = '' }: Addressed): KnownServer {
    if (side === 'server') return (this.#ownServer ??= { catalog: new Catalog() });
    const name = serverName.slice(0, MAX_NAME_LENGTH);
    this.#servers ??= recent(MAX_SERVERS);
    let server = this.#servers.get(name);
    if (!server) this.#servers.set(detach(name), (server = { catalog: new Catalog() }));
    return server;
  }
}
