import { context, metrics, SpanKind, trace } from '@opentelemetry/api';
import { logs } from '@opentelemetry/api-logs';
import { AsyncLocalStorageContextManager } from '@opentelemetry/context-async-hooks';
import { LoggerProvider } from '@opentelemetry/sdk-logs';
import { MeterProvider, MetricReader } from '@opentelemetry/sdk-metrics';
import { TracerProvider } from '@opentelemetry/sdk-trace';
import { flush } from '../../src/index.js';
import { processState } from '../../src/process-state.js';

class OnDemandReader extends MetricReader {
  async onForceFlush() {}
  async onShutdown() {}
}

const inert = { forceFlush: async () => {}, shutdown: async () => {} };

export function unregisterProviders() {
  for (const api of [trace, metrics, logs, context]) api.disable();
}

/** Gives each test real SDK providers, a clean process state, and readers of what was recorded. */
export function useTelemetry() {
  let reader, started, ended, records, warnings;

  function register({ sampler, views }: any = {}) {
    unregisterProviders();
    [reader, started, ended, records] = [new OnDemandReader(), [], [], []];
    const spanProcessors = [{ ...inert, onStart: (span) => started.push(span), onEnd: (span) => ended.push(span) }];
    const processors = [{ ...inert, onEmit: (record) => records.push(record) }];
    context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
    trace.setGlobalTracerProvider(new TracerProvider({ spanProcessors, sampler }));
    metrics.setGlobalMeterProvider(new MeterProvider({ readers: [reader], views }));
    logs.setGlobalLoggerProvider(new LoggerProvider({ processors }));
  }

  beforeEach(() => {
    register();
    warnings = [];
    jest.spyOn(process, 'emitWarning').mockImplementation((message, { code }: any) => warnings.push({ code, message }));
    processState.warned.clear();
    delete processState.registry;
    delete processState.sdkUnsupported;
    delete process.env.OTEL_MCP_INSTANCE_KEY;
  });
  afterEach(() => jest.restoreAllMocks());
  // An AsyncLocalStorage that stays enabled slows every promise of the files that this worker runs next.
  afterAll(() => {
    unregisterProviders();
    (processState.runningCalls as any)?.disable();
  });

  async function allMetrics() {
    await flush();
    return (await reader.collect()).resourceMetrics.scopeMetrics.flatMap((scope) => scope.metrics);
  }

  async function spans(method?: string, kind = SpanKind.SERVER) {
    await flush();
    return ended.filter((span) => span.kind === kind && (!method || span.attributes['mcp.method.name'] === method));
  }

  async function series(name: string) {
    const points = (await allMetrics()).find((metric) => metric.descriptor.name === name)?.dataPoints ?? [];
    return points.map(({ attributes, value }) => ({ labels: attributes, value: value.count ?? value }));
  }

  return {
    register,
    allMetrics,
    spans,
    series,
    calls: (kind?: SpanKind) => spans('tools/call', kind),
    total: async (name: string) => (await series(name)).reduce((sum, { value }) => sum + value, 0),
    async events(name?: string) {
      await flush();
      return records.filter((record) => !name || record.eventName === name);
    },
    openSpans: () => started.filter((span) => !span.ended),
    warnings: (code?: string) => warnings.filter((warning) => !code || warning.code === code),
    /** Every name, attribute and message that was recorded, as text to search. */
    async everything() {
      const points = (await allMetrics()).map((metric) => metric.dataPoints);
      const fromSpans = ended.map(({ name, attributes, events, status, links }) => [
        name,
        attributes,
        events,
        status,
        links,
      ]);
      return JSON.stringify([fromSpans, points, records.map((record) => [record.body, record.attributes]), warnings]);
    },
  };
}

export { until } from '../../../../test/kit/until.js';
