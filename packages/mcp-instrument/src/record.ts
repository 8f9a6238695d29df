// What is known of a request, as plain data. It can be serialised, and holds no content that the host didn't ask for.
import type { FailureIdentity, Finding } from '@x/trackers';

/** `server` for a request that we received, `client` for one that we sent. */
export type Side = 'server' | 'client';

export type TargetKind = 'tool' | 'prompt';

export type Outcome = 'success' | 'error' | 'cancelled' | 'pending';

export type TaskStatus = 'completed' | 'failed' | 'cancelled';

export type CallerSource = 'custom' | 'conversation' | 'session' | 'subject' | 'connection' | 'trace' | 'none';

/** A valid W3C trace context. */
export interface TraceParent {
  readonly traceId: string;
  readonly spanId: string;
  readonly traceFlags: number;
  readonly traceState: string | undefined;
}

/** What a request travelled over. Every member is safe as a label. */
export interface ConnectionFacts {
  readonly transport: 'stdio' | 'http' | 'other';
  readonly protocolVersion: string | undefined;
  /** Where a client sends its HTTP requests. */
  readonly serverAddress: string | undefined;
  readonly serverPort: number | undefined;
}

/** How a client or a server names itself. What is not well-formed is left out. */
export interface Software {
  readonly name: string | undefined;
  readonly version: string | undefined;
}

/** Who made a tool call. */
export interface CallerFacts {
  readonly source: CallerSource;
  /** The same for all calls of one caller. Absent where the source is `none`. */
  readonly digest: string | undefined;
  /** Only by `capture`, with credentials blanked and after `redact`. */
  readonly id: string | undefined;
}

/** The ids by which a client's own logs know a request. */
export interface ClientIds {
  readonly callId: string | undefined;
  /** Two keys of `_meta` gave different call ids, so there is none. */
  readonly conflict: true | undefined;
  readonly sessionId: string | undefined;
  readonly threadId: string | undefined;
  readonly turnId: string | undefined;
  readonly itemId: string | undefined;
}

/** What is known when a request opens. */
export interface RequestFacts {
  readonly side: Side;
  /** `method` and `target` are safe as labels: a name that the server doesn't have is `_OTHER`. */
  readonly method: string;
  readonly targetKind: TargetKind | undefined;
  readonly target: string | undefined;
  /** It stays open by design, so its duration is no latency. */
  readonly stream: boolean;
  readonly id: string;
  readonly sessionId: string | undefined;
  readonly connection: ConnectionFacts;
  /** Only for tool calls. */
  readonly caller: CallerFacts | undefined;
  /** Of the called tool, once a listing has shown it. */
  readonly definitionHash: string | undefined;
  readonly client: Software | undefined;
  readonly clientIds: ClientIds | undefined;
  /** The trace contexts that came in the HTTP header and in `_meta`. */
  readonly headerParent: TraceParent | undefined;
  readonly metaParent: TraceParent | undefined;
  /** Milliseconds since 1970. */
  readonly startedAt: number;
  /** Only by `capture`. */
  readonly arguments: string | undefined;
  readonly resourceUri: string | undefined;
}

/** A row of the table of failures. */
export interface FailureKind {
  /** The stage that failed, or `unflagged` for a result that only reads as a failure. */
  readonly channel:
    'execution' | 'protocol.input' | 'protocol.output' | 'protocol.not_found' | 'protocol.other' | 'unflagged';
  readonly origin: 'thrown' | 'tool_error' | 'transport';
  /** The request never reached a handler's own work, so it does not count against a tool. */
  readonly callersMistake: boolean;
}

/** A failure in the terms of OpenTelemetry's exception event. */
export interface ExceptionFacts {
  readonly type: string;
  /** Both only by `errorRecording`. */
  readonly message?: string | undefined;
  readonly stack?: string | undefined;
}

/** How a request, or the task that it polled, failed. */
export interface Failure {
  readonly kind: FailureKind;
  /** Absent if fingerprinting is off. */
  readonly identity: FailureIdentity | undefined;
  /** Only for the journal. It holds no word that the request brought. */
  readonly maskedMessage: string | undefined;
  /** The reply tells an agent nothing. */
  readonly opaque: boolean;
  /** The arguments at fault, by the names that the tool's schema declares. */
  readonly validationPaths: readonly string[] | undefined;
  /** This gives the cause of a task's failure, which an earlier poll has counted. */
  readonly countedBefore: boolean;
  /** Absent where nothing was thrown on this side, unless `errorRecording` asks for the text. */
  readonly exception: ExceptionFacts | undefined;
}

/** What a tool call used, and its price. */
export interface Spend {
  readonly inputTokens: number;
  readonly outputTokens: number;
  /** The model's name if it is well-formed, and what labels may call it. */
  readonly model: string | undefined;
  readonly modelLabel: string;
  readonly pricing: 'known' | 'user_override' | 'unknown';
  readonly usd: number | undefined;
}

/** The tools in a `tools/list` reply. */
export interface Listing {
  /** The same for callers who are meant to see the same tools. */
  readonly view: string;
  readonly era: 'legacy' | 'modern';
  /** These are all the server's tools: it is no page, and no tool call can have switched some on or off. */
  readonly complete: boolean;
  readonly tools: readonly { readonly hash: string; readonly definition: Readonly<Record<string, unknown>> }[];
}

/** What came to light after a request's record had gone to the sinks. */
export interface Addendum {
  readonly request: RequestFacts;
  readonly server: Software | undefined;
  /** The label of the tool that was called, or whose task was polled. */
  readonly tool: string | undefined;
  /** Who called that tool. */
  readonly caller: CallerFacts | undefined;
  readonly spend: Spend | undefined;
  readonly findings: readonly Finding[];
}

/** All that is known of a request that has ended. */
export interface RequestRecord extends Addendum {
  readonly outcome: Outcome;
  readonly durationMs: number;
  /** The JSON-RPC error code. This and `errorType` are safe as labels. */
  readonly statusCode: string | undefined;
  /** Set where the request is an error of this side. */
  readonly errorType: string | undefined;
  readonly failure: Failure | undefined;
  /** On the first poll that shows how a task ended. */
  readonly taskStatus: TaskStatus | undefined;
  /** Only for the journal. */
  readonly listing: Listing | undefined;
  /** The characters of text and data in a tool's result. */
  readonly resultSize: number | undefined;
  /** Only by `capture`. */
  readonly result: string | undefined;
}

/** A session that has ended. */
export interface SessionRecord {
  readonly side: Side;
  readonly connection: ConnectionFacts;
  readonly durationMs: number;
}

/** A line on a stdio server's stdout that is no JSON-RPC. */
export interface StrayOutput {
  readonly kind: 'strayOutput';
  readonly tool?: undefined;
  /** How many such lines the server has written, this one included. */
  readonly lines: number;
  readonly bytes: number;
  /** There have been so many that this one is only counted. */
  readonly ongoing: boolean;
}

/** A finding that a source makes, and that belongs to no request. */
export type Notice = StrayOutput;

/** An end of a server's process that nobody asked for. */
export interface Crash {
  readonly exitCode: number;
  /** What was thrown and not caught, if that was the cause. */
  readonly uncaught: unknown;
}

/** Where records go. A sink sees no tracker state, and has no way to change a request or a verdict. */
export interface Sink {
  write(record: RequestRecord): void;
  amend(addendum: Addendum): void;
  notice?(notice: Notice): void;
  crashed?(crash: Crash): void;
}
