import type { Classifier, FingerprintOptions } from '@x/fingerprint';
import { check, type Check } from '@x/registry';
import { ALL_TRACKERS, configureTrackers, optionsIfOn, type ConfiguredTrackers } from './configure-trackers.js';
import { askHost, warnOnce } from './diagnostics.js';
import { isObject } from './json.js';
import type { InstrumentOptions } from './options.js';
import { readVariable } from './platform/environment.js';

/** Checked options with their defaults. A part that is switched off is `undefined`. */
export interface Config {
  readonly options: InstrumentOptions;
  readonly instanceKey: string | undefined;
  readonly fingerprint: FingerprintOptions | undefined;
  readonly trackers: ConfiguredTrackers;
  /** The journal's folder, or `true` for the usual one. */
  readonly journal: string | boolean;
}

const ERROR_RECORDINGS = ['type', 'normalized', 'full'] as const;

function switchable(checks: Readonly<Record<string, Check>>): Check {
  const settings = check.members({ enabled: check.flag, ...checks });
  return (value, path) => {
    if (typeof value !== 'boolean') settings(value, path);
  };
}

const classifier = check.is(
  'an object with a name and a match function',
  (value) => isObject(value) && typeof value.name === 'string' && typeof value.match === 'function',
);

const checkOptions: (options: unknown, path: string) => asserts options is InstrumentOptions = check.members({
  enabled: check.flag,
  enableMetrics: check.flag,
  instanceKey: check.text,
  registry: check.having('made by createRegistry', 'use', 'peek', 'wasPushedOut'),
  store: check.having('a store, such as createRedisStore makes', 'step', 'add', 'trouble'),
  callerId: check.callback,
  assumeSingleSession: check.flag,
  fingerprinting: switchable({ classifiers: check.listOf(classifier), stackFrames: check.integer(0) }),
  ...Object.fromEntries(
    ALL_TRACKERS.flatMap(({ option }) =>
      option ? [[option.name, 'check' in option ? option.check : switchable(option.checks)]] : [],
    ),
  ),
  unflaggedFailures: check.flag,
  isFailure: check.callback,
  onFinding: check.callback,
  errorRecording: check.oneOf(...ERROR_RECORDINGS),
  capture: check.members({ arguments: check.flag, results: check.flag, resourceUris: check.flag, caller: check.flag }),
  redact: check.callback,
  journal: check.is(
    'true, false or a folder',
    (value) => typeof value === 'boolean' || (typeof value === 'string' && value.trim() !== ''),
  ),
  traceParent: check.oneOf('http', 'meta'),
  loggerProvider: check.having('an OpenTelemetry logger provider', 'getLogger'),
});

/** The options, with `OTEL_MCP_ERROR_RECORDING` as the default of `errorRecording`. */
function withErrorRecording(options: InstrumentOptions): InstrumentOptions {
  const text = options.errorRecording ? '' : readVariable('OTEL_MCP_ERROR_RECORDING').toLowerCase();
  if (!text) return options;
  const errorRecording = ERROR_RECORDINGS.find((choice) => choice === text);
  if (errorRecording) return { ...options, errorRecording };
  const message = 'OTEL_MCP_ERROR_RECORDING must be type, normalized or full. The default, type, applies.';
  warnOnce('OTEL_MCP_INVALID_SETTING', message, 'OTEL_MCP_ERROR_RECORDING');
  return options;
}

/** `@x/fingerprint` skips a classifier that throws, and has no way to warn of it. */
function withWatchedClassifiers(options: FingerprintOptions | undefined): FingerprintOptions | undefined {
  if (!options?.classifiers) return options;
  const classifiers = options.classifiers.map((given): Classifier => ({
    name: given.name,
    match: (error, context) =>
      Boolean(askHost('options.fingerprinting.classifiers', () => given.match(error, context))),
  }));
  return { ...options, classifiers };
}

/** What `OTEL_MCP_JOURNAL` says: whether to keep a journal, or in which folder. */
export function journalVariable(): string | boolean | undefined {
  const text = readVariable('OTEL_MCP_JOURNAL');
  if (!text) return undefined;
  return /^(?:false|0|off|no)$/i.test(text) ? false : /^(?:true|1|on|yes)$/i.test(text) || text;
}

/** Throws a `TypeError` that names a wrong option. `lastResortKey` applies where nothing else gives a key. */
export function resolveConfig(options: unknown, lastResortKey?: string): Config {
  checkOptions(options, 'options');
  const instanceKey =
    options.instanceKey?.trim() || readVariable('OTEL_MCP_INSTANCE_KEY') || lastResortKey?.trim() || undefined;
  if (options.store && instanceKey === undefined && options.enabled !== false) {
    throw new TypeError(
      'options.store needs options.instanceKey or OTEL_MCP_INSTANCE_KEY, under which state is shared.',
    );
  }
  return {
    options: withErrorRecording(options),
    instanceKey,
    fingerprint: withWatchedClassifiers(optionsIfOn(options.fingerprinting)),
    trackers: configureTrackers(options),
    journal: options.journal ?? journalVariable() ?? false,
  };
}
