export { ATTRIBUTE_KEYS, OTHER, type AttributeKey } from './attributes.js';
export { EVENT_NAMES, SCOPE_NAME, type EventName } from './events.js';
export { METRIC_SAFE_ATTRIBUTES, toSpanAttributes } from './failure.js';
export {
  COLLECTION_HOOK,
  COUNTERS,
  DURATION_BUCKETS,
  HISTOGRAMS,
  type CounterName,
  type HistogramName,
  type Labels,
} from './metrics.js';
