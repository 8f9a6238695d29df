import { metrics } from '@opentelemetry/api';
import { ProtobufMetricsSerializer } from '@opentelemetry/otlp-transformer';
import {
  createAllowListAttributesProcessor,
  MeterProvider,
  MetricReader,
  type ResourceMetrics,
  type ViewOptions,
} from '@opentelemetry/sdk-metrics';
import { ATTRIBUTE_KEYS as A, SCOPE_NAME, type CounterName, type HistogramName } from '@x/otel-attributes';
import { reportFault } from '../../diagnostics.js';
import type { Destination } from '../../platform/sender/messages.js';
import { collectNow } from './collect-now.js';
import { provide } from './globals.js';
import { PASSIVE, type SignalExport, type Wiring } from './signal-export.js';

const BRANDED = {
  'mcp.server.requests': 'mcp.requests',
  'mcp.server.operation.duration': 'mcp.request.duration',
} satisfies Partial<Record<CounterName | HistogramName, string>>;

/** Collects when asked. The SDK's periodic reader would keep the process alive while an export hangs. */
class OnDemandReader extends MetricReader {
  protected onForceFlush = PASSIVE.forceFlush;
  protected onShutdown = PASSIVE.shutdown;
}

function brandedViews(namespace: string): ViewOptions[] {
  const attributesProcessors = [createAllowListAttributesProcessor([A.METHOD, A.TRANSPORT, A.OUTCOME])];
  return Object.entries(BRANDED).flatMap(([instrumentName, suffix]) => {
    // A view replaces an instrument's own stream, so a second one keeps that.
    const original = { meterName: SCOPE_NAME, instrumentName };
    return [original, { ...original, name: `${namespace}.${suffix}`, attributesProcessors }];
  });
}

function register(provider: MeterProvider): void {
  provide('metrics', provider, (value) => metrics.setGlobalMeterProvider(value));
}

/** Registers a meter provider. Without a destination nothing reads it. */
export function startMetrics({ env, resource, sender }: Wiring, destination: Destination | undefined): SignalExport {
  if (!destination) {
    register(new MeterProvider({ resource }));
    return { drain: () => undefined, close: () => metrics.disable() };
  }
  const { namespace } = env.branding;
  const reader = new OnDemandReader();
  const provider = new MeterProvider({ resource, readers: [reader], views: namespace ? brandedViews(namespace) : [] });
  register(provider);

  let sending = 0;
  const send = (collected: ResourceMetrics) => {
    const body = collected.scopeMetrics.length ? ProtobufMetricsSerializer.serializeRequest(collected) : undefined;
    if (!body) return;
    sending++;
    sender.send(destination, body, () => sending--);
  };
  const flush = () =>
    reader
      .collect({ timeoutMillis: destination.giveUpMs })
      .then(({ resourceMetrics }) => send(resourceMetrics))
      .catch(() => reportFault('Collecting metrics'));
  // Values are cumulative, so a turn that is skipped loses no count.
  const timer = setInterval(() => sending || void flush(), env.get('METRIC_EXPORT_INTERVAL')).unref();
  return {
    flush,
    drain: () => send(collectNow(provider)),
    close() {
      clearInterval(timer);
      metrics.disable();
    },
  };
}
