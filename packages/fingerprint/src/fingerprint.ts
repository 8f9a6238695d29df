import { hash } from 'node:crypto';
import { categorize } from './classifiers.js';
import { describeFailure } from './describe.js';
import { isToolError, readFailure } from './failure.js';
import { DEFAULT_STACK_FRAMES, readFrames } from './stack.js';
import type { Classifier, FailureOrigin, Fingerprint, FingerprintContext, FingerprintOptions } from './types.js';

const ORIGINS: readonly unknown[] = ['thrown', 'tool_error', 'transport'] satisfies FailureOrigin[];
const MAX_SIGNATURE_LENGTH = 60;
const MAX_FIELD_LENGTH = 256;
const NO_ID = '0000000000000000';

/**
 * Gives a failure an identity that is the same for each of its occurrences. Synchronous, bounded, and never throws.
 *
 * @param err An error, a tool result with `isError`, a JSON-RPC error object, a string, or any other thrown value.
 */
export function computeFingerprint(err: unknown, ctx?: FingerprintContext, opts?: FingerprintOptions): Fingerprint {
  let origin: FailureOrigin = 'thrown';
  try {
    const given = ctx?.origin;
    if (given && ORIGINS.includes(given)) origin = given;
    else if (isToolError(err)) origin = 'tool_error';
    return identify(err, origin, ctx, opts);
  } catch {
    return unfingerprintable(origin);
  }
}

function identify(
  err: unknown,
  origin: FailureOrigin,
  ctx?: FingerprintContext,
  opts?: FingerprintOptions,
): Fingerprint {
  const failure = readFailure(err);
  const { errorClass, text } = failure.chain[0];
  const { message: normalizedMessage, cause } = describeFailure(failure);
  const toolName = toField(ctx?.toolName);
  const custom = opts?.classifiers?.find((classifier) => accepts(classifier, err, { ...ctx, origin }));
  const category = toField(custom?.name) || categorize(errorClass, normalizedMessage);

  const frames = readFrames(err, text);
  const depth = opts?.stackFrames ?? DEFAULT_STACK_FRAMES;
  const stackSignature =
    depth >= 0 && depth !== DEFAULT_STACK_FRAMES ? frames.names.slice(0, depth).join(',') : frames.signature;

  return {
    fingerprint: digest(`v1|${errorClass}|${category}|${origin}|${toolName}|${normalizedMessage}|${stackSignature}`),
    causeFingerprint: digest(`v1|${cause}`),
    signature: (frames.top ? `${errorClass}@${frames.top}` : errorClass).slice(0, MAX_SIGNATURE_LENGTH),
    category,
    origin,
    inputs: { errorClass, category, origin, toolName, normalizedMessage, stackSignature },
  };
}

function accepts(classifier: Classifier, err: unknown, ctx: FingerprintContext): boolean {
  try {
    return classifier.match(err, ctx);
  } catch {
    return false;
  }
}

function toField(value: unknown): string {
  if (typeof value !== 'string') return '';
  const field = value.slice(0, MAX_FIELD_LENGTH);
  return field.includes('|') ? field.replaceAll('|', '¦') : field;
}

function digest(text: string): string {
  return hash('sha256', text).slice(0, NO_ID.length);
}

function unfingerprintable(origin: FailureOrigin): Fingerprint {
  return {
    fingerprint: NO_ID,
    causeFingerprint: NO_ID,
    signature: 'unfingerprintable',
    category: 'unknown',
    origin,
    inputs: { errorClass: '', category: '', origin: '', toolName: '', normalizedMessage: '', stackSignature: '' },
  };
}
