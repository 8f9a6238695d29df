import type { LoggerProvider } from '@opentelemetry/api-logs';
import type { FingerprintOptions } from '@x/fingerprint';
import type { Registry, Store } from '@x/registry';
import type { Namer, Switchable, TrackerOptions } from '@x/trackers';
import type { JsonObject } from './json.js';
import type { ReportedFinding } from './sinks/on-finding.js';

/** The options of `instrumentMcpServer` and `instrumentMcpClient`. */
export interface InstrumentOptions extends TrackerOptions {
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
  /** With `false`, a result without `isError` is never taken for a failure because of its text. */
  unflaggedFailures?: boolean;
  /** Decides on a tool's result: `true` counts as `isError`, `false` as a success, and nothing leaves it to us. */
  isFailure?: (result: JsonObject, call: { readonly toolName: string }) => boolean | null | undefined;
  /** Called with each finding, after the reply has gone. */
  onFinding?: (finding: ReportedFinding) => unknown;
  /** `normalized` adds the masked message, and `full` adds the raw message and stack. */
  errorRecording?: 'type' | 'normalized' | 'full';
  /** Content to put on spans, each value cut at 8 KB. */
  capture?: { arguments?: boolean; results?: boolean; resourceUris?: boolean; caller?: boolean };
  /** Edits error text and captured content, after credentials are blanked. If it throws, the text is dropped. */
  redact?: (text: string) => string;
  /** Keeps a journal for `mcp-instrument report` and `view`, in the user's state folder or in this one. */
  journal?: boolean | string;
  /** Which trace context wins where the HTTP header and `_meta` both hold one. Default `http`. */
  traceParent?: 'http' | 'meta';
  /** Where log events go. Defaults to the global provider. */
  loggerProvider?: LoggerProvider;
}
