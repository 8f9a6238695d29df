export { computeFingerprint, DEFAULT_CLASSIFIERS } from '@x/fingerprint';
export type {
  BuiltInClassifier,
  Classifier,
  ClassifierContext,
  FailureCategory,
  Fingerprint,
  FingerprintOptions,
} from '@x/fingerprint';
export { ATTRIBUTE_KEYS, EVENT_NAMES, METRIC_SAFE_ATTRIBUTES, toSpanAttributes } from '@x/otel-attributes';
export { createRedisStore, createRegistry } from '@x/registry';
export type { RedisClient, Registry, RegistryOptions, Store } from '@x/registry';
export type {
  Budget,
  CallerRequest,
  CostOptions,
  DriftOptions,
  ModelPricing,
  ObservationState,
  ThrashOptions,
  ThrashSummary,
  Usage,
} from '@x/trackers';
export { flush } from './flush.js';
export { instrumentMcpClient, instrumentMcpServer, instrumentMcpTransport, type Instrumented } from './instrument.js';
export type { InstrumentOptions } from './options.js';
export { recordError, recordUsage } from './running-call.js';
export type { ReportedFinding } from './sinks/on-finding.js';
