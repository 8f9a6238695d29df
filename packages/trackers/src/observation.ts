// What the trackers are shown of a request that has ended.
import type { Caller } from './caller.js';
import type { Cost } from './cost/cost.js';
import type { JsonObject } from './json.js';

/** What the host's auth middleware verified. */
export interface AuthInfo {
  readonly token?: string;
  readonly clientId?: string;
  readonly scopes?: readonly string[];
  readonly extra?: JsonObject;
}

/** What `callerId` and `scope` are told of a request. */
export interface CallerRequest {
  /** With names in lower case. Empty unless the request came over HTTP. */
  readonly headers: Readonly<Record<string, string | undefined>>;
  /** The request's `_meta`. */
  readonly meta: JsonObject;
  readonly authInfo: AuthInfo | undefined;
  readonly sessionId: string | undefined;
}

/** Names a caller or a scope. Nothing, or blank text, names none. */
export type Namer = (request: CallerRequest) => string | number | null | undefined;

/** A tool by its own name, and by the label that telemetry may use for it. */
export interface NamedTool {
  readonly name: string;
  readonly label: string;
}

/** What identifies a failure. None of it is message text. */
export interface FailureIdentity {
  readonly fingerprint: string;
  readonly causeFingerprint: string;
  readonly signature: string;
  readonly category: string;
  readonly origin: string;
  readonly errorClass: string;
}

/** What every finding says. Its other members are plain data. */
export interface FindingBase {
  /** Names its row in `@x/otel-attributes`. */
  readonly kind: string;
  /** Safe as a label. */
  readonly tool: string;
  /** It was reported before and still holds, so it only marks the request's span. */
  readonly ongoing?: boolean;
}

/** Takes a finding that comes long after its request, as when a store is back from an outage. It may be kept. */
export interface Outlet {
  report(finding: FindingBase): void;
}

/** What one tool call spent, which may be nothing. */
export interface SpendObservation {
  /** Sets this server's or client's keys apart from others in a shared store. */
  readonly namespace: unknown;
  readonly tool: NamedTool;
  /** Absent where the request names nobody. */
  readonly caller: Caller | undefined;
  readonly cost: Cost | undefined;
  readonly outlet: Outlet;
}

/** The end of a tool call, or of the task that it started. */
export interface CallObservation extends SpendObservation {
  /** `unreadable` is a reply with neither an error nor a result object. */
  readonly outcome: 'success' | 'error' | 'cancelled' | 'pending' | 'unreadable';
  /**
   * A call that starts a task is observed at its `reply`, as `pending`, and again at the `task end`. If that comes
   * without the result, the `task result` may follow, with the cost and the cause of a failure.
   */
  readonly stage: 'reply' | 'task end' | 'task result';
  /** The stage that failed, as in `mcp.failure.channel`. */
  readonly channel: string | undefined;
  /** Also on a `success` that reads as a failure. Absent if fingerprinting is off. */
  readonly failure: FailureIdentity | undefined;
  /** Nothing is known of the failure's cause, so its fingerprint may be that of any other. */
  readonly opaque: boolean;
  readonly result: JsonObject | undefined;
  /** The characters of text in the result. */
  readonly textSize: number;
  /** The caller's `digest` of the arguments. Empty without a caller. */
  readonly argumentsDigest: string;
  /** Both are milliseconds since 1970, with fractions. */
  readonly startedAt: number;
  readonly endedAt: number;
  /** What was added to `performance.now()` to get those two. */
  readonly epochOffset: number;
  /** Both are empty without a span. */
  readonly traceId: string;
  readonly spanId: string;
}

/** Who asked for a listing, as far as servers choose their tools by it. */
export interface Viewer {
  readonly era: 'legacy' | 'modern';
  /** The signed-in user and their OAuth client. */
  readonly subject: readonly (string | undefined)[] | undefined;
  readonly scopes: readonly string[] | undefined;
  /** What the client says that it can do. */
  readonly capabilities: unknown;
  readonly sessionId: string | undefined;
}

/** One `tools/list` reply, which may be a page of a longer listing. */
export interface ListingObservation {
  readonly namespace: unknown;
  readonly tools: readonly unknown[];
  /** As in the request and in the reply. */
  readonly cursor: unknown;
  readonly nextCursor: unknown;
  readonly viewer: Viewer;
  /** The same object for all requests on one connection. */
  readonly session: { readonly hasCalledTool: boolean };
  /** Milliseconds since 1970. */
  readonly endedAt: number;
  /** Calls the host's `option` on this request. Gives its answer, empty for none, or `undefined` if it failed. */
  ask(option: string, namer: Namer): string | undefined;
  /** What telemetry may call a listed tool. */
  labelOf(toolName: string): string;
}
