import type { ContextManager } from '@opentelemetry/api';
import type { Analyser } from './analyse/analyser.js';
import type { Analysis, Finding, Subject } from './analyse/analysis.js';
import { guard, reportFault } from './diagnostics.js';
import { carrierOf } from './emit/parent.js';
import type { Providers } from './emit/providers.js';
import { RequestSignals } from './emit/request-signals.js';
import { processState } from './process-state.js';
import type { Ending, Observed } from './tap/record.js';

const SPAN_WAITS_MS = 250;
const FLUSH_WAITS_MS = 5000;
const NO_FINDINGS: readonly Finding[] = [];

/** Takes one request from the tap through analyse to emit. */
export class ObservedRequest implements Observed {
  readonly #analyser: Analyser;
  readonly #subject: Subject;
  readonly #signals: RequestSignals;
  readonly #contexts: ContextManager | undefined;

  constructor(analyser: Analyser, subject: Subject, providers: Providers) {
    this.#analyser = analyser;
    this.#subject = subject;
    this.#signals = new RequestSignals(subject, providers);
    this.#contexts = providers.contexts;
  }

  run<T>(work: () => T): T {
    const { context } = this.#signals;
    if (!context || !this.#contexts) return work();
    // Whatever the context manager does, the work runs once and only its own error comes out.
    let done: { value: T } | { error: unknown } | undefined;
    try {
      this.#contexts.with(context, function mcpInstrumentInContext() {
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

  end(ending: Ending): void {
    const analysis =
      guard('Analysing a request', () => this.#analyser.close(this.#subject, ending, this.#signals.spanContext)) ?? {};
    const { findings = NO_FINDINGS } = analysis;
    if (findings instanceof Promise) this.#finishLater(ending, analysis, findings);
    else this.#finish(ending, analysis, findings);
  }

  #finish(ending: Ending, analysis: Analysis, findings: readonly Finding[]): void {
    guard('Recording a request', () => this.#signals.finish(ending, analysis, findings));
  }

  /** The reply has gone out already. Only the span waits for the store, and not for long. */
  #finishLater(ending: Ending, analysis: Analysis, findings: Promise<readonly Finding[]>): void {
    let finished = false;
    const finish = (found: readonly Finding[]) => {
      if (finished) guard('Recording a request', () => this.#signals.report(found));
      else this.#finish(ending, analysis, found);
      finished = true;
    };
    const settled = new Promise<void>((resolve) => {
      const release = () => {
        clearTimeout(timer);
        processState.settling.delete(settled);
        resolve();
      };
      let timer = setTimeout(() => {
        finish(NO_FINDINGS);
        timer = setTimeout(release, FLUSH_WAITS_MS);
      }, SPAN_WAITS_MS);
      const failed = () => {
        reportFault('options.store');
        finish(NO_FINDINGS);
      };
      void findings.then(finish, failed).then(release);
    });
    processState.settling.add(settled);
  }
}
