import type { ContextManager, MeterProvider, TracerProvider } from '@opentelemetry/api';
import type { LoggerProvider } from '@opentelemetry/api-logs';

/** What every 1.x copy of `@opentelemetry/api` registers on `globalThis`. */
export interface Registered {
  readonly trace?: TracerProvider;
  readonly metrics?: MeterProvider;
  readonly context?: ContextManager;
  /** API 1.10 and later. `@opentelemetry/api-logs` has a global of its own. */
  readonly logs?: LoggerProvider;
}

const API = Symbol.for('opentelemetry.js.api.1');
const LOGS_API = Symbol.for('io.opentelemetry.js.api.logs');
const globals = globalThis as { [API]?: Registered; [LOGS_API]?: unknown };

/**
 * The providers that are registered. We read the global ourselves, because the API cannot say whether one is, and its
 * getters hide those that were registered through an older copy.
 */
export const registered = (): Registered | undefined => globals[API];

/** Changes whenever a logger provider is registered through `@opentelemetry/api-logs`. */
export const registeredLogsApi = (): unknown => globals[LOGS_API];
