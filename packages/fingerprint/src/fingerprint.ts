import { identityOf } from './identity.js';
import { maskErrors } from './message/describe.js';
import { readArguments } from './read/arguments.js';
import { withoutMinifiedNames } from './read/build-marks.js';
import { hasFields, isToolError, readErrors } from './read/errors.js';
import { DEFAULT_STACK_FRAMES, readFrames } from './read/stack.js';
import type {
  Classifier,
  ClassifierContext,
  FailureOrigin,
  Fingerprint,
  FingerprintContext,
  FingerprintOptions,
} from './types.js';

const MAX_SIGNATURE_LENGTH = 60;
const MAX_FIELD_LENGTH = 256;
const MAX_TEXT_LENGTH = 4096;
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
    if (given === 'tool_error' || given === 'thrown' || given === 'transport') origin = given;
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
  const errors = readErrors(err);
  const { errorClass, text } = errors.chain[0];
  const custom = opts?.classifiers
    ? customCategory(opts.classifiers, err, { ...ctx, origin, text: text.slice(0, MAX_TEXT_LENGTH) })
    : '';

  const frames = readFrames(err);
  const depth = opts?.stackFrames ?? DEFAULT_STACK_FRAMES;
  const stackSignature =
    depth >= 0 && depth !== DEFAULT_STACK_FRAMES ? frames.names.slice(0, depth).join(',') : frames.signature;

  const signature = frames.top ? `${errorClass}@${frames.top}` : errorClass;
  const site = { origin, toolName: toField(ctx?.toolName), stackSignature, customCategory: custom };
  const masked = maskErrors(frames.minified ? withoutMinifiedNames(errors) : errors, readArguments(ctx?.arguments));
  const { fingerprint, causeFingerprint, category, toolName, message } = identityOf(masked, site);
  return {
    fingerprint,
    causeFingerprint,
    signature: signature.length > MAX_SIGNATURE_LENGTH ? signature.slice(0, MAX_SIGNATURE_LENGTH) : signature,
    category,
    origin,
    inputs: { errorClass, category, origin, toolName, normalizedMessage: message, stackSignature },
  };
}

function customCategory(classifiers: readonly Classifier[], err: unknown, ctx: ClassifierContext): string {
  for (const classifier of classifiers) {
    try {
      const result: unknown = classifier.match(err, ctx);
      // A promise counts as no match. Its rejection is handled, or it would end the process.
      if (isThenable(result)) result.catch?.(() => undefined);
      else if (result) return toField(classifier.name);
    } catch {
      // A classifier that throws is skipped, so the failure still gets a fingerprint.
    }
  }
  return '';
}

function isThenable(value: unknown): value is { catch?: (handler: () => void) => unknown } {
  return hasFields(value) && typeof value.then === 'function';
}

function toField(value: unknown): string {
  if (typeof value !== 'string') return '';
  const field = value.length > MAX_FIELD_LENGTH ? value.slice(0, MAX_FIELD_LENGTH) : value;
  return field.includes('|') ? field.replaceAll('|', '¦') : field;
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
