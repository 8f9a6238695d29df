import { Connection, type Source } from '../wire/connection.js';
import type { Message } from '../wire/exchange.js';
import { unanswerable, unsent } from '../wire/no-reply.js';
import type { OpenRequest } from '../wire/open-request.js';
import type { HttpHeaders } from '../wire/session.js';
import { AbortWatch } from './abort-watch.js';
import type { Verdict } from './client-verdict.js';
import { HandlerWatch } from './handler-watch.js';
import { stdinOf, traitsOf } from './private-members.js';
import type { MessageExtra, Transport } from './public-members.js';

export type WatchedRequest = OpenRequest<HandlerWatch>;

/** Feeds an SDK transport's messages to a connection, and adds what happens to each request inside the SDK. */
export class TappedConnection {
  readonly wire: Connection<HandlerWatch>;
  /** The request that the SDK is being handed right now. */
  delivering: WatchedRequest | undefined;
  /** The host has called the client's `close()`. */
  leaving = false;
  readonly #propagates: boolean;
  readonly #verdict: (() => Verdict | undefined) | undefined;
  readonly #onStdinEnd: (() => void) | undefined;
  #aborts: AbortWatch | undefined;

  constructor(
    source: Source,
    readonly transport: Transport,
    propagates: boolean,
    verdict?: () => Verdict | undefined,
  ) {
    this.wire = new Connection(source, traitsOf(transport, source.role));
    this.#propagates = propagates;
    this.#verdict = verdict;
    stdinOf(transport)?.once('end', (this.#onStdinEnd = () => this.wire.endSession()));
  }

  watchOf(id: unknown, signal: object): HandlerWatch | undefined {
    return this.wire.unanswered(id).find((open) => open.handler?.signal === signal)?.handler;
  }

  /** Reads a message from the peer. Gives the request that it opens, if it is one. */
  received(message: Message, extra: MessageExtra | undefined): WatchedRequest | undefined {
    const { sessionId } = this.transport;
    if (message.method === undefined) this.#aborts?.forget(message.id);
    const open = this.wire.received(message, {
      headers: extra && headersOf(extra),
      authInfo: extra?.authInfo,
      sessionId,
    });
    if (!open) return undefined;
    const watch = (open.handler = new HandlerWatch());
    // An `McpServer` answers for its tools whatever they throw. Any other handler may leave a request unanswered.
    if (open.request.targetKind !== 'tool' || !open.request.targetRegistered)
      watch.whenUnanswerable((error) => open.end(unanswerable(error, performance.now())));
    const sameId = this.wire.unanswered(open.id);
    if (sameId.length > 1) for (const each of sameId.slice(-2)) each.handler?.follow();
    return open;
  }

  /** Reads a request or notification of ours. Gives the request that it opens, if it is one. */
  sending(message: Message, signal: AbortSignal | undefined): WatchedRequest | undefined {
    const { sessionId } = this.transport;
    const open = this.wire.sent(message, { headers: undefined, authInfo: undefined, sessionId });
    if (open) this.#verdict?.()?.claim(open);
    if (open && signal)
      (this.#aborts ??= new AbortWatch((cancellation) => this.wire.sent(cancellation))).watch(open.id, signal);
    return open;
  }

  /** Ends a request of ours that the transport could not send. */
  notSent(open: WatchedRequest, error: unknown): void {
    this.#aborts?.forget(open.id);
    open.end(unsent(error, performance.now()));
  }

  /** The message as it goes out: a copy with trace context, where that is wanted. */
  withTraceContext(open: WatchedRequest, message: Message): Message {
    const carrier = this.#propagates ? open.observed.carrier() : undefined;
    if (!carrier) return message;
    const { params, meta } = open.request;
    const _meta: Record<string, unknown> = meta ? Object.assign({ ...meta }, carrier) : carrier;
    // A `tracestate` that was there belongs to the `traceparent` that has just been replaced.
    if (meta?.tracestate !== undefined && !carrier.tracestate) delete _meta.tracestate;
    return { ...message, params: { ...params, _meta } };
  }

  /** The request that a reply of ours answers. Replies go out in the order in which their handlers finish. */
  answered({ id }: Message): WatchedRequest | undefined {
    if (id === undefined) return undefined;
    let open: WatchedRequest | undefined;
    for (const each of this.wire.unanswered(id)) {
      if (!open || each === this.delivering || finishOf(each) < finishOf(open)) open = each;
    }
    open?.stopAwaiting();
    return open;
  }

  close(): void {
    if (this.#onStdinEnd) stdinOf(this.transport)?.off('end', this.#onStdinEnd);
    this.#aborts?.forgetAll();
    this.wire.close(this.leaving);
  }
}

const finishOf = ({ handler }: WatchedRequest) => handler?.finished ?? Infinity;

function headersOf({ request, requestInfo }: MessageExtra): HttpHeaders | undefined {
  if (request) {
    const { headers } = request;
    return { get: (name) => headers.get(name) ?? undefined, all: () => Object.fromEntries(headers) };
  }
  const plain = requestInfo?.headers;
  if (!plain) return undefined;
  const get = (name: string) => plain[name]?.toString();
  return {
    get,
    all: () => Object.fromEntries(Object.keys(plain).map((name) => [name.toLowerCase(), get(name) ?? ''])),
  };
}
