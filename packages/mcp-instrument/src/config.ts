import type { FingerprintOptions } from '@x/fingerprint';
import { THRASH_DEFAULTS, type ModelPricing, type ThrashOptions } from '@x/trackers';
import { checkOptions } from './check-options.js';
import type { CostOptions, DriftOptions, InstrumentOptions } from './options.js';
import { readVariable } from './variables.js';

/** Checked options with their defaults. A part that is switched off is `undefined`. */
export interface Config {
  readonly options: InstrumentOptions;
  readonly instanceKey: string | undefined;
  readonly fingerprint: FingerprintOptions | undefined;
  readonly thrash: ThrashOptions | undefined;
  readonly cost: CostOptions | undefined;
  /** By model name in lower case. */
  readonly pricing: ReadonlyMap<string, ModelPricing> | undefined;
  readonly drift: DriftOptions | undefined;
}

const NO_SETTINGS = Object.freeze({});

function settingsOf<T extends object>(option: boolean | (T & { enabled?: boolean }) = true): Partial<T> | undefined {
  if (typeof option === 'boolean') return option ? NO_SETTINGS : undefined;
  return option.enabled === false ? undefined : option;
}

function withThrashDefaults(given: Partial<ThrashOptions>): ThrashOptions {
  if (given === NO_SETTINGS) return THRASH_DEFAULTS;
  const settings = { ...THRASH_DEFAULTS };
  for (const key of Object.keys(settings) as (keyof ThrashOptions)[]) settings[key] = given[key] ?? settings[key];
  return settings;
}

/** Throws a `TypeError` that names a wrong option. `lastResortKey` applies where nothing else gives a key. */
export function resolveConfig(options: unknown, lastResortKey?: string): Config {
  checkOptions(options);
  const instanceKey =
    options.instanceKey?.trim() || readVariable('OTEL_MCP_INSTANCE_KEY') || lastResortKey?.trim() || undefined;
  if (options.store && instanceKey === undefined && options.enabled !== false) {
    throw new TypeError(
      'options.store needs options.instanceKey or OTEL_MCP_INSTANCE_KEY, under which state is shared.',
    );
  }
  const fingerprint = settingsOf(options.fingerprinting);
  const thrash = fingerprint && settingsOf(options.thrashDetection);
  const cost = settingsOf(options.costTracking);
  return {
    options,
    instanceKey,
    fingerprint,
    thrash: thrash && withThrashDefaults(thrash),
    cost,
    pricing: cost?.pricing && new Map(Object.entries(cost.pricing).map(([id, own]) => [id.trim().toLowerCase(), own])),
    drift: settingsOf(options.schemaDrift),
  };
}
