import { guard } from '../diagnostics.js';
import { Connection, type Owner } from './connection.js';
import {
  muteBuiltInTracing,
  offers,
  watchHandlers,
  watchTools,
  type FindInsight,
  type HighLevelServer,
} from './private-members.js';
import type { Observer } from './record.js';
import type { Endpoint, Role, Transport } from './sdk.js';
import { tapTransport } from './transport.js';

/** Watches one server or client over all the transports that it connects to. */
export class EndpointTap implements Owner {
  /** Without one, messages pass unseen. */
  observer: Observer | undefined;
  readonly propagates: boolean;
  #highLevel: HighLevelServer | undefined;
  #connection: Connection | undefined;
  readonly #find: FindInsight = (id, signal) => this.#connection?.insightOf(id, signal);

  constructor(
    readonly endpoint: Endpoint,
    readonly role: Role,
  ) {
    // A bare server sends no trace context, unless its own tracing is on.
    this.propagates = muteBuiltInTracing(endpoint) || role === 'client';
    watchHandlers(endpoint, () => this.#connection?.delivering?.insight);

    const { connect } = endpoint;
    endpoint.connect = (transport, ...rest) => {
      this.watch(transport);
      return connect.call(endpoint, transport, ...rest);
    };
    if (role === 'client') {
      const { close } = endpoint;
      endpoint.close = () => {
        if (this.#connection) this.#connection.leaving = true;
        return close.call(endpoint);
      };
    }
    if (endpoint.transport) this.watch(endpoint.transport);
  }

  /** Also looks inside the `McpServer` that owns the endpoint. */
  adopt(server: HighLevelServer): void {
    if (this.#highLevel) return;
    this.#highLevel = server;
    watchTools(server, this.#find);
  }

  offers(kind: 'tool' | 'prompt', name: string): boolean | undefined {
    return this.#highLevel && offers(this.#highLevel, kind, name, this.#find);
  }

  /** Taps a transport that is connected or about to be. */
  watch(transport: Transport): void {
    guard('Tapping a transport', () =>
      tapTransport(transport, () => {
        const tapped = this.#connection?.transport === transport && !this.#connection.closed;
        if (tapped || this.endpoint.transport !== transport) return undefined;
        return (this.#connection = new Connection(this, transport));
      }),
    );
  }
}
