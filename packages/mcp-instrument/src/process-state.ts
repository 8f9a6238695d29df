import type { Registry } from '@x/registry';
import type { Sink } from './record.js';

/** What `startTelemetry` tells the rest of the package about its exporters. */
export interface Exporters {
  /** `failing` if any exporter's last attempt failed, `ok` if all that have tried succeeded, `untried` before that. */
  health(): 'ok' | 'failing' | 'untried';
  /** Never rejects, and settles within the shutdown budget. */
  forceFlush(): Promise<void>;
}

interface ProcessState {
  registry?: Registry;
  exporters?: Exporters;
  /** `startTelemetry` or `register` has read the export settings. */
  exportConsidered?: true;
  /** The sinks that get every record of the process, beside OpenTelemetry. */
  readonly sinks: Set<Sink>;
  /** The causes already warned about. */
  readonly warned: Set<string>;
  /** Requests that are answered but still wait for a store. None rejects. */
  readonly settling: Set<Promise<void>>;
  /** Each ends open spans and sessions, so that a last export holds them. */
  readonly beforeExit: Set<() => void>;
}

const KEY = Symbol.for('@x/mcp-instrument/process-state/2');

/** One per process, also when both the ESM and the CJS build are loaded. */
export const processState: ProcessState = ((globalThis as { [KEY]?: ProcessState })[KEY] ??= {
  sinks: new Set(),
  warned: new Set(),
  settling: new Set(),
  beforeExit: new Set(),
});
