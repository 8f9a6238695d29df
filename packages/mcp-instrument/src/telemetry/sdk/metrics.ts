import { JsonMetricsSerializer, ProtobufMetricsSerializer } from '@opentelemetry/otlp-transformer';
import {
  AggregationTemporality,
  createAllowListAttributesProcessor,
  InstrumentType,
  MeterProvider,
  MetricReader,
  type ResourceMetrics,
  type ViewOptions,
} from '@opentelemetry/sdk-metrics';
import { ATTRIBUTE_KEYS as A, SCOPE_NAME, type CounterName, type HistogramName } from '@x/otel-attributes';
import { reportFault } from '../../diagnostics.js';
import { inBackground } from '../../platform/timers.js';
import type { Destination } from '../otlp/destination.js';
import { collectNow, observeNow } from './collect-now.js';
import { fromPoints, toPoints, type Point } from './metric-points.js';
import { PASSIVE, provideFor, sendItems, serializerFor, type SignalExport, type Wiring } from './signal-export.js';

const SERIALIZERS = { protobuf: ProtobufMetricsSerializer, json: JsonMetricsSerializer };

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

/** As the specification's `delta` preference has it, a count that can also fall stays cumulative. */
function preferDelta(type: InstrumentType): AggregationTemporality {
  const canFall = type === InstrumentType.UP_DOWN_COUNTER || type === InstrumentType.OBSERVABLE_UP_DOWN_COUNTER;
  return canFall ? AggregationTemporality.CUMULATIVE : AggregationTemporality.DELTA;
}

/** Registers a meter provider. Without a destination nothing reads it. */
export function startMetrics(wiring: Wiring, destination: Destination | undefined): SignalExport {
  const { env, resource } = wiring;
  if (!destination) {
    return { drain: () => undefined, close: provideFor('METRICS', new MeterProvider({ resource }), destination) };
  }
  const { namespace } = env.branding;
  const isDelta = env.get('METRICS_TEMPORALITY') === 'delta';
  const reader = new OnDemandReader(isDelta ? { aggregationTemporalitySelector: preferDelta } : {});
  const provider = new MeterProvider({ resource, readers: [reader], views: namespace ? brandedViews(namespace) : [] });
  const withdraw = provideFor('METRICS', provider, destination);

  let sending = 0;
  const encode = (points: Point[]) =>
    serializerFor(destination, SERIALIZERS).serializeRequest(fromPoints(resource, points));
  const send = (collected: ResourceMetrics) => {
    sending++;
    sendItems(wiring, destination, toPoints(collected), encode, () => sending--);
  };
  const flush = () =>
    reader
      .collect({ timeoutMillis: env.get('METRIC_EXPORT_TIMEOUT') })
      .then(({ resourceMetrics }) => send(resourceMetrics))
      .catch(() => reportFault('Collecting metrics'));
  const intervalMs = env.get('METRIC_EXPORT_INTERVAL');
  let cancelTurn = inBackground(intervalMs, function turn() {
    cancelTurn = inBackground(intervalMs, turn);
    // A turn that is skipped collects nothing, so its counts go with the next.
    if (!sending) void flush();
  });
  return {
    flush,
    observe: () => observeNow(provider),
    drain: () => send(collectNow(provider)),
    close() {
      cancelTurn();
      withdraw();
    },
  };
}
