import type { ContextManager } from '@opentelemetry/api';
import type { Analyser } from './analyse/analyser.js';
import { Delivery } from './delivery.js';
import { reportFault } from './diagnostics.js';
import type { InstrumentOptions } from './options.js';
import type { Sink } from './record.js';
import { runAsCall } from './running-call.js';
import { CallContext } from './sinks/otel/call-context.js';
import { carrierOf } from './sinks/otel/parent.js';
import type { Providers } from './sinks/otel/providers.js';
import { RequestSignals } from './sinks/otel/request-signals.js';
import type { Ending, Observed } from './tap/wire/exchange.js';

/** Takes one request from its source through analyse to the sinks. */
export class MonitoredRequest implements Observed {
  readonly #analyser: Analyser;
  readonly #signals: RequestSignals;
  readonly #sinks: readonly Sink[];
  readonly #contexts: ContextManager | undefined;

  /** `sinks` are those that the options ask for, beside OpenTelemetry. */
  constructor(analyser: Analyser, providers: Providers, options: InstrumentOptions, sinks: readonly Sink[]) {
    this.#analyser = analyser;
    this.#signals = new RequestSignals(analyser.facts, providers, options);
    this.#contexts = providers.contexts;
    this.#sinks = sinks;
  }

  run<T>(work: () => T): T {
    const { facts, reports } = this.#analyser;
    const contexts = this.#contexts;
    const handles = facts.side === 'server';
    if (!contexts) return handles ? runAsCall(reports, work) : work();
    const { span, parent } = this.#signals;
    if (!handles && !span) return work();
    // Whatever the context manager does, the work runs once and only its own error comes out.
    let done: { value: T } | { error: unknown } | undefined;
    try {
      const context = new CallContext(parent ?? contexts.active(), span, handles ? reports : undefined);
      contexts.with(context, function mcpInstrumentInContext() {
        try {
          done ??= { value: work() };
        } catch (error) {
          done = { error };
        }
      });
    } catch {
      reportFault('The context manager');
    }
    done ??= { value: work() };
    if ('error' in done) throw done.error;
    return done.value;
  }

  carrier(): Record<string, string> | undefined {
    const { spanContext } = this.#signals;
    return spanContext && carrierOf(spanContext);
  }

  lateResults(): (result: unknown) => void {
    const { call } = this.#analyser;
    return (result) => call?.lateResult(result);
  }

  end(ending: Ending | undefined): void {
    if (!ending) {
      this.#signals.uncount();
      return;
    }
    const delivery = new Delivery(this.#analyser.facts, this.#signals, this.#sinks);
    try {
      const { record, findings } = this.#analyser.close(ending, this.#signals.spanContext, delivery);
      delivery.write(record, findings);
    } catch {
      reportFault('Analysing a request');
      this.#signals.abandon();
    }
  }
}
