import type { Eventually } from '@x/registry';
import { NO_FINDINGS, type Finding, type FindingBase } from '@x/trackers';
import type { LateOutlet } from './analyse/tool-call.js';
import { guard, reportFault } from './diagnostics.js';
import { withoutHolding } from './platform/timers.js';
import { processState } from './process-state.js';
import type { Addendum, RequestFacts, RequestRecord, Sink, Spend } from './record.js';

const RECORD_WAITS_MS = 250;
const FLUSH_WAITS_MS = 5000;
const RECORDING = 'Recording a request';

const writeTo = (sink: Sink, record: RequestRecord) => guard(RECORDING, () => sink.write(record));

/** Hands one request's record, and whatever comes to light later, to the sinks. It holds none of the messages. */
export class Delivery implements LateOutlet {
  readonly #request: RequestFacts;
  #server: Addendum['server'];
  #caller: Addendum['caller'];
  readonly #signals: Sink;
  readonly #sinks: readonly Sink[];

  /** `signals` is the request's own sink, and `sinks` are those of its options. The process's come on top. */
  constructor(request: RequestFacts, signals: Sink, sinks: readonly Sink[]) {
    this.#request = request;
    this.#signals = signals;
    this.#sinks = sinks;
  }

  write(draft: RequestRecord, findings: Eventually<readonly Finding[]>): void {
    this.#server = draft.server;
    this.#caller = draft.caller;
    if (findings instanceof Promise) {
      this.#writeLater(draft, findings);
      return;
    }
    const record = findings.length > 0 ? { ...draft, findings } : draft;
    writeTo(this.#signals, record);
    for (const sink of this.#sinks) writeTo(sink, record);
    if (processState.sinks.size > 0) for (const sink of processState.sinks) writeTo(sink, record);
  }

  report(finding: FindingBase): void {
    this.#amend(finding.tool, undefined, [finding as Finding]);
  }

  reportAll(found: Eventually<readonly Finding[]>): void {
    const report = (findings: readonly Finding[]) => findings.forEach((finding) => this.report(finding));
    if (found instanceof Promise) this.#await(found, report);
    else report(found);
  }

  spent(tool: string, spend: Spend): void {
    this.#amend(tool, spend, NO_FINDINGS);
  }

  #amend(tool: string, spend: Spend | undefined, findings: readonly Finding[]): void {
    const addendum: Addendum = {
      request: this.#request,
      server: this.#server,
      tool,
      caller: this.#caller,
      spend,
      findings,
    };
    for (const sink of [this.#signals, ...this.#sinks, ...processState.sinks])
      guard(RECORDING, () => sink.amend(addendum));
  }

  /** The reply has gone out already. Only the record waits for the store, and not for long. */
  #writeLater(draft: RequestRecord, found: Promise<readonly Finding[]>): void {
    let written = false;
    const write = (findings: readonly Finding[]) => {
      if (written) this.reportAll(findings);
      else this.write(draft, findings);
      written = true;
      processState.unwritten.delete(writeNow);
    };
    const writeNow = () => write(NO_FINDINGS);
    processState.unwritten.add(writeNow);
    this.#await(found, write, writeNow);
  }

  /** Lets `flush()` wait for a store's answer, for a limited time. `onSlow` is called if that takes over 250 ms. */
  #await(found: Promise<readonly Finding[]>, take: (findings: readonly Finding[]) => void, onSlow?: () => void): void {
    const settled = new Promise<void>((resolve) => {
      const release = () => {
        clearTimeout(timer);
        processState.settling.delete(settled);
        resolve();
      };
      let timer = setTimeout(() => {
        onSlow?.();
        timer = withoutHolding(setTimeout(release, FLUSH_WAITS_MS));
      }, RECORD_WAITS_MS);
      const failed = () => {
        reportFault('options.store');
        take(NO_FINDINGS);
      };
      void found.then(take, failed).then(release);
    });
    processState.settling.add(settled);
  }
}
