import * as kinds from './kinds.js';

/** The three signals, as they are spelled in variable names. */
export const SIGNALS = ['TRACES', 'LOGS', 'METRICS'] as const;
export type Signal = (typeof SIGNALS)[number];

export interface Setting<T = unknown> {
  readonly kind: kinds.Kind<T>;
  /** As a user would type it. */
  readonly default?: string;
  /** Also has a `TRACES_`, `LOGS_` and `METRICS_` form, which wins. */
  readonly perSignal?: true;
  /** A wrong value turns the signal off, because falling back would send data where or how nobody asked. */
  readonly vital?: true;
}

const SAMPLERS = kinds.oneOf(
  'always_on',
  'always_off',
  'traceidratio',
  'parentbased_always_on',
  'parentbased_always_off',
  'parentbased_traceidratio',
);

/** Every variable, by its name after the prefix. */
export const SETTINGS = {
  ENABLED: { kind: kinds.flag, default: 'false' },
  TRACES_ENABLED: { kind: kinds.flag, default: 'true' },
  LOGS_ENABLED: { kind: kinds.flag, default: 'true' },
  METRICS_ENABLED: { kind: kinds.flag, default: 'true' },

  SESSION_ID: { kind: kinds.id },
  REQUIRE_SESSION: { kind: kinds.flag, default: 'false' },
  SERVICE_NAME: { kind: kinds.text },
  RESOURCE_ATTRIBUTES: { kind: kinds.attributes },

  PROTOCOL: {
    kind: kinds.oneOf('http/protobuf', 'http/json', 'grpc', 'console'),
    default: 'http/protobuf',
    perSignal: true,
    vital: true,
  },
  ENDPOINT: { kind: kinds.endpoint, perSignal: true, vital: true },
  HEADERS: { kind: kinds.headers, perSignal: true },
  TIMEOUT: { kind: kinds.seconds, default: '10', perSignal: true },
  COMPRESSION: { kind: kinds.oneOf('none', 'gzip', 'deflate'), default: 'none', perSignal: true },
  CERTIFICATE: { kind: kinds.pemFile, perSignal: true, vital: true },
  CLIENT_CERTIFICATE: { kind: kinds.pemFile, perSignal: true, vital: true },
  CLIENT_KEY: { kind: kinds.pemFile, perSignal: true, vital: true },
  INSECURE: { kind: kinds.flag, perSignal: true },

  TRACES_SAMPLER: { kind: SAMPLERS, default: 'parentbased_always_on' },
  TRACES_SAMPLER_ARG: { kind: kinds.ratio, default: '1' },

  BSP_MAX_QUEUE_SIZE: { kind: kinds.count, default: '2048' },
  BSP_MAX_EXPORT_BATCH_SIZE: { kind: kinds.count, default: '512' },
  BSP_SCHEDULE_DELAY: { kind: kinds.count, default: '5000' },
  BSP_EXPORT_TIMEOUT: { kind: kinds.count, default: '30000' },
  BLRP_MAX_QUEUE_SIZE: { kind: kinds.count, default: '2048' },
  BLRP_MAX_EXPORT_BATCH_SIZE: { kind: kinds.count, default: '512' },
  BLRP_SCHEDULE_DELAY: { kind: kinds.count, default: '1000' },
  BLRP_EXPORT_TIMEOUT: { kind: kinds.count, default: '30000' },
  METRIC_EXPORT_INTERVAL: { kind: kinds.count, default: '60000' },
  METRIC_EXPORT_TIMEOUT: { kind: kinds.count, default: '30000' },
  METRICS_TEMPORALITY: { kind: kinds.oneOf('cumulative', 'delta'), default: 'cumulative' },
  SHUTDOWN_TIMEOUT_MS: { kind: kinds.count, default: '5000' },
} as const satisfies Record<string, Setting>;

export type SettingName = keyof typeof SETTINGS;

/** A setting's parsed value, which may be `undefined` only if it has no default. */
export type Value<Name extends SettingName> =
  | NonNullable<ReturnType<(typeof SETTINGS)[Name]['kind']['parse']>>
  | ((typeof SETTINGS)[Name] extends { default: string } ? never : undefined);
