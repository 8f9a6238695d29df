import { context } from '@opentelemetry/api';
import { AsyncLocalStorageContextManager } from '@opentelemetry/context-async-hooks';
import { warnOnce } from '../../diagnostics.js';
import { registered, registeredLogsApi } from '../../sinks/otel/globals.js';
import type { Signal } from '../settings/table.js';

const SLOTS = { TRACES: 'trace', LOGS: 'logs', METRICS: 'metrics' } as const;

/** Whether the host has a provider for a signal, which then stays. */
export const hostProvides = (signal: Signal): boolean =>
  Boolean(registered()?.[SLOTS[signal]] ?? (signal === 'LOGS' && registeredLogsApi()));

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
 * Fills an empty slot. The API refuses when a copy of another version registered first, even a mere diagnostic logger,
 * and a plain install can give us such a copy. Every 1.x copy reads the same slots, so we then write it ourselves.
 */
export function provide<T>(slot: 'trace' | 'metrics' | 'context', value: T, register: (value: T) => boolean): void {
  if (!register(value)) Object.assign(registered() ?? {}, { [slot]: value });
}

/** Makes a request's span active in its handler, unless the host has seen to that. */
export function provideContext(): void {
  if (registered()?.context) return;
  provide('context', new AsyncLocalStorageContextManager(), (manager) =>
    context.setGlobalContextManager(manager.enable()),
  );
}
