import type { Fingerprint } from '@x/fingerprint';
import { ATTRIBUTE_KEYS as A } from './attributes.js';

/** The only attributes of a fingerprint that have few enough values to be metric labels. */
export const METRIC_SAFE_ATTRIBUTES = Object.freeze([A.CATEGORY, A.ORIGIN] as const);

type FailureKey = (typeof A)['FINGERPRINT' | 'CAUSE_FINGERPRINT' | 'SIGNATURE' | 'CATEGORY' | 'ORIGIN' | 'ERROR_CLASS'];

/** A fingerprint as span or log attributes. None holds message text. */
export function toSpanAttributes(failure: Fingerprint): Record<FailureKey, string> {
  return {
    [A.FINGERPRINT]: failure.fingerprint,
    [A.CAUSE_FINGERPRINT]: failure.causeFingerprint,
    [A.SIGNATURE]: failure.signature,
    [A.CATEGORY]: failure.category,
    [A.ORIGIN]: failure.origin,
    [A.ERROR_CLASS]: failure.inputs.errorClass,
  };
}
