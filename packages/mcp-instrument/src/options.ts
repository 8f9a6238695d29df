import type { LoggerProvider } from '@opentelemetry/api-logs';
import type { FingerprintOptions } from '@x/fingerprint';
import type { Registry, Store } from '@x/registry';
import type { Budget, JsonObject, ModelPricing, ThrashOptions, Usage } from '@x/trackers';
import type { AuthInfo } from './tap/record.js';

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

/** How the tokens that tools report are read, priced and budgeted. */
export interface CostOptions {
  /** Prices by model name, in any letter case. They win over the bundled list. */
  pricing?: Readonly<Record<string, ModelPricing>>;
  /** Finds usage that a tool reports in its own way. Where it gives nothing, the usual places are read. */
  extractor?: (result: JsonObject, call: { readonly toolName: string }) => Usage | null | undefined;
  /** The tools whose `structuredContent` and JSON text may be read for usage. */
  usageInContent?: readonly string[];
  budget?: Budget;
}

/** How tool listings are compared. */
export interface DriftOptions {
  /** For each view. Default 1,000. */
  maxTrackedTools?: number;
  /** Keeps apart callers who are meant to see different tools, such as tenants. */
  scope?: Namer;
}

/** A tracker's settings, or only whether it is on. */
type Switchable<Settings> = boolean | (Settings & { enabled?: boolean });

/** The options of `instrumentMcpServer` and `instrumentMcpClient`. */
export interface InstrumentOptions {
  /** With `false`, the server or client is left unwatched. */
  enabled?: boolean;
  enableMetrics?: boolean;
  /** Calls with the same key share tracker state. Defaults to `OTEL_MCP_INSTANCE_KEY`. */
  instanceKey?: string | undefined;
  /** Where keyed state is kept. Defaults to the one registry of the process. */
  registry?: Registry;
  /** Shares loops, budgets and schema baselines between processes. Needs a key. */
  store?: Store | undefined;
  /** Says who is calling. It wins over every built-in source. */
  callerId?: Namer;
  /** Treats all requests that name no caller as coming from one. */
  assumeSingleSession?: boolean;
  /** Retry loops are found by fingerprint, so `false` turns thrash detection off too. */
  fingerprinting?: Switchable<FingerprintOptions>;
  thrashDetection?: Switchable<Partial<ThrashOptions>>;
  costTracking?: Switchable<CostOptions>;
  schemaDrift?: Switchable<DriftOptions>;
  /** `normalized` adds the masked message, which is not redacted; `full` adds the raw message and stack. */
  errorRecording?: 'type' | 'normalized' | 'full';
  /** Content to put on spans, each value cut at 8 KB. */
  capture?: { arguments?: boolean; results?: boolean; resourceUris?: boolean };
  /** Which trace context wins where the HTTP header and `_meta` both hold one. Default `http`. */
  traceParent?: 'http' | 'meta';
  /** Where log events go. Defaults to the global provider. */
  loggerProvider?: LoggerProvider;
}
