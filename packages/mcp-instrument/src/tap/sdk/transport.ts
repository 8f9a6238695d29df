// The transport is changed in place, and every call is passed on at once with its own result or error.
import { guard, reportFault } from '../../diagnostics.js';
import type { Message } from '../wire/exchange.js';
import { cancelled, unsent } from '../wire/no-reply.js';
import { mayBeFailure } from '../wire/read-reply.js';
import type { MessageExtra, SendOptions, Transport } from './public-members.js';
import type { TappedConnection, WatchedRequest } from './tapped-connection.js';

/** Boxed, because even `undefined` can be thrown. */
interface Failed {
  readonly error: unknown;
}

interface Replying {
  failure: Failed | undefined;
}

/** Whoever a transport is tapped for. */
export interface TransportOwner {
  /** Gives the transport's connection, once the SDK has set its callbacks. */
  attach(transport: Transport): TappedConnection | undefined;
}

/** Marks a transport that the host has instrumented by itself. Its endpoint then leaves it alone. */
export const OWN_MONITOR = Symbol.for('@x/mcp-instrument/transport/1');

const WATCHING = 'Watching a transport';

/** A stateless host taps a new transport for each request. Methods are shared, while closures would be made each time. */
class TransportTap {
  connection: TappedConnection | undefined;
  /** A reply is being sent. Streamable HTTP reports an undeliverable one to `onerror`, and `send` then succeeds. */
  replying: Replying | undefined;

  constructor(
    readonly transport: Transport,
    readonly send: Transport['send'],
    readonly owner: TransportOwner,
  ) {}

  attach(): void {
    if (this.connection) return;
    try {
      const connection = this.owner.attach(this.transport);
      if (connection) tapCallbacks(this, connection);
      this.connection = connection;
    } catch {
      reportFault(WATCHING);
    }
  }

  /** The request that an outgoing message opens or answers, if any. */
  requestOf(message: Message, options: SendOptions | undefined): WatchedRequest | undefined {
    this.attach();
    const { connection } = this;
    if (!connection || connection.wire.closed) return undefined;
    try {
      return message.method === undefined ? connection.answered(message) : connection.sending(message, options?.signal);
    } catch {
      reportFault(WATCHING);
      return undefined;
    }
  }

  /** Sends a message. In a later microtask it calls `onSent`, or `onFailed` with the error. */
  mcpInstrumentForward(
    message: Message,
    options: SendOptions | undefined,
    onSent: (() => void) | undefined,
    onFailed: (error: unknown) => void,
  ): unknown {
    let sent;
    try {
      sent = this.send.call(this.transport, message, options);
    } catch (error) {
      queueMicrotask(() => onFailed(error));
      throw error;
    }
    Promise.resolve(sent).then(onSent, onFailed);
    return sent;
  }

  sendRequest(from: TappedConnection, open: WatchedRequest, given: Message, options: SendOptions | undefined): unknown {
    const message = guard(WATCHING, () => from.withTraceContext(open, given)) ?? given;
    const signal = options?.requestSignal;
    if (signal)
      guard(WATCHING, () => signal.addEventListener('abort', () => open.conclude(cancelled()), { once: true }));
    const onFailed = (error: unknown) => !signal?.aborted && from.notSent(open, error);
    return open.observed.run(() => this.mcpInstrumentForward(message, options, undefined, onFailed));
  }

  sendReply(from: TappedConnection, open: WatchedRequest, reply: Message, options: SendOptions | undefined): unknown {
    const endTick = performance.now();
    if (mayBeFailure(reply)) open.handler?.follow();
    const outer = this.replying;
    const replying: Replying = (this.replying = { failure: undefined });
    // Keep this a declaration. V8 allocates a function expression that is assigned to a property in its old generation,
    // where it would keep the whole request alive.
    function end(): void {
      const ending = from.wire.readReply(open, reply, endTick);
      open.end(replying.failure ? unsent(replying.failure.error, endTick, ending.result) : ending);
    }
    open.replied = end;
    try {
      return this.mcpInstrumentForward(reply, options, end, (error) => {
        replying.failure = { error };
        end();
      });
    } finally {
      this.replying = outer;
    }
  }
}

/**
 * Taps a transport once its owner gives a connection. That is at `start()`, or at the first `send()` where a v2 client
 * started the transport early to probe the server.
 */
export function tapTransport(transport: Transport, owner: TransportOwner): void {
  const { start, send } = transport;
  const tap = new TransportTap(transport, send, owner);

  transport.start = function mcpInstrumentStart() {
    tap.attach();
    return start.call(transport);
  };

  transport.send = function mcpInstrumentSend(message, options) {
    const open = tap.requestOf(message, options);
    if (!open || !tap.connection) return send.call(transport, message, options);
    return open.request.side === 'server'
      ? tap.sendReply(tap.connection, open, message, options)
      : tap.sendRequest(tap.connection, open, message, options);
  };

  tap.attach();
}

function tapCallbacks(tap: TransportTap, connection: TappedConnection): void {
  const { transport } = tap;
  const { onmessage, onerror, onclose } = transport;

  transport.onmessage = function mcpInstrumentReceive(message: Message, extra?: MessageExtra) {
    const open = connection.wire.closed ? undefined : guard(WATCHING, () => connection.received(message, extra));
    if (!open) return onmessage?.call(transport, message, extra);
    const outer = connection.delivering;
    connection.delivering = open;
    try {
      return open.observed.run(() => onmessage?.call(transport, message, extra));
    } finally {
      connection.delivering = outer;
    }
  };

  transport.onerror = (error) => {
    if (tap.replying) tap.replying.failure ??= { error };
    return onerror?.call(transport, error);
  };

  transport.onclose = () => {
    guard(WATCHING, () => connection.close());
    return onclose?.call(transport);
  };
}
