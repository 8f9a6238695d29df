import type { IncomingMessage } from 'node:http';
import {
  cutOff,
  asOf,
  Awaiting,
  now,
  type Connection,
  type Message,
  type OpenRequest,
} from '@x/mcp-instrument/internal';
import { EventReader, type EventListener } from '../messages/events.js';
import { MessageBuffer } from '../messages/message-buffer.js';
import { bodyReader, type BodyReader } from './body.js';
import { envelopeOf } from './envelope.js';
import type { HttpSession, Sessions } from './sessions.js';
import {
  cancelled,
  challenged,
  notMcp,
  refused,
  repeated,
  startsOAuth,
  undecided,
  unreachable,
  type EndUnanswered,
} from './unanswered.js';

const SESSION_HEADER = 'mcp-session-id';
const MAX_HELD_STEPS = 256;
const MAX_ENDPOINT_LENGTH = 2048;

/** Feeds one HTTP request and its response to a connection. */
export class ExchangeTap {
  readonly #sessions: Sessions;
  readonly #request: IncomingMessage;
  readonly #connection: Connection;
  #session: HttpSession | undefined;
  /** The client's requests in this exchange. Another exchange may be using the same ids. */
  readonly #own = new Awaiting<OpenRequest>();
  readonly #body = new MessageBuffer();
  #reader: BodyReader | undefined;
  /** A target may answer before the request has been read. What it does until then waits here. */
  #held: (() => void)[] | undefined;
  #reply:
    { readonly status: number; readonly reader: BodyReader | undefined; readonly body?: MessageBuffer } | undefined;
  #errorWithoutId: unknown;
  #isPage = false;
  #asksToSignIn = false;
  #resumable = false;
  #ended = false;

  constructor(sessions: Sessions, request: IncomingMessage) {
    const { headers, method, url = '' } = request;
    this.#sessions = sessions;
    this.#request = request;
    this.#session = sessions.use(headers[SESSION_HEADER]?.toString(), url);
    this.#connection = this.#session?.connection ?? sessions.newConnection();
    if (this.#session && method === 'DELETE') this.#session.leaving = true;
    if (method !== 'POST') return;
    this.#held = [];
    this.#reader = bodyReader(headers['content-encoding'], (chunk) => this.#body.add(chunk));
  }

  fromClient(chunk: Buffer): void {
    this.#reader?.add(chunk);
  }

  /** The request's body has ended, or has been cut short. */
  requestEnded(): void {
    const reader = this.#reader;
    this.#reader = undefined;
    reader?.end(() => this.#readRequest());
  }

  responded(response: IncomingMessage): void {
    this.#step(() => this.#readHead(response));
  }

  fromTarget(chunk: Buffer): void {
    this.#step(() => this.#reply?.reader?.add(chunk));
  }

  responseEnded(): void {
    this.#end((readable) => {
      const status = this.#reply?.status ?? 0;
      if (this.#asksToSignIn) return challenged(this.#errorWithoutId);
      if (status >= 400 || this.#errorWithoutId) return refused(status, this.#errorWithoutId);
      if (status === 307 || status === 308) return repeated;
      if (status >= 300 || !readable) return undecided;
      if (this.#isPage) return notMcp;
      // Within a session, the reply may yet come on another stream.
      return this.#session && (status === 202 || this.#resumable) ? undefined : cutOff;
    });
  }

  /** Without an error, the response had begun. */
  targetFailed(error?: NodeJS.ErrnoException): void {
    if (error?.code === 'ECONNREFUSED') this.#sessions.noteOutage();
    this.#end(() => (error ? unreachable(error) : cutOff));
  }

  clientLeft(): void {
    this.#end(() => (this.#session && this.#resumable ? undefined : cancelled));
  }

  #step(work: () => void): void {
    if (this.#held?.length === MAX_HELD_STEPS) this.#release();
    const at = now();
    // A reply cannot be earlier than its request.
    if (this.#held) this.#held.push(() => asOf(Math.max(at, now()), work));
    else work();
  }

  #release(): void {
    const held = this.#held ?? [];
    this.#held = undefined;
    for (const work of held) work();
  }

  #readRequest(): void {
    const { headers } = this.#request;
    const sessionId = this.#session?.id ?? headers[SESSION_HEADER]?.toString();
    for (const message of this.#body.take() ?? []) {
      const open = this.#connection.received(message, envelopeOf(message, headers, sessionId));
      if (open) this.#own.add(open);
    }
    this.#release();
  }

  #readHead({ statusCode: status = 0, headers }: IncomingMessage): void {
    this.#followSession(status, (headers[SESSION_HEADER] ?? this.#request.headers[SESSION_HEADER])?.toString());
    const encoding = headers['content-encoding'];
    const type = headers['content-type'] ?? '';
    this.#isPage = status === 200 && /^text\/html/i.test(type);
    this.#asksToSignIn = status === 401 && startsOAuth(this.#request.headers, headers);
    if (/^text\/event-stream/i.test(type)) {
      const events = new EventReader(this.#listener());
      this.#reply = { status, reader: bodyReader(encoding, (chunk) => events.add(chunk)) };
    } else if (this.#own.all().length > 0) {
      const body = new MessageBuffer();
      this.#reply = { status, body, reader: bodyReader(encoding, (chunk) => body.add(chunk)) };
    } else {
      this.#reply = { status, reader: undefined };
    }
  }

  #followSession(status: number, id: string | undefined): void {
    const { method, url: path = '' } = this.#request;
    const session = this.#session;
    if (!session && id && status < 300 && method !== 'DELETE') {
      this.#session = this.#sessions.add({ id, path, namedByPath: false, connection: this.#connection });
    } else if (session && method === 'DELETE') {
      session.leaving = status < 300;
    }
  }

  #listener(): EventListener {
    return {
      message: (message) => this.#readFromTarget(message),
      resumable: () => (this.#resumable = true),
      endpoint: (url) => {
        if (this.#session || url.length > MAX_ENDPOINT_LENGTH) return;
        const { pathname, search, searchParams } = new URL(url, `http://proxy${this.#request.url ?? ''}`);
        const id = searchParams.get('sessionId') ?? searchParams.get('session_id') ?? crypto.randomUUID();
        this.#session = this.#sessions.add({
          id,
          path: pathname + search,
          namedByPath: true,
          connection: this.#connection,
        });
      },
    };
  }

  #readFromTarget(message: Message): void {
    const isReply = message.method === undefined;
    // A result under an error status never reaches the client's caller.
    if (isReply && !message.error && (this.#reply?.status ?? 0) >= 300) return;
    const open = isReply ? this.#own.withId(message.id)[0] : undefined;
    if (open) {
      this.#own.remove(open);
      open.end(this.#connection.readReply(open, message, now()));
      if (open.request.method === 'initialize') this.#sessions.noteServer(this.#connection);
      if (open.request.method === 'tools/list') this.#sessions.noteListing();
    } else if (isReply && this.#request.method === 'POST' && (message.id == null || !this.#session)) {
      this.#errorWithoutId = message.error;
    } else {
      this.#connection.sent(message, { sessionId: this.#session?.id });
    }
  }

  /** Reads what is left of the response, and then ends the requests that it has not answered. */
  #end(judge: (readable: boolean) => EndUnanswered | undefined): void {
    if (this.#ended) return;
    this.#ended = true;
    const conclude = (readable: boolean) => {
      for (const message of this.#reply?.body?.take() ?? []) this.#readFromTarget(message);
      const verdict = this.#session?.leaving ? cancelled : judge(readable);
      if (verdict) this.#own.all().forEach(verdict);
      this.#leaveSession(verdict);
    };
    this.#step(() => (this.#reply?.reader ? this.#reply.reader.end(conclude) : conclude(true)));
  }

  #leaveSession(verdict: EndUnanswered | undefined): void {
    const session = this.#session;
    const { method, url, headers } = this.#request;
    if (!session) {
      // An id that the target refused names no session, and so has no length to report.
      if (!headers[SESSION_HEADER]) this.#connection.close();
      return;
    }
    const streamEnded = method === 'GET' && session.namedByPath;
    if (streamEnded && verdict !== cancelled) session.connection.unanswered().forEach(cutOff);
    const forgotten = method === 'POST' && this.#reply?.status === 404 && url === session.path;
    const deleted = method === 'DELETE' && session.leaving;
    if (streamEnded || forgotten || deleted) this.#sessions.end(session);
  }
}
