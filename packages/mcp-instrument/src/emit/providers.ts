import type { ContextManager, MeterProvider, Tracer, TracerProvider } from '@opentelemetry/api';
import { logs, type Logger, type LoggerProvider } from '@opentelemetry/api-logs';
import { SCOPE_NAME } from '@x/otel-attributes';
import { Names } from '../analyse/names.js';
import { guard } from '../diagnostics.js';
import { Instruments } from './instruments.js';

/** What every 1.x copy of `@opentelemetry/api` registers on `globalThis`. */
interface Registered {
  readonly trace?: TracerProvider;
  readonly metrics?: MeterProvider;
  readonly context?: ContextManager;
  /** API 1.10 and later. `@opentelemetry/api-logs` has a global of its own. */
  readonly logs?: LoggerProvider;
}

const API = Symbol.for('opentelemetry.js.api.1');
const LOGS_API = Symbol.for('io.opentelemetry.js.api.logs');
const globals = globalThis as { [API]?: Registered; [LOGS_API]?: unknown };

/** The host's providers at one moment. A signal without a provider is `undefined`, and costs nothing. */
export interface Providers {
  readonly tracer: Tracer | undefined;
  readonly contexts: ContextManager | undefined;
  readonly instruments: Instruments | undefined;
  readonly logger: Logger | undefined;
  /** The caps on labels last as long as the series that they protect. */
  readonly names: Names;
}

let current: Providers | undefined;
let source: Registered & { readonly logsApi?: unknown } = {};

/**
 * Looks at what is registered right now, so that providers may come late. The registration is read directly:
 * the API's own getters silently hide providers that were registered through an older copy than ours.
 */
export function currentProviders(): Providers {
  const api = globals[API];
  const logsApi = globals[LOGS_API];
  const sameMeters = api?.metrics === source.metrics;
  const sameTraces = api?.trace === source.trace && api?.context === source.context;
  if (current && sameMeters && sameTraces && api?.logs === source.logs && logsApi === source.logsApi) return current;

  source = { ...api, logsApi };
  const { trace, metrics, context, logs: logging = logsApi ? logs.getLoggerProvider() : undefined } = source;
  const kept = sameMeters ? current : undefined;
  return (current = {
    tracer: trace && guard('The tracer provider', () => trace.getTracer(SCOPE_NAME)),
    contexts: context,
    instruments:
      kept?.instruments ??
      (metrics && guard('The meter provider', () => new Instruments(metrics.getMeter(SCOPE_NAME)))),
    logger: logging && loggerOf(logging),
    names: kept?.names ?? new Names(),
  });
}

const loggers = new WeakMap<LoggerProvider, Logger | undefined>();

export function loggerOf(provider: LoggerProvider): Logger | undefined {
  if (!loggers.has(provider))
    loggers.set(
      provider,
      guard('The logger provider', () => provider.getLogger(SCOPE_NAME)),
    );
  return loggers.get(provider);
}
