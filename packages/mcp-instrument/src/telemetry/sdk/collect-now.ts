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

const stateOf = (provider: MeterProvider) => (provider as unknown as { _sharedState: SharedState })._sharedState;

/** Runs the callbacks of observable instruments. What they observe is stored a few microtasks later. */
export function observeNow(provider: MeterProvider): void {
  const time = millisToHrTime(Date.now());
  for (const meter of stateOf(provider).meterSharedStates.values()) void meter.observableRegistry.observe(time);
}

/** Collects without a promise, for an `exit` handler. */
export function collectNow(provider: MeterProvider): ResourceMetrics {
  // Our own instruments hand their measurements over in such a callback.
  observeNow(provider);
  const { metricCollectors, meterSharedStates, resource } = stateOf(provider);
  const [collector] = metricCollectors;
  const time = millisToHrTime(Date.now());
  const scopeMetrics = [...meterSharedStates.values()].map((meter) => {
    const storages = meter.metricStorageRegistry.getStorages(collector);
    const metrics = storages.flatMap((storage) => storage.collect(collector, time) ?? []);
    return { scope: meter._instrumentationScope, metrics };
  });
  return { resource, scopeMetrics };
}
