// What this repository's apps build on. It is no part of the documented API, and may change in any release.
export { counted, dollars, duration, EVENT_NAMES, FINDINGS, joined, OTHER } from '@x/otel-attributes';
export { compareDefinitions, invalidDefinitions, type Drift } from '@x/trackers';
export {
  compareLocks,
  digestJson,
  formatLock,
  isNamed,
  LockError,
  quickDigest,
  readLock,
  rewritten,
} from '@x/trackers';
export type { InvalidDefinition, Lock } from '@x/trackers';
export { journalVariable, resolveConfig } from './config.js';
export { guard } from './diagnostics.js';
export { flush } from './flush.js';
export { isObject, type JsonObject } from './json.js';
export { Monitor } from './monitor.js';
export { readVariable } from './platform/environment.js';
export { journalFiles, journalFolder, type JournalFileInfo } from './platform/journal-folder.js';
export { loadOptionsFile } from './platform/options-file.js';
export { typedPath } from './platform/typed-path.js';
export * from './report/entry.js';
export { hasFailed, Summary, type FailureTotals, type ToolTotals } from './report/summary.js';
export { failureRate, toolTable } from './report/tables.js';
export type { Counts, Occurrences, RecentCall } from './report/totals.js';
export { columns, escaped } from './report/terminal.js';
export { Awaiting } from './tap/wire/awaiting.js';
export { asOf, now } from './tap/wire/clock.js';
export { Connection } from './tap/wire/connection.js';
export type { Envelope, Message } from './tap/wire/exchange.js';
export { FIRST_MODERN_VERSION } from './tap/wire/methods.js';
export { HTTP } from './tap/wire/read-request.js';
export { cutOff, type OpenRequest } from './tap/wire/open-request.js';
export { unsent } from './tap/wire/no-reply.js';
export { SKIMMED, type SkimmedContent } from './tap/wire/skimmed.js';
export { Unread } from './tap/wire/unread.js';
export { startEmbeddedTelemetry } from './telemetry/start.js';
export { isDefaultName } from './text.js';
