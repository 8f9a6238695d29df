import type { Addendum, Crash, Notice, RequestRecord, Sink } from '../../record.js';
import { Summary } from '../../report/summary.js';
import { failureTable, toolTable } from '../../report/tables.js';
import { lateEntry, requestEntry } from '../entries.js';
import { isNews } from '../finding-names.js';
import { crashLine, findingLine, requestLine, type Line } from './lines.js';

const COLOURS: Record<Line['tone'], string> = { good: '32', bad: '31', neutral: '2', finding: '1;33' };

/** Where the console's text goes. */
export interface Output {
  readonly coloured: boolean;
  /** Whether so much is unread that a line had better be left out. */
  readonly congested: boolean;
  write(text: string): void;
  /** Blocks until all is written or `performance.now()` reaches the deadline. */
  finish(deadline: number): void;
}

/** The `console` protocol: a line for each request and finding, and a summary at the end. */
export class ConsoleSink implements Sink {
  readonly #summary = new Summary({ tools: 200, failures: 1000, findings: 0 });
  readonly #output: Output;
  #skipped = 0;

  constructor(output: Output) {
    this.#output = output;
  }

  write(record: RequestRecord): void {
    this.#summary.add(requestEntry(record));
    this.#print(requestLine(record));
    this.#printFindings(record);
  }

  amend(addendum: Addendum): void {
    this.#summary.add(lateEntry(addendum));
    this.#printFindings(addendum);
  }

  notice(notice: Notice): void {
    if (isNews(notice)) this.#print(findingLine(notice));
  }

  /** Prints the summary, after a line for the crash if there was one. */
  finish(deadline: number, crash?: Crash): void {
    if (crash) this.#print(crashLine(crash));
    const tables = [toolTable(this.#summary), failureTable(this.#summary)];
    const lines = tables.flatMap((table) => (table.length > 0 ? ['', ...table] : []));
    if (this.#skipped) lines.push('', `${this.#skipped} lines were left out while nothing read stderr.`);
    if (lines.length) this.#output.write(`${lines.join('\n')}\n`);
    this.#output.finish(deadline);
  }

  #printFindings({ findings }: Addendum): void {
    for (const finding of findings) if (isNews(finding)) this.#print(findingLine(finding));
  }

  #print({ label, tone, text }: Line): void {
    const output = this.#output;
    if (output.congested) {
      this.#skipped++;
      return;
    }
    const shown = output.coloured ? `\x1b[${COLOURS[tone]}m${label.padEnd(9)}\x1b[0m` : label.padEnd(9);
    output.write(`${new Date().toTimeString().slice(0, 8)} ${shown} ${text}\n`);
  }
}
