// What this repository's apps build on. It is no part of the documented API, and may change in any release.
export { resolveConfig } from './config.js';
export { guard } from './diagnostics.js';
export { flush } from './flush.js';
export { isObject, type JsonObject } from './json.js';
export { Monitor } from './monitor.js';
export { readVariable } from './platform/environment.js';
export { loadOptionsFile } from './platform/options-file.js';
export { columns, escaped } from './report/terminal.js';
export { Awaiting } from './tap/wire/awaiting.js';
export { Connection, CONNECTION_CLOSED } from './tap/wire/connection.js';
export type { Envelope, Message } from './tap/wire/exchange.js';
export { isStream } from './tap/wire/methods.js';
export type { OpenRequest } from './tap/wire/open-request.js';
export { unsent } from './tap/wire/no-reply.js';
export type { Telemetry } from './telemetry/handle.js';
export { startEmbeddedTelemetry } from './telemetry/start.js';
