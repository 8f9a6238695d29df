import { context, metrics, trace } from '@opentelemetry/api';
import { AsyncLocalStorageContextManager } from '@opentelemetry/context-async-hooks';
import {
  AggregationTemporality,
  InMemoryMetricExporter,
  MeterProvider,
  PeriodicExportingMetricReader,
} from '@opentelemetry/sdk-metrics';
import { InMemorySpanExporter, SimpleSpanProcessor, TracerProvider } from '@opentelemetry/sdk-trace';
import { ATTRIBUTE_KEYS as A, EVENT_NAMES, flush, type Instrumented } from '@x/mcp-instrument';

/** What the trackers made of one request. */
export interface Sighting {
  readonly span: string;
  readonly outcome: string;
  readonly callerSource: string | undefined;
  readonly failuresSoFar: number;
  readonly loopLength: number | undefined;
  readonly varied: boolean;
  readonly costUsd: number | undefined;
  readonly overBudget: boolean;
  readonly drift: string | undefined;
  /** Why keys were dropped from the registry since the last sighting. */
  readonly evictions: readonly string[];
}

// The set-up that any host has, with exporters that keep what they are given.
const spans = new InMemorySpanExporter();
const points = new InMemoryMetricExporter(AggregationTemporality.DELTA);
const tracing = new TracerProvider({ spanProcessors: [new SimpleSpanProcessor({ exporter: spans })] });
const metering = new MeterProvider({ readers: [new PeriodicExportingMetricReader({ exporter: points })] });
context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
trace.setGlobalTracerProvider(tracing);
metrics.setGlobalMeterProvider(metering);

/** Reads the tool requests that were exported since the last call. The count of outcomes is asked of `server`. */
export async function readSightings(server: Instrumented | undefined): Promise<Sighting[]> {
  await flush();
  await Promise.all([tracing.forceFlush(), metering.forceFlush()]);
  const exported = spans.getFinishedSpans().filter((span) => span.name.startsWith('tools/'));
  const evictions = points
    .getMetrics()
    .flatMap((batch) => batch.scopeMetrics.flatMap((scope) => scope.metrics))
    .filter((metric) => metric.descriptor.name === 'mcp.registry.evictions')
    .flatMap((metric) => metric.dataPoints.map((point) => String(point.attributes[A.EVICTION_REASON])));
  spans.reset();
  points.reset();
  return exported.map(({ name, attributes, events }) => {
    const loop = events.find((event) => event.name === EVENT_NAMES.LOOP_DETECTED);
    return {
      span: name,
      outcome: String(attributes[A.OUTCOME]),
      callerSource: attributes[A.CALLER_SOURCE] as string | undefined,
      failuresSoFar: server?.getObservationState().toolOutcome.failure ?? 0,
      loopLength: loop?.attributes?.[A.LOOP_LENGTH] as number | undefined,
      varied: attributes[A.LOOP_KIND] === 'varied',
      costUsd: attributes[A.COST_USD] as number | undefined,
      overBudget: attributes[A.BUDGET_EXCEEDED] === true,
      drift: attributes[A.DRIFT_TYPE] as string | undefined,
      evictions,
    };
  });
}
