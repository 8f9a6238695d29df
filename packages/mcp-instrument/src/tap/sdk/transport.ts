// The transport is changed in place, and every call is passed on at once with its own result or error.
import { guard } from '../../diagnostics.js';
import type { Message } from '../wire/exchange.js';
import { cancelled, unsent } from '../wire/no-reply.js';
import { mayBeFailure } from '../wire/read-reply.js';
import type { MessageExtra, SendOptions, Transport } from './public-members.js';
import type { TappedConnection, WatchedRequest } from './tapped-connection.js';

/** Boxed, because even `undefined` can be thrown. */
interface Failed {
  readonly error: unknown;
}

/** Marks a transport that the host has instrumented by itself. Its endpoint then leaves it alone. */
export const OWN_MONITOR = Symbol.for('@x/mcp-instrument/transport/1');

const WATCHING = 'Watching a transport';

/**
 * Taps a transport once `attach` gives its connection, which is when the SDK has set its callbacks.
 * That is at `start()`, or at the first `send()` where a v2 client started the transport early to probe the server.
 */
export function tapTransport(transport: Transport, attach: () => TappedConnection | undefined): void {
  const { start, send } = transport;
  let connection: TappedConnection | undefined;
  let sendErrors: Failed[] | undefined;

  function tryToAttach(): void {
    connection ??= guard(WATCHING, () => {
      const attached = attach();
      if (attached) tapCallbacks(transport, attached, (error) => sendErrors?.push({ error }));
      return attached;
    });
  }

  /** Sends a message. Calls `done` in a later microtask, with the error if sending failed. */
  function mcpInstrumentForward(
    message: Message,
    options: SendOptions | undefined,
    done: (failure?: Failed) => void,
  ): unknown {
    let sent;
    try {
      sent = send.call(transport, message, options);
    } catch (error) {
      queueMicrotask(() => done({ error }));
      throw error;
    }
    Promise.resolve(sent).then(
      () => done(),
      (error: unknown) => done({ error }),
    );
    return sent;
  }

  function sendRequest(
    from: TappedConnection,
    open: WatchedRequest,
    message: Message,
    options: SendOptions | undefined,
  ): unknown {
    const signal = options?.requestSignal;
    if (signal)
      guard(WATCHING, () => signal.addEventListener('abort', () => open.conclude(cancelled()), { once: true }));
    const done = (failure?: Failed) => failure && !signal?.aborted && from.notSent(open, failure.error);
    return open.observed.run(() => mcpInstrumentForward(message, options, done));
  }

  function sendReply(
    from: TappedConnection,
    open: WatchedRequest,
    reply: Message,
    options: SendOptions | undefined,
  ): unknown {
    const endedAt = performance.now();
    if (mayBeFailure(reply)) open.handler?.follow();
    // Streamable HTTP reports an undeliverable reply to `onerror`, during a `send` that then succeeds.
    const reported: Failed[] = [];
    const done = (failure = reported[0]) => {
      const ending = from.wire.readReply(open, reply, endedAt);
      open.end(failure ? unsent(failure.error, endedAt, ending.result) : ending);
    };
    open.replied = done;
    const outer = sendErrors;
    sendErrors = reported;
    try {
      return mcpInstrumentForward(reply, options, done);
    } finally {
      sendErrors = outer;
    }
  }

  transport.start = function mcpInstrumentStart() {
    tryToAttach();
    return start.call(transport);
  };

  transport.send = function mcpInstrumentSend(message, options) {
    if (!connection) tryToAttach();
    const live = connection?.wire.closed === false ? connection : undefined;
    const open =
      live &&
      guard(WATCHING, () =>
        message.method === undefined ? live.answered(message) : live.sending(message, options?.signal),
      );
    if (!open) return send.call(transport, message, options);
    if (open.request.side === 'server') return sendReply(live, open, message, options);
    return sendRequest(live, open, guard(WATCHING, () => live.withTraceContext(open, message)) ?? message, options);
  };

  tryToAttach();
}

function tapCallbacks(transport: Transport, connection: TappedConnection, onError: (error: unknown) => void): void {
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
    onError(error);
    return onerror?.call(transport, error);
  };

  transport.onclose = () => {
    guard(WATCHING, () => connection.close());
    return onclose?.call(transport);
  };
}
