import { warnAtOnce } from '../../diagnostics.js';
import type { Exporters } from '../../process-state.js';
import type { Destination } from '../otlp/destination.js';
import type { Signal } from '../settings/table.js';

/** How each signal's last export went. Tells the user of every new kind of loss. */
export class Health {
  private readonly succeeded = new Map<Signal | 'console', boolean>();

  get state(): ReturnType<Exporters['health']> {
    if (!this.succeeded.size) return 'untried';
    return [...this.succeeded.values()].every(Boolean) ? 'ok' : 'failing';
  }

  set(signal: Signal | 'console', succeeded: boolean): void {
    this.succeeded.set(signal, succeeded);
  }

  exported({ signal, variable, protocol, url }: Destination, failure: string | undefined, retrying = false): void {
    this.set(signal, !failure);
    if (!failure) return;
    const how = `${protocol} ${url.startsWith('https:') ? 'with' : 'without'} TLS`;
    warnAtOnce(
      'OTEL_MCP_EXPORT_FAILED',
      `Export failed (${failure}), so telemetry ${retrying ? 'may be' : 'is'} lost; requests are not affected. ` +
        `Check that the collector at ${variable} is up and takes ${how}, and check the headers and certificates.`,
      `${variable} ${failure}`,
    );
  }

  overflowed(signal: Signal, variable: string): void {
    this.set(signal, false);
    warnAtOnce(
      'OTEL_MCP_QUEUE_FULL',
      `Some ${signal.toLowerCase()} are dropped, because they come faster than the collector takes them. ` +
        `Check the collector, or raise ${variable}.`,
      signal,
    );
  }
}
