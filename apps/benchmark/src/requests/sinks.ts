import { context, metrics, trace } from '@opentelemetry/api';
import { logs } from '@opentelemetry/api-logs';
import { AsyncLocalStorageContextManager } from '@opentelemetry/context-async-hooks';
import { BatchLogRecordProcessor, LoggerProvider } from '@opentelemetry/sdk-logs';
import { MeterProvider, MetricReader } from '@opentelemetry/sdk-metrics';
import { BatchSpanProcessor, TracerProvider } from '@opentelemetry/sdk-trace';

/** Exports all that is waiting, and gives how many spans have been exported in all. */
export type Drain = () => Promise<number>;

const done = () => Promise.resolve();

class OnDemandReader extends MetricReader {
  protected onForceFlush = done;
  protected onShutdown = done;
}

function discarding() {
  const exporter = {
    count: 0,
    export(items: readonly unknown[], report: (result: { code: 0 }) => void) {
      exporter.count += items.length;
      report({ code: 0 });
    },
    forceFlush: done,
    shutdown: done,
  };
  return exporter;
}

/** Registers the real SDK as a host would, with exporters that count and discard. */
export function registerOpenTelemetry({ withLogs = false } = {}): Drain {
  const spans = discarding();
  const reader = new OnDemandReader();
  const tracing = new TracerProvider({ spanProcessors: [new BatchSpanProcessor({ exporter: spans })] });
  const logging = new LoggerProvider({ processors: [new BatchLogRecordProcessor({ exporter: discarding() })] });
  context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
  trace.setGlobalTracerProvider(tracing);
  metrics.setGlobalMeterProvider(new MeterProvider({ readers: [reader] }));
  if (withLogs) logs.setGlobalLoggerProvider(logging);
  return async () => {
    await Promise.all([tracing.forceFlush(), logging.forceFlush(), reader.collect()]);
    return spans.count;
  };
}
