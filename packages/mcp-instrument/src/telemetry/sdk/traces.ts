import { TraceFlags } from '@opentelemetry/api';
import { JsonTraceSerializer, ProtobufTraceSerializer } from '@opentelemetry/otlp-transformer';
import {
  AlwaysOffSampler,
  AlwaysOnSampler,
  ParentBasedSampler,
  TraceIdRatioBasedSampler,
  TracerProvider,
  type ReadableSpan,
  type Sampler,
} from '@opentelemetry/sdk-trace';
import type { Destination } from '../otlp/destination.js';
import type { Value } from '../settings/table.js';
import { createQueue, PASSIVE, provideFor, type SignalExport, type Wiring } from './signal-export.js';

const SERIALIZERS = { protobuf: ProtobufTraceSerializer, json: JsonTraceSerializer };

const SAMPLERS: Record<Value<'TRACES_SAMPLER'>, (ratio: number) => Sampler> = {
  always_on: () => new AlwaysOnSampler(),
  always_off: () => new AlwaysOffSampler(),
  traceidratio: (ratio) => new TraceIdRatioBasedSampler(ratio),
  parentbased_always_on: () => new ParentBasedSampler({ root: new AlwaysOnSampler() }),
  parentbased_always_off: () => new ParentBasedSampler({ root: new AlwaysOffSampler() }),
  parentbased_traceidratio: (ratio) => new ParentBasedSampler({ root: new TraceIdRatioBasedSampler(ratio) }),
};

/** Registers a tracer provider. Without a destination its spans only give ids to log events and handlers. */
export function startTraces(wiring: Wiring, destination: Destination | undefined): SignalExport {
  const { env, resource } = wiring;
  const queue = destination && createQueue(wiring, destination, 'BSP', SERIALIZERS);
  const processor = {
    ...PASSIVE,
    onStart: () => undefined,
    onEnd(span: ReadableSpan) {
      if (span.spanContext().traceFlags & TraceFlags.SAMPLED) queue?.add(span);
    },
  };
  const sampler = SAMPLERS[env.get('TRACES_SAMPLER')](env.get('TRACES_SAMPLER_ARG'));
  const provider = new TracerProvider({ resource, sampler, spanProcessors: [processor] });
  return { drain: () => queue?.drain(), close: provideFor('TRACES', provider, destination) };
}
