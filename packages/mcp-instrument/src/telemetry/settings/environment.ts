import { warnOnce } from '../../diagnostics.js';
import { processState } from '../../process-state.js';
import { readVariable, variableNames } from '../../platform/environment.js';
import type { Branding } from './branding.js';
import { SETTINGS, SIGNALS, type Setting, type SettingName, type Signal, type Value } from './table.js';

/** These stand for options, so they keep their names under any prefix. */
const OPTION_VARIABLES = ['OTEL_MCP_INSTANCE_KEY', 'OTEL_MCP_CONFIG', 'OTEL_MCP_ERROR_RECORDING', 'OTEL_MCP_JOURNAL'];

/** The settings under one prefix. A view for one signal prefers that signal's variables. */
export class Environment {
  /** Whether a vital setting that was read through this view is wrong. */
  broken = false;

  constructor(
    readonly branding: Branding,
    private readonly signal?: Signal,
  ) {}

  /** A view for one signal. */
  of(signal: Signal): Environment {
    return new Environment(this.branding, signal);
  }

  /** The variable that decides a setting. */
  variable(name: SettingName): string {
    const { envPrefix, sessionEnv } = this.branding;
    if (name === 'SESSION_ID') return sessionEnv;
    return this.isOverridden(name) ? `${envPrefix}${this.signal ?? ''}_${name}` : envPrefix + name;
  }

  /** Whether the per-signal form of a setting is set. */
  isOverridden(name: SettingName): boolean {
    const { perSignal }: Setting = SETTINGS[name];
    return !!perSignal && !!this.signal && !!readVariable(`${this.branding.envPrefix}${this.signal}_${name}`);
  }

  /** A wrong value gives one diagnostic, which names the variable and never the value. */
  get<Name extends SettingName>(name: Name): Value<Name> {
    const setting: Setting = SETTINGS[name];
    const variable = this.variable(name);
    const text = readVariable(variable);
    const value = parse(setting, text);
    if (text && value === undefined) {
      this.broken ||= !!setting.vital;
      const fallback = setting.default ? `The default, ${setting.default}, applies.` : 'It is ignored.';
      const effect = setting.vital ? 'Signals that use it are not exported.' : fallback;
      warnOnce('OTEL_MCP_INVALID_SETTING', `${variable} must be ${setting.kind.expected}. ${effect}`, variable);
    }
    return (value ?? parse(setting, setting.default)) as Value<Name>;
  }
}

function parse(setting: Setting, text: string | undefined): unknown {
  try {
    return text ? setting.kind.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

/** Whether export is switched on. Throws if it is, and a required session id is missing or invalid. */
export function shouldExport(branding: Branding): boolean {
  processState.exportConsidered = true;
  const env = new Environment(branding);
  if (!env.get('ENABLED')) return false;
  if (env.get('REQUIRE_SESSION') && !parse(SETTINGS.SESSION_ID, readVariable(branding.sessionEnv))) {
    const { expected } = SETTINGS.SESSION_ID.kind;
    const message = `${env.variable('REQUIRE_SESSION')} is true, so ${branding.sessionEnv} must be set to ${expected}`;
    throw Object.assign(new Error(message), { code: 'OTEL_MCP_SESSION_REQUIRED' });
  }
  return true;
}

/** A mistyped name would otherwise leave its default in force without a word. */
function warnOfUnknownVariables({ envPrefix, sessionEnv }: Branding): void {
  // A prefix such as `ACME_` also covers the product's other variables.
  if (!/OTEL/i.test(envPrefix)) return;
  const known = Object.entries<Setting>(SETTINGS).flatMap(([name, { perSignal }]) =>
    perSignal ? [name, ...SIGNALS.map((signal) => `${signal}_${name}`)] : [name],
  );
  for (const variable of variableNames()) {
    if (!variable.toUpperCase().startsWith(envPrefix.toUpperCase()) || !/^\w+$/.test(variable)) continue;
    if (variable === sessionEnv || OPTION_VARIABLES.includes(variable)) continue;
    if (known.some((name) => envPrefix + name === variable)) continue;
    const suffix = variable.slice(envPrefix.length).toUpperCase().replace('EXPORTER_OTLP_', '');
    const advice = known.includes(suffix) ? `Use ${envPrefix}${suffix}.` : 'Check its spelling.';
    warnOnce('OTEL_MCP_UNKNOWN_SETTING', `${variable} is not a setting and is ignored. ${advice}`, variable);
  }
}

/** Says so where the environment looks as if it means something that it doesn't say. */
export function warnOfSlips(branding: Branding): void {
  warnOfUnknownVariables(branding);
  const env = new Environment(branding);
  const isSet = (name: SettingName) => readVariable(env.variable(name)) !== '';
  const needs = (name: SettingName, what: string) =>
    warnOnce('OTEL_MCP_INVALID_SETTING', `${env.variable(name)} has no effect without ${what}.`, `${name} alone`);
  // An endpoint alone is no slip: a product may ship one and leave it to users to switch export on.
  if (!isSet('ENABLED') && /^console$/i.test(readVariable(env.variable('PROTOCOL'))))
    needs('PROTOCOL', `${env.variable('ENABLED')}=true`);
  if (isSet('TRACES_SAMPLER_ARG') && !isSet('TRACES_SAMPLER')) {
    needs('TRACES_SAMPLER_ARG', `${env.variable('TRACES_SAMPLER')}=parentbased_traceidratio`);
  }
}
