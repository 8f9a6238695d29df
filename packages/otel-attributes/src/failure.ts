import type { Fingerprint } from '@x/fingerprint';
import { ATTRIBUTE_KEYS as A } from './attributes.js';

/** The only attributes of a fingerprint that have few enough values to be metric labels. */
export const METRIC_SAFE_ATTRIBUTES: readonly [typeof A.CATEGORY, typeof A.ORIGIN] & {
  includes(key: string): boolean;
} = Object.freeze([A.CATEGORY, A.ORIGIN] as const);

type FailureKey = (typeof A)['FINGERPRINT' | 'CAUSE_FINGERPRINT' | 'SIGNATURE' | 'CATEGORY' | 'ORIGIN' | 'ERROR_CLASS'];

type Exportable = Readonly<
  Record<'fingerprint' | 'causeFingerprint' | 'signature' | 'category' | 'origin' | 'errorClass', string>
>;

/** The members of a fingerprint that hold no message text. */
export function withoutText(failure: Fingerprint): Exportable {
  const { fingerprint, causeFingerprint, signature, category, origin, inputs } = failure;
  return { fingerprint, causeFingerprint, signature, category, origin, errorClass: inputs.errorClass };
}

/** What `withoutText` gives, as attributes. */
export const failureAttributes = (failure: Exportable): Record<FailureKey, string> => ({
  [A.FINGERPRINT]: failure.fingerprint,
  [A.CAUSE_FINGERPRINT]: failure.causeFingerprint,
  [A.SIGNATURE]: failure.signature,
  [A.CATEGORY]: failure.category,
  [A.ORIGIN]: failure.origin,
  [A.ERROR_CLASS]: failure.errorClass,
});

/** A fingerprint as span or log attributes. None holds message text. */
export const toSpanAttributes = (failure: Fingerprint): Record<FailureKey, string> =>
  failureAttributes(withoutText(failure));
