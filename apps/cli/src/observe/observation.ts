import { Console } from 'node:console';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  flush,
  journalVariable,
  loadOptionsFile,
  Monitor,
  readVariable,
  resolveConfig,
  startEmbeddedTelemetry,
} from '@x/mcp-instrument/internal';
import { Stop } from '../command.js';
import { Backlog } from './backlog.js';
import type { ObservingFlags } from './flags.js';

/** About as long as a record waits for a store. */
const STORE_WAIT_MS = 250;

/** What `run` and `proxy` report to. What is left is exported as the process exits. */
export interface Observation {
  /** There is one for the whole process, so state outlives every connection. Absent with `enabled: false`. */
  readonly monitor: Monitor | undefined;
  /** Does some reading soon, in order, as of now or of `at`. `bytes` is how much it keeps in memory until then. */
  later(work: () => void, bytes?: number, at?: number): void;
  /** Starts to send what is queued. */
  flush(): void;
  /** Does the reading that is left, and gives a shared store and `onFinding` a moment to finish. */
  settle(): Promise<void>;
}

/** The default service name, and how long the last export may take from now. */
type ExportSettings = Parameters<typeof startEmbeddedTelemetry>[0];

async function readConfig(flags: ObservingFlags) {
  // Under `run`, stdout is the client's, and a config file's callbacks may log.
  globalThis.console = new Console(process.stderr);
  const file = flags.config ?? readVariable('OTEL_MCP_CONFIG');
  const given = file ? await loadOptionsFile(file, resolveConfig) : resolveConfig({});
  const journal = !flags['no-journal'] && (flags.journal ?? given.options.journal ?? journalVariable() ?? true);
  return { ...given, journal };
}

const monitorOf = (config: Awaited<ReturnType<typeof readConfig>>, defaultName: string) =>
  new Monitor(config, 'server', readVariable('OTEL_MCP_SERVICE_NAME') || defaultName);

async function start(flags: ObservingFlags, settings: ExportSettings): Promise<Observation> {
  const config = await readConfig(flags);
  await startEmbeddedTelemetry(settings);
  const backlog = new Backlog();
  process.prependListener('exit', () => backlog.catchUp());
  return {
    monitor: config.options.enabled === false ? undefined : monitorOf(config, settings.serviceName),
    later: (work, bytes, at) => backlog.add(work, bytes, at),
    flush() {
      backlog.catchUp();
      void flush();
    },
    async settle() {
      backlog.catchUp();
      if (config.options.store ?? config.options.onFinding) await Promise.race([flush(), sleep(STORE_WAIT_MS)]);
    },
  };
}

/** Reads the options and starts export. A wrong config file or a missing session id stops the command. */
export function startObservation(flags: ObservingFlags, settings: ExportSettings): Promise<Observation> {
  return start(flags, settings).catch((error: unknown) => {
    throw new Stop((error as Error).message);
  });
}

/** Notes in the journal that a server could not be started. Nothing is exported, since no service ever ran. */
export async function journalFailedStart(flags: ObservingFlags, name: string, exitCode: number): Promise<void> {
  const config = await readConfig(flags);
  if (config.options.enabled !== false) monitorOf(config, name).crashed(exitCode);
}
