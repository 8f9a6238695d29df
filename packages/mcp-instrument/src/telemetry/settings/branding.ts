import { check } from '@x/registry';

/** Where the settings come from, and a product's own names for export. */
export interface TelemetryOptions {
  /** The prefix of every variable. Default: `OTEL_MCP_`. */
  readonly envPrefix?: string;
  /** The one variable that holds the session id. Default: the prefix and `SESSION_ID`. */
  readonly sessionEnv?: string;
  /** Goes in front of `session.id` and `run.id`, and names two more request metrics. */
  readonly namespace?: string;
  /** The service name when the environment gives none. Default: the host package's name. */
  readonly serviceName?: string;
  /** Variables that come before those of `process.env`, such as a Worker's `env`. */
  readonly env?: object;
}

/** The options, checked and with their defaults. */
export interface Branding extends TelemetryOptions {
  readonly envPrefix: string;
  readonly sessionEnv: string;
  readonly embedded?: Embedding;
}

/** Export inside a program that watches another server, and handles signals and stdin itself. */
export interface Embedding {
  /** The service name when the environment gives none. */
  readonly serviceName: string;
  /** The longest that a flush or the exit may wait. The environment can only lower it. */
  readonly shutdownTimeoutMs: number;
}

const variable = check.matching('a string of letters, digits and underscores', /^[A-Za-z_]\w*$/);
const checkOptions: (options: unknown, path: string) => asserts options is TelemetryOptions = check.members({
  envPrefix: variable,
  sessionEnv: variable,
  namespace: check.matching('a string such as "acme" or "com.acme"', /^[A-Za-z][\w-]*(\.[\w-]+)*$/),
  serviceName: check.matching('a string that is not blank', /\S/),
  env: check.is('an object', (value) => typeof value === 'object' && value !== null),
});

/** Throws a `TypeError` that names the first wrong option. */
export function readBranding(given: unknown): Branding {
  checkOptions(given, 'options');
  const envPrefix = (given.envPrefix ?? 'OTEL_MCP_').replace(/_?$/, '_');
  return { ...given, envPrefix, sessionEnv: given.sessionEnv ?? `${envPrefix}SESSION_ID` };
}
