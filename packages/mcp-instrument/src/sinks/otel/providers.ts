import type { ContextManager, Tracer } from '@opentelemetry/api';
import { logs, type Logger, type LoggerProvider } from '@opentelemetry/api-logs';
import { SCOPE_NAME } from '@x/otel-attributes';
import { guard, warnOnce } from '../../diagnostics.js';
import { registered, registeredLogsApi, type Registered } from './globals.js';
import { processState } from '../../process-state.js';
import { readVariable } from '../../platform/environment.js';
import { Instruments } from './instruments.js';
import { Operations } from './operations.js';
import { SCOPE_VERSION } from './scope.js';

/** The host's providers at one moment. A signal without a provider is `undefined`, and costs nothing. */
export interface Providers {
  readonly tracer: Tracer | undefined;
  readonly contexts: ContextManager | undefined;
  readonly instruments: Instruments | undefined;
  readonly logger: Logger | undefined;
  readonly operations: Operations;
}

let current: Providers | undefined;
let source: Registered & { readonly logsApi?: unknown } = {};

/** Looks at what is registered right now, so that providers may come late. */
export function currentProviders(): Providers {
  const api = registered();
  const logsApi = registeredLogsApi();
  const sameMeters = api?.metrics === source.metrics;
  const sameTraces = api?.trace === source.trace && api?.context === source.context;
  if (current && sameMeters && sameTraces && api?.logs === source.logs && logsApi === source.logsApi) return current;

  processState.sawRequest = true;
  if (!api?.trace && !api?.metrics) warnIfExportIsExpected();
  source = { ...api, logsApi };
  const { trace, metrics, context, logs: logging = logsApi ? logs.getLoggerProvider() : undefined } = source;
  const kept = sameMeters ? current : undefined;
  return (current = {
    tracer: trace && guard('The tracer provider', () => trace.getTracer(SCOPE_NAME, SCOPE_VERSION)),
    contexts: context,
    instruments:
      kept?.instruments ??
      (metrics && guard('The meter provider', () => new Instruments(metrics.getMeter(SCOPE_NAME, SCOPE_VERSION)))),
    logger: logging && loggerOf(logging),
    operations: new Operations(),
  });
}

function warnIfExportIsExpected(): void {
  if (processState.exportConsidered || readVariable('OTEL_MCP_ENABLED').toLowerCase() !== 'true') return;
  warnOnce(
    'OTEL_MCP_NOT_STARTED',
    'OTEL_MCP_ENABLED is true, but nothing has started export. Call startTelemetry() from ' +
      '@x/mcp-instrument/telemetry, or run node with --import @x/mcp-instrument/register.',
  );
}

const loggers = new WeakMap<LoggerProvider, Logger | undefined>();

export function loggerOf(provider: LoggerProvider): Logger | undefined {
  if (!loggers.has(provider))
    loggers.set(
      provider,
      guard('The logger provider', () => provider.getLogger(SCOPE_NAME, SCOPE_VERSION)),
    );
  return loggers.get(provider);
}
