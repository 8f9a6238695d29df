// A request and its ending as the wire shows them. These hold content, and go no further than analyse.
import type { AuthInfo } from '@x/trackers';
import type { JsonObject } from '../../json.js';
import type { ConnectionFacts, FailureKind, Outcome, Side, TargetKind, TaskStatus } from '../../record.js';
import type { Catalog } from './catalog.js';
import type { HttpHeaders, Session } from './session.js';

/** Any JSON-RPC message, before it has been checked. */
export interface Message {
  readonly id?: unknown;
  readonly method?: unknown;
  readonly params?: unknown;
  readonly result?: unknown;
  readonly error?: unknown;
}

/** What came with a message. */
export interface Envelope {
  readonly headers?: HttpHeaders | undefined;
  readonly authInfo?: AuthInfo | undefined;
  readonly sessionId?: string | undefined;
}

/** What holds for every message of one transport. */
export interface TransportTraits {
  readonly kind: ConnectionFacts['transport'];
  /** Only one peer can be at the other end. */
  readonly singlePeer: boolean;
  /** Where a client sends its HTTP requests. */
  readonly url?: URL | undefined;
}

/** One request, the same for every source, transport and direction. */
export interface WireRequest {
  readonly side: Side;
  readonly transport: TransportTraits;
  readonly session: Session;
  readonly id: string | number;
  readonly method: string;
  /** The method is a standard one or has a handler here. */
  readonly methodKnown: boolean;
  /** It stays open by design, so it has no latency and is not swept for its age. */
  readonly stream: boolean;
  readonly params: JsonObject;
  readonly meta: JsonObject | undefined;
  readonly targetKind: TargetKind | undefined;
  /** The tool or prompt that it names. */
  readonly target: string | undefined;
  /** Whether the server has that tool or prompt, if anyone can tell yet. */
  readonly targetKnown: boolean | undefined;
  /** It was listed once, but the latest listing lacks it. */
  readonly targetDropped: boolean;
  /** It is registered with an `McpServer` in this process. */
  readonly targetRegistered: boolean;
  readonly headers: HttpHeaders | undefined;
  readonly authInfo: AuthInfo | undefined;
  readonly sessionId: string | undefined;
  readonly protocolVersion: string | undefined;
  /** On a `tools/list` that we received: what the client says it can do. Servers may choose their tools by that. */
  readonly clientCapabilities: unknown;
  /** The name that the server gives itself. */
  readonly serverName: string | undefined;
  /** When it began, in whole milliseconds since 1970. */
  readonly startedAt: number;
  /** The same moment on the `performance.now()` clock, as is `Ending.endTick`. */
  readonly startTick: number;
}

/** The best evidence of a failure: the thrown value, else the result or the JSON-RPC error. */
export interface Evidence {
  readonly kind: FailureKind;
  readonly value: unknown;
}

/** What a reply says of a task. */
export interface TaskNews {
  readonly id: string;
  /** Absent while the task runs, or until its result shows whether it is an error. */
  readonly status?: TaskStatus | undefined;
  readonly result?: JsonObject | undefined;
  readonly evidence?: Evidence | undefined;
}

/** How a request ended. */
export interface Ending {
  readonly outcome: Outcome;
  readonly endTick: number;
  /** Absent unless the reply holds a readable result. */
  readonly result?: JsonObject | undefined;
  readonly evidence?: Evidence | undefined;
  /** The tool's own callback was reached, so the SDK had accepted the arguments. */
  readonly entered?: boolean | undefined;
  /** The JSON-RPC error, and its code. */
  readonly error?: JsonObject | undefined;
  readonly code?: number | undefined;
  /** The size of a reply whose result was too large to read. */
  readonly unreadBytes?: number | undefined;
  /** Set where the request is an error of this side. */
  readonly errorType?: string | undefined;
  /** On a tool call that starts a task, and on each poll of one. */
  readonly task?: TaskNews | undefined;
}

/** What only the process that ran a request's handler can know. */
export interface HandlerFacts {
  /** The tool's own callback was reached. */
  readonly entered: boolean;
  /** What that callback returned. */
  readonly returned: unknown;
  /** The SDK's error for a result that failed its output schema. */
  readonly outputError: unknown;
  /** The innermost error. It is `early` if it was thrown in place of returning a promise. */
  readonly thrown: { readonly error: unknown; readonly by: 'handler' | 'tool'; readonly early: boolean } | undefined;
  /** Calls back with the handler's result, if it returns one. */
  whenReturned(callback: (result: unknown) => void): void;
}

/** A request under observation. None of its members throws, except for what `work` throws. */
export interface Observed {
  /** Runs the source's work with the request's span active. */
  run<T>(work: () => T): T;
  /** The `_meta` keys that carry its trace context to the peer. */
  carrier(): Record<string, string> | undefined;
  /** Called exactly once. Without an ending, the request turned out to be none, and leaves no record. */
  end(ending: Ending | undefined): void;
  /** For a call that was given up on: gives a function that takes its result, should one still come. */
  lateResults(): (result: unknown) => void;
}

/** What a connection reports to. */
export interface Observer {
  /** What a server has listed. It outlives the connection, which on stateless HTTP carries one request. */
  catalogOf(side: Side, serverName: string | undefined): Catalog;
  begin(request: WireRequest): Observed;
  /** Gives the function to call when that session ends. */
  sessionStarted(transport: TransportTraits): (protocolVersion: string | undefined, durationMs: number) => void;
}
