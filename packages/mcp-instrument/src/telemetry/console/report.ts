import { Console } from 'node:console';
import type { Writable } from 'node:stream';
import type { WriteStream } from 'node:tty';
import { EVENT_NAMES } from '@x/otel-attributes';
import type { Fields } from './format.js';
import { LINES, type Line } from './lines.js';
import { Summary } from './summary.js';

const COLOURS: Record<Line['tone'], string> = { good: '32', bad: '31', neutral: '2', finding: '1;33' };

/** A client need not read its server's stderr, and what it leaves unread stays in our memory. */
const MAX_UNREAD_BYTES = 1 << 20;

/** The `console` protocol: a line for each request and finding, and a summary at the end. */
export class ConsoleReport {
  private readonly summary = new Summary();
  /** Unlike the stream, a Console survives a reader that has gone. */
  private readonly out: Console;
  private readonly coloured: boolean;
  private skipped = 0;

  constructor(private readonly stream: Writable & Partial<Pick<WriteStream, 'hasColors'>>) {
    this.out = new Console(stream);
    this.coloured = stream.hasColors?.() ?? false;
  }

  add(eventName: string | undefined, fields: Fields): void {
    if (eventName === EVENT_NAMES.REQUEST_FINISHED) this.summary.add(fields);
    const line = LINES.get(eventName)?.(fields);
    if (!line) return;
    if (this.stream.writableLength > MAX_UNREAD_BYTES) {
      this.skipped++;
      return;
    }
    const label = line.label.padEnd(9);
    const shown = this.coloured ? `\x1b[${COLOURS[line.tone]}m${label}\x1b[0m` : label;
    this.out.log(`${new Date().toTimeString().slice(0, 8)} ${shown} ${line.text}`);
  }

  finish(): void {
    const lines = this.summary.lines();
    if (this.skipped) lines.push('', `${this.skipped} lines were left out while nothing read stderr.`);
    if (lines.length) this.out.log(lines.join('\n'));
  }
}
