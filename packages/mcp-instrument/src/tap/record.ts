import type { FailureOrigin } from '@x/fingerprint';
import type { JsonObject } from '@x/trackers';
import type { TraceParent } from './trace-parent.js';

/** What the host's auth middleware verified. */
export interface AuthInfo {
  readonly token?: string;
  readonly clientId?: string;
  readonly scopes?: readonly string[];
  readonly extra?: JsonObject;
}

/** The headers of the HTTP request that carried a message. */
export interface HttpHeaders {
  /** `name` is in lower case. */
  get(name: string): string | undefined;
  all(): Record<string, string>;
}

/** What holds for every request of one transport. */
export interface Channel {
  readonly transport: 'stdio' | 'http' | 'other';
  /** Only one peer can be at the other end. */
  readonly singlePeer: boolean;
  /** Where a client sends its HTTP requests. */
  readonly url: URL | undefined;
}

/** One request, the same for both SDKs, every transport and both directions. */
export interface Request {
  /** `server` for a request that we received, `client` for one that we sent. */
  readonly side: 'server' | 'client';
  readonly channel: Channel;
  readonly id: string | number;
  readonly method: string;
  /** The method is a standard one or has a handler here. */
  readonly methodKnown: boolean;
  readonly params: JsonObject;
  readonly meta: JsonObject | undefined;
  readonly metaTrace: TraceParent | undefined;
  readonly targetKind: 'tool' | 'prompt' | undefined;
  /** The tool or prompt that it names. */
  readonly target: string | undefined;
  /** Whether the server has it. Where no `McpServer` can tell, the observer fills in what listings have shown. */
  targetKnown: boolean | undefined;
  readonly headers: HttpHeaders | undefined;
  readonly authInfo: AuthInfo | undefined;
  readonly sessionId: string | undefined;
  readonly protocolVersion: string | undefined;
  /** On a `tools/list` that we received: what the client says it can do, by which servers choose their tools. */
  readonly clientCapabilities: unknown;
  /** The name that the server gives itself. */
  readonly serverName: string | undefined;
  /** On the `performance.now()` clock, as is `Ending.endedAt`. */
  readonly startedAt: number;
}

/** A row of the failure table. */
export interface FailureKind {
  readonly channel: 'execution' | 'protocol.input' | 'protocol.output' | 'protocol.not_found' | 'protocol.other';
  readonly origin: FailureOrigin;
  readonly counter?: 'mcp.tool.errors' | 'mcp.tool.silent_failures';
}

/** A failure, with the best evidence there is: the thrown value, the result or the JSON-RPC error. */
export interface Failure {
  readonly kind: FailureKind;
  readonly value: unknown;
}

/** How a request ended. */
export interface Ending {
  readonly outcome: 'success' | 'error' | 'cancelled' | 'pending';
  readonly endedAt: number;
  /** Absent unless the reply holds a readable result. */
  readonly result?: JsonObject;
  readonly failure?: Failure;
  /** The JSON-RPC error code. */
  readonly code?: number;
  /** Set where the span's status is ERROR. */
  readonly errorType?: string;
}

/** A request under observation. None of its members throws, except for what `work` throws. */
export interface Observed {
  /** Runs the SDK's work with the request's span active. */
  run<T>(work: () => T): T;
  /** The `_meta` keys that carry its trace context to the peer. */
  carrier(): Record<string, string> | undefined;
  /** Called exactly once. */
  end(ending: Ending): void;
}

/** What the tap reports to. */
export interface Observer {
  begin(request: Request): Observed;
  sessionEnded(channel: Channel, protocolVersion: string | undefined, durationMs: number): void;
}
