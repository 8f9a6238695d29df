import type { MetricData, ResourceMetrics, ScopeMetrics } from '@opentelemetry/sdk-metrics';

/** One data point, which is the smallest part of a collection that can be sent alone. */
export interface Point {
  readonly scope: ScopeMetrics['scope'];
  readonly metric: MetricData;
  readonly data: unknown;
}

export function toPoints({ scopeMetrics }: ResourceMetrics): Point[] {
  return scopeMetrics.flatMap(({ scope, metrics }) =>
    metrics.flatMap((metric) => metric.dataPoints.map((data) => ({ scope, metric, data }))),
  );
}

/** Groups a run of what `toPoints` gave by scope and metric again. */
export function fromPoints(resource: ResourceMetrics['resource'], points: Point[]): ResourceMetrics {
  const scopeMetrics: ScopeMetrics[] = [];
  let previous: Point | undefined;
  let metrics: MetricData[] = [];
  let dataPoints: unknown[] = [];
  for (const point of points) {
    const { scope, metric } = point;
    if (scope !== previous?.scope) scopeMetrics.push({ scope, metrics: (metrics = []) });
    if (metric !== previous?.metric) metrics.push({ ...metric, dataPoints: (dataPoints = []) });
    dataPoints.push(point.data);
    previous = point;
  }
  return { resource, scopeMetrics };
}
