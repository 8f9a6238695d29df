import { computeFingerprint, type Classifier, type Fingerprint, type FingerprintOptions } from '@x/fingerprint';
import { withoutText } from '@x/otel-attributes';
import type { Config } from '../config.js';
import type { Failure } from '../record.js';
import type { Ending, Evidence } from '../tap/wire/exchange.js';
import { exceptionOf } from './content.js';

// Whatever words a schema's message uses ("timeout must be a number"), bad arguments are a validation failure.
const VALIDATION: Classifier = { name: 'validation', match: () => true };

/** A failure as the record holds it. `name` is that of the tool or prompt. */
export function describeFailure(
  evidence: Evidence,
  name: string | undefined,
  { errorType }: Ending,
  { fingerprint: settings, options: { errorRecording = 'type' } }: Config,
): Failure {
  const { kind, value } = evidence;
  const fingerprint = settings && fingerprintOf(evidence, name, settings);
  const wasThrown = kind.origin !== 'tool_error' && errorType !== undefined;
  const exception =
    wasThrown || errorRecording !== 'type'
      ? exceptionOf(value, fingerprint ?? computeFingerprint(value), errorRecording)
      : undefined;
  return { kind, identity: fingerprint && withoutText(fingerprint), exception };
}

function fingerprintOf({ kind, value }: Evidence, name: string | undefined, options: FingerprintOptions): Fingerprint {
  // A name that a caller made up must not be part of a fingerprint.
  const context = { origin: kind.origin, toolName: kind.channel === 'protocol.not_found' ? undefined : name };
  if (kind.channel !== 'protocol.input') return computeFingerprint(value, context, options);
  return computeFingerprint(value, context, { ...options, classifiers: [...(options.classifiers ?? []), VALIDATION] });
}
