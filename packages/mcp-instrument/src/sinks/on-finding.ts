import { reportFault } from '../diagnostics.js';
import { processState } from '../process-state.js';
import type { Addendum, CallerFacts, Notice, Sink } from '../record.js';
import { isNews, namesOf, type AnyFinding } from './finding-names.js';

/** What `onFinding` is given. `kind` tells the findings apart. */
export type ReportedFinding = AnyFinding & {
  /** The name of its span event and log event. */
  readonly event: string;
  /** What happened, for people. */
  readonly message: string;
  /** Absent for a finding that is about no tool call. */
  readonly caller: CallerFacts | undefined;
};

/** Hands each finding to the host's `onFinding`, in a later turn of the event loop than the reply. */
export class FindingSink implements Sink {
  constructor(private readonly callback: (finding: ReportedFinding) => unknown) {}

  write(record: Addendum): void {
    this.amend(record);
  }

  amend({ findings, caller }: Addendum): void {
    for (const finding of findings) this.#report(finding, caller);
  }

  notice(notice: Notice): void {
    this.#report(notice, undefined);
  }

  #report(found: AnyFinding, caller: CallerFacts | undefined): void {
    if (!isNews(found)) return;
    const { event, sentence } = namesOf(found);
    const finding = structuredClone({ ...found, event, message: sentence(found), caller });
    const called = new Promise<void>((resolve) => {
      setTimeout(() => {
        processState.settling.delete(called);
        // `flush()` waits for the call, but not for a promise that it returns.
        new Promise((done) => done(this.callback(finding))).catch(() => reportFault('options.onFinding'));
        resolve();
      });
    });
    processState.settling.add(called);
  }
}
