import { isObject } from '@x/trackers';
import { guard } from '../diagnostics.js';
import { processState } from '../process-state.js';
import { Awaiting } from './awaiting.js';
import { Insight } from './insight.js';
import { isStream } from './methods.js';
import { OpenRequest } from './open-request.js';
import { channelOf, stdinOf } from './private-members.js';
import { readReply, unanswerable, unsent } from './read-reply.js';
import { isRequest, readRequest, type RequestMessage, type Surroundings } from './read-request.js';
import type { Channel, Ending, Observer, Request } from './record.js';
import type { Endpoint, Message, MessageExtra, Role, Transport } from './sdk.js';

const CONNECTION_CLOSED = { code: -32000, message: 'Connection closed' };

/** What a connection needs of the server or client that it belongs to. */
export interface Owner {
  readonly endpoint: Endpoint;
  readonly role: Role;
  readonly offers: Surroundings['offers'];
  readonly observer: Observer | undefined;
  /** Whether requests that we send get trace context. */
  readonly propagates: boolean;
}

/** Pairs the requests on one transport with their replies. It reads messages, and never sends or holds one. */
export class Connection implements Surroundings {
  readonly endpoint: Endpoint;
  readonly channel: Channel;
  agreedVersion: string | undefined;
  /** The request that the SDK is being handed right now. */
  delivering: OpenRequest | undefined;
  closed = false;
  /** A client is closing by its own wish. */
  leaving = false;
  readonly #owner: Owner;
  readonly #received = new Awaiting<OpenRequest>();
  readonly #sent = new Awaiting<OpenRequest>();
  #endSession: (() => void) | undefined;
  #lastVersion: string | undefined;

  constructor(
    owner: Owner,
    readonly transport: Transport,
  ) {
    this.#owner = owner;
    this.endpoint = owner.endpoint;
    this.channel = channelOf(transport, owner.role);
  }

  offers(kind: 'tool' | 'prompt', name: string): boolean | undefined {
    return this.#owner.offers(kind, name);
  }

  insightOf(id: unknown, signal: object): Insight | undefined {
    const candidates = id === undefined ? this.#received.all() : this.#received.withId(id);
    return candidates.find((open) => open.insight?.signal === signal)?.insight;
  }

  /** Reads a message from the peer. Gives the request that it opens, if it is one. */
  received(message: Message, extra: MessageExtra | undefined): OpenRequest | undefined {
    if (isRequest(message)) {
      const insight = new Insight();
      const open = this.#open('server', message, extra, insight, this.#received);
      // An `McpServer` answers for its tools whatever they throw. Any other handler may leave a request unanswered.
      if (open && !(open.request.targetKind === 'tool' && open.request.targetKnown)) {
        insight.onUnanswerable = () => open.end(unanswerable(insight.thrown?.error, performance.now()));
        insight.watch();
      }
      const sameId = this.#received.withId(message.id);
      if (sameId.length > 1) for (const each of sameId.slice(-2)) each.insight?.watch();
      return open;
    }
    if (message.method !== undefined) cancel(message, this.#received);
    else {
      const open = this.#sent.withId(message.id)[0];
      open?.end(this.readReply(open, message, performance.now()));
    }
    return undefined;
  }

  /** Reads a request or notification of ours. Gives the request that it opens, if it is one. */
  sending(message: Message): OpenRequest | undefined {
    if (isRequest(message)) return this.#open('client', message, undefined, undefined, this.#sent);
    cancel(message, this.#sent);
    return undefined;
  }

  /** The message as it goes out: a copy with trace context, where that is wanted. */
  withTraceContext(open: OpenRequest, message: Message): Message {
    const carrier = this.#owner.propagates ? open.observed.carrier() : undefined;
    if (!carrier) return message;
    const { params, meta } = open.request;
    const _meta: Record<string, unknown> = meta ? Object.assign({ ...meta }, carrier) : carrier;
    // That of another trace must not travel with ours.
    if (meta?.tracestate !== undefined && !carrier.tracestate) delete _meta.tracestate;
    return { ...message, params: { ...params, _meta } };
  }

  /** The request that a reply of ours answers. Replies go out in the order in which their handlers finish. */
  answered(reply: Message): OpenRequest | undefined {
    let open: OpenRequest | undefined;
    for (const each of this.#received.withId(reply.id)) {
      if (!open || each === this.delivering || finishOf(each) < finishOf(open)) open = each;
    }
    open?.stopAwaiting();
    return open;
  }

  readReply({ request, insight }: OpenRequest, reply: Message, endedAt: number): Ending {
    const ending = guard('Reading a reply', () => readReply(request, reply, insight, endedAt));
    const version = request.method === 'initialize' ? ending?.result?.protocolVersion : undefined;
    if (typeof version === 'string' && /^\d{4}-\d\d-\d\d$/.test(version)) this.agreedVersion = version;
    return ending ?? { outcome: 'success', endedAt };
  }

  close(): void {
    this.closed = true;
    for (const open of this.#received.all()) open.cancel();
    // A tool that takes its server down has failed, and its caller is told so.
    const cutOff = this.#owner.role === 'client' && !this.leaving;
    for (const open of this.#sent.all()) {
      if (cutOff && !isStream(open.request.method)) open.end(unsent(CONNECTION_CLOSED, performance.now()));
      else open.cancel();
    }
    this.#endSession?.();
  }

  #open(
    side: Request['side'],
    message: RequestMessage,
    extra: MessageExtra | undefined,
    insight: Insight | undefined,
    awaiting: Awaiting<OpenRequest>,
  ): OpenRequest | undefined {
    const { observer } = this.#owner;
    if (!observer) return undefined;
    const request = readRequest(this, side, message, extra);
    this.#lastVersion = request.protocolVersion;
    // One POST to a stateless server is no session, and neither is a look at what a server offers.
    if (!this.#endSession && request.method !== 'server/discover') {
      if (request.channel.singlePeer || request.sessionId) this.#startSession(observer, request.startedAt);
    }
    return new OpenRequest(request, observer.begin(request), insight, awaiting);
  }

  #startSession(observer: Observer, startedAt: number): void {
    const stdin = stdinOf(this.transport);
    let ended = false;
    const end = () => {
      if (ended) return;
      ended = true;
      stdin?.off('end', end);
      processState.beforeExit.delete(end);
      observer.sessionEnded(this.channel, this.agreedVersion ?? this.#lastVersion, performance.now() - startedAt);
    };
    this.#endSession = end;
    stdin?.on('end', end);
    // Only stdio sessions are kept for the exit: other transports may be dropped without a close.
    if (this.channel.transport === 'stdio') processState.beforeExit.add(end);
  }
}

const finishOf = ({ insight }: OpenRequest) => insight?.finished ?? Infinity;

/** A cancelled request gets no reply. Of two with one id, the SDKs abort the later. */
function cancel({ method, params }: Message, awaiting: Awaiting<OpenRequest>): void {
  if (method === 'notifications/cancelled' && isObject(params)) awaiting.withId(params.requestId).at(-1)?.cancel();
}
