// What this repository's apps build on. It is no part of the documented API, and may change in any release.
export { resolveConfig } from './config.js';
export { Monitor } from './monitor.js';
export { columns } from './report/terminal.js';
export { Connection } from './tap/wire/connection.js';
export type { Telemetry } from './telemetry/handle.js';
export { startEmbeddedTelemetry } from './telemetry/start.js';
