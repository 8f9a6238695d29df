// The transport is changed in place, and every call is passed on at once with its own result or error.
import { guard } from '../diagnostics.js';
import type { Connection } from './connection.js';
import type { OpenRequest } from './open-request.js';
import { unsent } from './read-reply.js';
import type { Message, MessageExtra, SendOptions, Transport } from './sdk.js';
import { mcpInstrumentWatch } from './watch-call.js';

const WATCHING = 'Watching a transport';

/**
 * Taps a transport once `attach` gives its connection, which is when the SDK has set its callbacks.
 * That is at `start()`, or at the first `send()` where a v2 client started the transport early to probe the server.
 */
export function tapTransport(transport: Transport, attach: () => Connection | undefined): void {
  const { start, send } = transport;
  let connection: Connection | undefined;
  let onSendError: ((error: unknown) => void) | undefined;

  function tryToAttach(): void {
    connection ??= guard(WATCHING, () => {
      const attached = attach();
      if (attached) tapCallbacks(transport, attached, (error) => onSendError?.(error));
      return attached;
    });
  }

  function sendRequest(open: OpenRequest, message: Message, options: SendOptions | undefined): unknown {
    guard(WATCHING, () => options?.requestSignal?.addEventListener('abort', () => open.cancel(), { once: true }));
    const failed = (error: unknown) => open.end(unsent(error, performance.now()));
    return mcpInstrumentWatch(() => open.observed.run(() => send.call(transport, message, options)), undefined, failed);
  }

  function sendReply(from: Connection, open: OpenRequest, reply: Message, options: SendOptions | undefined): unknown {
    let ending = from.readReply(open, reply);
    const end = () => open.end(ending);
    const note = (error: unknown) => void (ending = unsent(error, ending.endedAt, ending.result));
    // Streamable HTTP reports an undeliverable reply to `onerror`, during a `send` that then succeeds.
    const outer = onSendError;
    onSendError = note;
    try {
      return mcpInstrumentWatch(
        () => send.call(transport, reply, options),
        end,
        (error) => {
          note(error);
          end();
        },
      );
    } finally {
      onSendError = outer;
    }
  }

  transport.start = function mcpInstrumentStart() {
    tryToAttach();
    return start.call(transport);
  };

  transport.send = function mcpInstrumentSend(message, options) {
    if (!connection) tryToAttach();
    const live = connection?.closed === false ? connection : undefined;
    const open =
      live && guard(WATCHING, () => (message.method === undefined ? live.answered(message) : live.sending(message)));
    if (!open) return send.call(transport, message, options);
    if (open.request.side === 'server') return sendReply(live, open, message, options);
    return sendRequest(open, guard(WATCHING, () => live.withTraceContext(open, message)) ?? message, options);
  };

  tryToAttach();
}

function tapCallbacks(transport: Transport, connection: Connection, onError: (error: unknown) => void): void {
  const { onmessage, onerror, onclose } = transport;

  transport.onmessage = function mcpInstrumentReceive(message: Message, extra?: MessageExtra) {
    const open = connection.closed ? undefined : guard(WATCHING, () => connection.received(message, extra));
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
