export { DEFAULT_CLASSIFIERS } from './category/classifiers.js';
export { computeFingerprint } from './fingerprint.js';
export type {
  BuiltInClassifier,
  Classifier,
  ClassifierContext,
  FailureCategory,
  FailureOrigin,
  Fingerprint,
  FingerprintContext,
  FingerprintInputs,
  FingerprintOptions,
} from './types.js';
