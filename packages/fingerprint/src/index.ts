export { DEFAULT_CLASSIFIERS } from './category/classifiers.js';
export { computeFingerprint } from './fingerprint.js';
export type {
  Classifier,
  FailureCategory,
  FailureOrigin,
  Fingerprint,
  FingerprintContext,
  FingerprintInputs,
  FingerprintOptions,
} from './types.js';
