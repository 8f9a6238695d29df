import { EVENT_NAMES } from '@x/otel-attributes';
import type { Fields } from './format.js';
import { LINES, type Line } from './lines.js';
import type { Output } from './stderr.js';
import { Summary } from './summary.js';

const COLOURS: Record<Line['tone'], string> = { good: '32', bad: '31', neutral: '2', finding: '1;33' };

/** The `console` protocol: a line for each request and finding, and a summary at the end. */
export class ConsoleReport {
  private readonly summary = new Summary();
  private readonly findings: Line[] = [];
  private skipped = 0;

  constructor(private readonly output: Output) {}

  add(eventName: string | undefined, fields: Fields): void {
    const line = LINES.get(eventName)?.(fields);
    if (!line) return;
    if (eventName === EVENT_NAMES.REQUEST_FINISHED) {
      this.summary.add(fields);
      this.print(line);
      this.printFindings();
    } else {
      // A finding is emitted just before its request's end, and reads better below it.
      this.findings.push(line);
      queueMicrotask(() => this.printFindings());
    }
  }

  finish(deadline: number): void {
    this.printFindings();
    const lines = this.summary.lines();
    if (this.skipped) lines.push('', `${this.skipped} lines were left out while nothing read stderr.`);
    if (lines.length) this.output.write(`${lines.join('\n')}\n`);
    this.output.finish(deadline);
  }

  private printFindings(): void {
    for (const line of this.findings.splice(0)) this.print(line);
  }

  private print({ label, tone, text }: Line): void {
    if (this.output.congested) {
      this.skipped++;
      return;
    }
    const shown = this.output.coloured ? `\x1b[${COLOURS[tone]}m${label.padEnd(9)}\x1b[0m` : label.padEnd(9);
    this.output.write(`${new Date().toTimeString().slice(0, 8)} ${shown} ${text}\n`);
  }
}
