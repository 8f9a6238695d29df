import { readBranding, type TelemetryOptions } from './settings/branding.js';
import type { Telemetry } from './handle.js';
import { start } from './start.js';

export type { TelemetryOptions } from './settings/branding.js';
export type { Telemetry } from './handle.js';

/**
 * Exports traces, logs and metrics as the `OTEL_MCP_*` variables say, and flushes them at exit.
 * Does nothing unless `OTEL_MCP_ENABLED` is `true`. While export is on, a second call gives the first one's handle.
 * Rejects only for a wrong option, or for a required session id that is missing or invalid.
 */
export async function startTelemetry(options: TelemetryOptions = {}): Promise<Telemetry> {
  return start(readBranding(options));
}
