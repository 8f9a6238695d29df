import { guard } from '../../diagnostics.js';
import type { JsonObject } from '../../json.js';
import type { Side, TargetKind } from '../../record.js';
import type { Source } from '../wire/connection.js';
import type { Observer } from '../wire/exchange.js';
import type { Insider } from '../wire/session.js';
import { argumentNamesOf } from './argument-names.js';
import { watchVerdicts, type Verdict } from './client-verdict.js';
import type { HandlerWatch } from './handler-watch.js';
import {
  clientInfoOf,
  hasHandler,
  inputSchemaOf,
  muteBuiltInTracing,
  offers,
  serverInfoOf,
  watchHandlers,
  watchTools,
  type HighLevelServer,
  type Watches,
} from './private-members.js';
import { requestIdOf, signalOf, type Endpoint, type Transport } from './public-members.js';
import { TappedConnection } from './tapped-connection.js';
import { OWN_MONITOR, tapTransport, type TransportOwner } from './transport.js';

/** Watches one server or client over all the transports that it connects to. */
export class EndpointTap implements Source, Insider, TransportOwner, Watches {
  observer: Observer | undefined;
  readonly insider: Insider = this;
  /** Whether the requests that it sends get trace context. */
  readonly #propagates: boolean;
  readonly #endpoint: Endpoint;
  readonly #verdict: (() => Verdict | undefined) | undefined;
  #highLevel: HighLevelServer | undefined;
  #connection: TappedConnection | undefined;

  constructor(
    endpoint: Endpoint,
    readonly role: Side,
  ) {
    this.#endpoint = endpoint;
    // A bare server sends no trace context, unless its own tracing is on.
    this.#propagates = muteBuiltInTracing(endpoint) || role === 'client';
    watchHandlers(endpoint, this);

    const { connect } = endpoint;
    endpoint.connect = (transport, ...rest) => {
      this.watch(transport);
      return connect.call(endpoint, transport, ...rest);
    };
    if (role === 'client') {
      this.#verdict = watchVerdicts(endpoint);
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
    watchTools(server, this);
  }

  /** Taps a transport that is connected or about to be. */
  watch(transport: Transport): void {
    if (OWN_MONITOR in transport) return;
    guard('Tapping a transport', () => tapTransport(transport, this));
  }

  attach(transport: Transport): TappedConnection | undefined {
    const tapped = this.#connection?.transport === transport && !this.#connection.wire.closed;
    if (tapped || this.#endpoint.transport !== transport) return undefined;
    return (this.#connection = new TappedConnection(this, transport, this.#propagates, this.#verdict));
  }

  delivering(): HandlerWatch | undefined {
    return this.#connection?.delivering?.handler;
  }

  watchOf(context: unknown): HandlerWatch | undefined {
    const signal = signalOf(context);
    return signal && this.#connection?.watchOf(requestIdOf(context), signal);
  }

  offers(kind: TargetKind, name: string): boolean | undefined {
    return this.#highLevel && offers(this.#highLevel, kind, name, this);
  }

  handles(method: string): boolean {
    return hasHandler(this.#endpoint, method);
  }

  argumentNames(tool: string): JsonObject | undefined {
    const schema = this.#highLevel && inputSchemaOf(this.#highLevel, tool);
    return schema && argumentNamesOf(schema);
  }

  serverInfo(): unknown {
    return serverInfoOf(this.#endpoint);
  }

  clientInfo(): unknown {
    return clientInfoOf(this.#endpoint);
  }

  protocolVersion(): string | undefined {
    return this.#endpoint.getNegotiatedProtocolVersion?.();
  }

  clientCapabilities(): unknown {
    return this.#endpoint.getClientCapabilities?.();
  }
}
