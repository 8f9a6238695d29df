import { computeFingerprint, type Classifier, type Fingerprint, type FingerprintOptions } from '@x/fingerprint';
import type { Failure } from '../tap/record.js';

// Whatever words a schema's message uses ("timeout must be a number"), bad arguments are a validation failure.
const VALIDATION: Classifier = { name: 'validation', match: () => true };

/** `name` is the tool or prompt, which an unknown one does not have. */
export function fingerprintOf(
  { kind, value }: Failure,
  name: string | undefined,
  options: FingerprintOptions,
): Fingerprint {
  const context = { origin: kind.origin, toolName: kind.channel === 'protocol.not_found' ? undefined : name };
  if (kind.channel !== 'protocol.input') return computeFingerprint(value, context, options);
  return computeFingerprint(value, context, { ...options, classifiers: [...(options.classifiers ?? []), VALIDATION] });
}
