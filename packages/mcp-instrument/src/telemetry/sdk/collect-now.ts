import type { HrTime } from '@opentelemetry/api';
import { millisToHrTime } from '@opentelemetry/core';
import type { MeterProvider, MetricData, ResourceMetrics, ScopeMetrics } from '@opentelemetry/sdk-metrics';

/** The private members that we read. The SDK is inlined at an exact version, and the exit tests fail if they move. */
interface SharedState {
  resource: ResourceMetrics['resource'];
  metricCollectors: [object];
  meterSharedStates: Map<string, MeterState>;
}

interface MeterState {
  _instrumentationScope: ScopeMetrics['scope'];
  observableRegistry: { observe(time: HrTime): Promise<unknown> };
  metricStorageRegistry: {
    getStorages(collector: object): { collect(collector: object, time: HrTime): MetricData | undefined }[];
  };
}

/** Collects without a promise, for an `exit` handler. Observables' callbacks run, but what they observe comes too late. */
export function collectNow(provider: MeterProvider): ResourceMetrics {
  const state = (provider as unknown as { _sharedState: SharedState })._sharedState;
  const [collector] = state.metricCollectors;
  const time = millisToHrTime(Date.now());
  const scopeMetrics = [...state.meterSharedStates.values()].map((meter) => {
    void meter.observableRegistry.observe(time);
    const storages = meter.metricStorageRegistry.getStorages(collector);
    const metrics = storages.flatMap((storage) => storage.collect(collector, time) ?? []);
    return { scope: meter._instrumentationScope, metrics };
  });
  return { resource: state.resource, scopeMetrics: scopeMetrics.filter(({ metrics }) => metrics.length) };
}
