import { computeFingerprint, type Classifier, type Fingerprint, type FingerprintOptions } from '@x/fingerprint';
import { withoutText } from '@x/otel-attributes';
import type { Config } from '../config.js';
import { guard } from '../diagnostics.js';
import { isObject } from '../json.js';
import type { Failure } from '../record.js';
import type { Ending, Evidence } from '../tap/wire/exchange.js';
import { FAILURES } from '../tap/wire/failure-kinds.js';
import { asBadArguments, brokenArguments, validationPaths, type CalledTool } from './arguments/at-fault.js';
import { withoutBrought } from './brought-words.js';
import { exceptionOf, keepable } from './content.js';
import { isOpaque, statedError } from './reply-text.js';

// Whatever words a schema's message uses ("timeout must be a number"), bad arguments are a validation failure.
const VALIDATION: Classifier = { name: 'validation', match: () => true };
const CHECKING = 'Checking arguments';

/** What was asked for, where a failure belongs to a tool or prompt. */
export interface Asked {
  readonly name: string | undefined;
  readonly arguments: unknown;
  /** Only for a tool call that is not known by its task alone. */
  readonly call: CalledTool | undefined;
  /** The text that the request brought, if that is known. Only the journal needs it. */
  readonly brought: string | undefined;
}

/** A failure as the record holds it. */
export function describeFailure(given: Evidence, ending: Ending, asked: Asked, config: Config): Failure {
  const { call } = asked;
  const broken = (call && guard(CHECKING, () => brokenArguments(given, ending, call))) ?? [];
  const evidence = broken.length > 0 ? asBadArguments(given) : given;
  const { kind, value } = evidence;
  const badInput = broken.length > 0 || kind.channel === 'protocol.input';
  const fingerprint = config.fingerprint && fingerprintOf(evidence, asked, badInput, config.fingerprint);
  const refused =
    badInput ||
    (fingerprint?.category === 'validation' && (kind.channel === 'execution' || kind.channel === 'unflagged'));
  const wasThrown = kind.origin !== 'tool_error' && (ending.errorType !== undefined || kind.channel === 'unflagged');
  const recordsText = (config.options.errorRecording ?? 'type') !== 'type';
  const paths = refused && call ? guard(CHECKING, () => validationPaths(evidence, broken, call)) : undefined;
  const { brought } = asked;
  let masked: string | undefined;
  if (fingerprint && brought !== undefined) {
    const stated =
      kind === FAILURES.unflagged
        ? computeFingerprint(statedError(value), { arguments: asked.arguments })
        : fingerprint;
    masked = withoutBrought(stated.inputs.normalizedMessage, brought, [...(paths ?? []), ...ownNames(asked)]);
  }
  return {
    kind,
    maskedMessage: masked && keepable(masked, config.options),
    identity: fingerprint && withoutText(fingerprint),
    opaque: kind.origin !== 'transport' && isOpaque(ending),
    validationPaths: paths,
    countedBefore: false,
    exception:
      wasThrown || recordsText
        ? exceptionOf(value, fingerprint ?? computeFingerprint(value), config.options)
        : undefined,
  };
}

/** The names that a server has given its tool and that tool's arguments. A name that it never declared is the caller's. */
function ownNames({ call }: Asked): string[] {
  const schema = call && (call.inputSchema ?? guard(CHECKING, () => call.argumentNames()));
  return call && schema ? [call.toolName, ...Object.keys(isObject(schema.properties) ? schema.properties : {})] : [];
}

function fingerprintOf(
  { kind, value }: Evidence,
  asked: Asked,
  badInput: boolean,
  options: FingerprintOptions,
): Fingerprint {
  // A name that a caller made up must not be part of a fingerprint.
  const known = kind.channel !== 'protocol.not_found';
  const context = {
    origin: kind.origin,
    toolName: known ? asked.name : undefined,
    arguments: known ? asked.arguments : undefined,
  };
  if (!badInput) return computeFingerprint(value, context, options);
  return computeFingerprint(value, context, { ...options, classifiers: [...(options.classifiers ?? []), VALIDATION] });
}
