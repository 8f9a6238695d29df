import { digest, recent, type Recent } from '@x/registry';
import { reportFault } from '../../diagnostics.js';
import { isObject, type JsonObject } from '../../json.js';
import { processState } from '../../process-state.js';
import type { Side } from '../../record.js';
import { Awaiting } from './awaiting.js';
import { now } from './clock.js';
import type { Ending, Envelope, HandlerFacts, Message, Observer, TransportTraits, WireRequest } from './exchange.js';
import { cancelled, saysTimeout, timedOut } from './no-reply.js';
import { cutOff, OpenRequest } from './open-request.js';
import { readReply } from './read-reply.js';
import { isRequest, readRequest, type RequestMessage } from './read-request.js';
import { Session, type Insider } from './session.js';

const MAX_GIVEN_UP = 100;
const NO_ENVELOPE: Envelope = {};

/** The end of a connection for which we speak. */
export interface Source {
  readonly role: Side;
  /** Without one, messages pass unseen. */
  readonly observer: Observer | undefined;
  readonly insider?: Insider;
}

/**
 * Pairs the requests on one transport with their replies. It reads messages, and never sends or holds one.
 * A source that sees only messages needs `received`, `sent` and `close`.
 */
export class Connection<Handler extends HandlerFacts = HandlerFacts> {
  readonly session: Session;
  closed = false;
  readonly #source: Source;
  readonly #received = new Awaiting<OpenRequest<Handler>>();
  readonly #sent = new Awaiting<OpenRequest<Handler>>();
  /** Tool calls that were given up on, by side and id. A reply may still come, and say what they cost. */
  #givenUp: Recent<string, (result: unknown) => void> | undefined;
  #endSession: (() => void) | undefined;
  #lastVersion: string | undefined;

  constructor(
    source: Source,
    readonly transport: TransportTraits,
  ) {
    this.#source = source;
    this.session = new Session(source.insider);
  }

  /** Reads a message from the peer. Gives the request that it opens, if it is one. */
  received(message: Message, envelope = NO_ENVELOPE): OpenRequest<Handler> | undefined {
    if (isRequest(message)) return this.#open('server', message, envelope, this.#received);
    this.#settle(message, this.#received, this.#sent);
    return undefined;
  }

  /** Reads a message to the peer. Gives the request that it opens, if it is one. */
  sent(message: Message, envelope = NO_ENVELOPE): OpenRequest<Handler> | undefined {
    if (isRequest(message)) return this.#open('client', message, envelope, this.#sent);
    this.#settle(message, this.#sent, this.#received);
    return undefined;
  }

  /** The peer's requests that wait for our reply, oldest first: those with this id, or without an id all of them. */
  unanswered(id?: unknown): readonly OpenRequest<Handler>[] {
    return id === undefined ? this.#received.all() : this.#received.withId(id);
  }

  /** Says how a reply ends its request, and learns what it tells about the server. */
  readReply({ request, handler }: OpenRequest, reply: Message, endTick: number): Ending {
    try {
      const ending = readReply(request, reply, handler, endTick);
      if (ending.result) this.#learn(request, ending.result);
      return ending;
    } catch {
      reportFault('Reading a reply');
      return { outcome: 'success', endTick };
    }
  }

  /** Ends all that is open. `wanted` says that our own side chose to close. */
  close(wanted = false): void {
    this.closed = true;
    for (const open of this.#received.all()) open.cancel();
    // A server that goes away in the middle of a call has failed that call.
    const serverLeft = this.#source.role === 'client' && !wanted;
    for (const open of this.#sent.all()) {
      if (serverLeft) cutOff(open);
      else open.cancel();
    }
    this.endSession();
  }

  /** Reports the session's length, once. Requests that are still open may yet be answered. */
  endSession(): void {
    this.#endSession?.();
  }

  #learn({ side, method, params, serverName }: WireRequest, result: JsonObject): void {
    const { session } = this;
    session.learn(method, params, result);
    const listed = method === 'tools/list' ? 'tool' : method === 'prompts/list' ? 'prompt' : undefined;
    const listing = listed && this.#source.observer?.catalogOf(side, serverName).learn(listed, params, result);
    if (listed === 'tool' && listing) [session.toolListing, session.toolsChanged] = [listing, false];
  }

  /** Reads a notification, which may cancel a request of its sender, or a reply to a request of the other end. */
  #settle(message: Message, senders: Awaiting<OpenRequest>, others: Awaiting<OpenRequest>): void {
    const { id, method, params } = message;
    if (method === undefined) {
      const open = others.withId(id)[0];
      if (open) open.conclude(this.readReply(open, message, now()));
      else this.#readLateReply(message, others === this.#sent ? 'client' : 'server');
    } else if (method === 'notifications/cancelled' && isObject(params)) {
      // Of two requests with one id, the SDKs abort the later.
      const open = senders.withId(params.requestId).at(-1);
      if (open) this.#giveUp(open, params.reason);
    } else if (method === 'notifications/tools/list_changed') {
      this.session.toolsChanged = true;
      this.session.changedWhileOpen ||= this.session.toolListing > 0;
    }
  }

  #giveUp(open: OpenRequest, reason: unknown): void {
    const { side, id, targetKind } = open.request;
    if (targetKind === 'tool' && !open.handler) {
      (this.#givenUp ??= recent(MAX_GIVEN_UP)).set(digest(side, id), open.observed.lateResults());
    }
    // To a server, a caller's timeout is a cancellation like any other.
    open.conclude(side === 'client' && saysTimeout(reason) ? timedOut() : cancelled());
  }

  #readLateReply({ id, result }: Message, side: Side): void {
    if (!this.#givenUp?.size) return;
    const key = digest(side, id);
    this.#givenUp.get(key)?.(result);
    this.#givenUp.delete(key);
  }

  #open(side: Side, message: RequestMessage, envelope: Envelope, awaiting: Awaiting<OpenRequest<Handler>>) {
    const { observer } = this.#source;
    if (!observer) return undefined;
    const request = readRequest(side, message, envelope, this, observer);
    this.#lastVersion = request.protocolVersion;
    // One POST to a stateless server is no session, and neither is a look at what a server offers.
    if (!this.#endSession && request.method !== 'server/discover') {
      if (request.transport.singlePeer || request.sessionId) this.#startSession(observer, request.startTick);
    }
    return new OpenRequest<Handler>(request, observer.begin(request), awaiting);
  }

  #startSession(observer: Observer, startTick: number): void {
    const report = observer.sessionStarted(this.transport);
    let ended = false;
    const end = () => {
      if (ended) return;
      ended = true;
      processState.beforeExit.delete(end);
      report(this.session.agreedVersion ?? this.#lastVersion, now() - startTick);
    };
    this.#endSession = end;
    // Other transports may be dropped without a close, and would then stay in this set for ever.
    if (this.transport.kind === 'stdio') processState.beforeExit.add(end);
  }
}
