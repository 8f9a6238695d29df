import type { Attributes } from '@opentelemetry/api';

/** What `startTelemetry` gives back. Neither method rejects, and each settles within the shutdown budget. */
export interface Telemetry {
  /** Whether export was started for at least one signal. */
  readonly enabled: boolean;
  /** Sends what is queued. Export goes on. */
  forceFlush(): Promise<void>;
  /** Ends open spans, sends what is queued and stops export. The same happens at exit without this call. */
  shutdown(): Promise<void>;
}

/** The handle while export is off. */
export const DISABLED: Telemetry = Object.freeze({
  enabled: false,
  forceFlush: () => Promise.resolve(),
  shutdown: () => Promise.resolve(),
});

interface Running {
  telemetry?: Telemetry;
  /** Outlives a shutdown, because a process keeps one identity. */
  resource?: Attributes;
}

const KEY = Symbol.for('@x/mcp-instrument/telemetry/1');

/** One per process, whichever entry point and module format started export. */
export const running: Running = ((globalThis as { [KEY]?: Running })[KEY] ??= {});
