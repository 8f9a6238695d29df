/** Lets a product put its own names on export. */
export interface TelemetryOptions {
  /** The prefix of every variable. Default: `OTEL_MCP_`. */
  readonly envPrefix?: string;
  /** The one variable that holds the session id. Default: the prefix and `SESSION_ID`. */
  readonly sessionEnv?: string;
  /** Goes in front of `session.id` and `run.id`, and names two more request metrics. */
  readonly namespace?: string;
  /** The service name when the environment gives none. Default: the host package's name. */
  readonly serviceName?: string;
}

/** The options, checked and with their defaults. */
export interface Branding extends TelemetryOptions {
  readonly envPrefix: string;
  readonly sessionEnv: string;
}

const VARIABLE = { pattern: /^[A-Za-z_]\w*$/, expected: 'made of letters, digits and underscores' };
const RULES = new Map([
  ['envPrefix', VARIABLE],
  ['sessionEnv', VARIABLE],
  ['namespace', { pattern: /^[A-Za-z][\w-]*(\.[\w-]+)*$/, expected: 'such as "acme" or "com.acme"' }],
  ['serviceName', { pattern: /\S/, expected: 'that is not blank' }],
]);

/** Throws a `TypeError` that names the first wrong option. */
export function readBranding(options: unknown): Branding {
  if (typeof options !== 'object' || options === null) throw new TypeError('startTelemetry takes an options object.');
  for (const [name, value] of Object.entries(options)) {
    const rule = RULES.get(name);
    if (!rule) {
      const known = [...RULES.keys()].join(', ');
      throw new TypeError(`startTelemetry has no option "${name}". It takes ${known}; variables set the rest.`);
    }
    if (value !== undefined && !(typeof value === 'string' && rule.pattern.test(value))) {
      throw new TypeError(`The option "${name}" must be a string ${rule.expected}.`);
    }
  }
  const given: TelemetryOptions = options;
  const envPrefix = (given.envPrefix ?? 'OTEL_MCP_').replace(/_?$/, '_');
  return { ...given, envPrefix, sessionEnv: given.sessionEnv ?? `${envPrefix}SESSION_ID` };
}
