import { context, metrics, trace, type ContextManager } from '@opentelemetry/api';
import { logs } from '@opentelemetry/api-logs';
import { warnOnce } from '../../diagnostics.js';
import { registered, registeredLogsApi } from '../../sinks/otel/globals.js';
import type { Signal } from '../settings/table.js';

/** For each kind of global: its API, the method that registers one, and its slot in the API's registration. */
const GLOBALS = {
  TRACES: { api: trace, method: 'setGlobalTracerProvider', slot: 'trace' },
  METRICS: { api: metrics, method: 'setGlobalMeterProvider', slot: 'metrics' },
  LOGS: { api: logs, method: 'setGlobalLoggerProvider', slot: 'logs' },
  CONTEXT: { api: context, method: 'setGlobalContextManager', slot: 'context' },
} as const;

/** Whether the host has a provider for a signal, which then stays. */
export const hostProvides = (signal: Signal): boolean =>
  Boolean(registered()?.[GLOBALS[signal].slot] ?? (signal === 'LOGS' && registeredLogsApi()));

/** Says that a signal's OTLP settings don't apply. */
export function warnOfHostProvider(signal: Signal): void {
  const name = signal.toLowerCase();
  warnOnce(
    'OTEL_MCP_HOST_PROVIDER',
    `The host has its own provider for ${name}, so they go there and not where the export settings say. ` +
      `If that is intended, set the ${signal}_ENABLED setting to false.`,
    signal,
  );
}

/**
 * Registers a provider until the host registers its own, which the API alone would refuse. `onReplaced` is then called.
 * Returns how to take ours out again.
 */
export function provide(kind: keyof typeof GLOBALS, provider: object, onReplaced?: () => void): () => void {
  const { api, method, slot } = GLOBALS[kind];
  const methods = api as unknown as Record<typeof method, (provider: object) => unknown>;
  const register = methods[method];
  // The API refuses when a copy of another version registered first, even a mere diagnostic logger, and a plain install
  // can give us such a copy. Every 1.x copy reads the same slots, so we then write the slot ourselves.
  if (!register.call(api, provider)) Object.assign(registered() ?? {}, { [slot]: provider });

  let withdrawn = false;
  const withdraw = () => {
    if (withdrawn) return;
    withdrawn = true;
    methods[method] = register;
    api.disable();
  };
  methods[method] = (theirs) => {
    withdraw();
    onReplaced?.();
    return register.call(api, theirs);
  };
  return withdraw;
}

/** Makes a request's span active in its handler, unless the host has seen to that. */
export function provideContext(create: () => ContextManager): void {
  if (!registered()?.context) provide('CONTEXT', create().enable());
}
