export { ATTRIBUTE_KEYS, OTHER, type AttributeKey } from './attributes.js';
export { EVENT_NAMES, SCOPE_NAME, type EventName } from './events.js';
export { failureAttributes, METRIC_SAFE_ATTRIBUTES, toSpanAttributes, withoutText } from './failure.js';
export { FINDINGS, type FindingNames } from './findings.js';
export {
  COLLECTION_HOOK,
  COUNTERS,
  DURATION_BUCKETS,
  HISTOGRAMS,
  type CounterName,
  type HistogramName,
  type Labels,
} from './metrics.js';
export { counted, dollars, duration, joined, spending } from './wording.js';
