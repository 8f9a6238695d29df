import type { Registry } from '@x/registry';
import type { AsyncContext } from './platform/async-context.js';
import type { Crash, Sink } from './record.js';

/** What `startTelemetry` tells the rest of the package about its exporters. */
export interface Exporters {
  /** `failing` if any exporter's last attempt failed, `ok` if all that have tried succeeded, `untried` before that. */
  health(): 'ok' | 'failing' | 'untried';
  /** Never rejects, and waits for a collector no longer than the shutdown budget. */
  forceFlush(): Promise<void>;
}

/** The request that a handler is serving. */
export interface RunningCall {
  recordError(error: unknown): void;
  recordUsage(report: unknown): void;
}

interface ProcessState {
  runningCalls?: AsyncContext<RunningCall>;
  registry?: Registry;
  exporters?: Exporters;
  /** `startTelemetry` or `register` has read the export settings. */
  exportConsidered?: true;
  /** Some server or client of this process has been observed at work. */
  sawRequest?: true;
  /** An SDK lacks a private member without which thrown errors can't be seen. */
  sdkUnsupported?: true;
  /** The `env` option of `startTelemetry`. */
  variables?: Readonly<Record<string, unknown>>;
  /** Counts the open requests that will get one reply, and began between two readings of `performance.now()`. */
  countOpenRequests?(from: number, to: number): number;
  /** The sinks that get every record of the process, beside OpenTelemetry. */
  readonly sinks: Set<Sink>;
  /** The journal of each folder. */
  readonly journals: Map<string | true, object>;
  /** Each writes what a sink has waiting. None rejects. */
  readonly flushers: Set<() => Promise<void>>;
  /** The causes already warned about. */
  readonly warned: Set<string>;
  /** Work that `flush()` waits for, such as a record that still waits for a store. None rejects. */
  readonly settling: Set<Promise<void>>;
  /** Each writes the record of a waiting request now, without the store's findings. */
  readonly unwritten: Set<() => void>;
  /** Each does what an `exit` listener would, for a process that is about to die of a signal. */
  readonly beforeKill: Set<() => void>;
  /** Each ends open spans and sessions, so that a last export holds them. */
  readonly beforeExit: Set<(crash?: Crash) => void>;
}

const KEY = Symbol.for('@x/mcp-instrument/process-state/2');

/** One per process, also when both the ESM and the CJS build are loaded. */
export const processState: ProcessState = ((globalThis as { [KEY]?: ProcessState })[KEY] ??= {
  sinks: new Set(),
  journals: new Map(),
  flushers: new Set(),
  warned: new Set(),
  settling: new Set(),
  unwritten: new Set(),
  beforeKill: new Set(),
  beforeExit: new Set(),
});
