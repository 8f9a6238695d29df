import { NO_FINDINGS, type Finding, type FindingBase, type Outlet } from '@x/trackers';
import { guard, reportFault } from './diagnostics.js';
import { processState } from './process-state.js';
import type { RequestFacts, RequestRecord, Sink } from './record.js';

const RECORD_WAITS_MS = 250;
const FLUSH_WAITS_MS = 5000;
const RECORDING = 'Recording a request';

/** Hands one request's record, and whatever comes to light later, to the sinks. It holds none of the messages. */
export class Delivery implements Outlet {
  readonly #request: RequestFacts;
  readonly #signals: Sink;

  /** `signals` is the request's own sink. The process's sinks are added to it. */
  constructor(request: RequestFacts, signals: Sink) {
    this.#request = request;
    this.#signals = signals;
  }

  write(draft: RequestRecord, findings: readonly Finding[] | Promise<readonly Finding[]>): void {
    if (findings instanceof Promise) {
      this.#writeLater(draft, findings);
      return;
    }
    const record = findings.length > 0 ? { ...draft, findings } : draft;
    guard(RECORDING, () => this.#signals.write(record));
    for (const sink of processState.sinks) guard(RECORDING, () => sink.write(record));
  }

  report(finding: FindingBase): void {
    const addendum = { request: this.#request, tool: finding.tool, spend: undefined, findings: [finding as Finding] };
    for (const sink of [this.#signals, ...processState.sinks]) guard(RECORDING, () => sink.amend(addendum));
  }

  /** The reply has gone out already. Only the record waits for the store, and not for long. */
  #writeLater(draft: RequestRecord, found: Promise<readonly Finding[]>): void {
    let written = false;
    const write = (findings: readonly Finding[]) => {
      if (written) for (const finding of findings) this.report(finding);
      else this.write(draft, findings);
      written = true;
      processState.unwritten.delete(writeNow);
    };
    const writeNow = () => write(NO_FINDINGS);
    processState.unwritten.add(writeNow);
    const settled = new Promise<void>((resolve) => {
      const release = () => {
        clearTimeout(timer);
        processState.settling.delete(settled);
        resolve();
      };
      let timer = setTimeout(() => {
        writeNow();
        timer = setTimeout(release, FLUSH_WAITS_MS);
      }, RECORD_WAITS_MS);
      const failed = () => {
        reportFault('options.store');
        writeNow();
      };
      void found.then(write, failed).then(release);
    });
    processState.settling.add(settled);
  }
}
