import { close, fstatSync, mkdirSync, openSync, write, writeSync } from 'node:fs';
import { join } from 'node:path';
import { warnAtOnce } from '../diagnostics.js';
import { crashOf, endOpenWork, stopWaitingForStore } from '../last-calls.js';
import { processState } from '../process-state.js';
import { journalFolder, MAX_FILE_BYTES, newFileName, prune } from './journal-folder.js';

export { journalFolder };

const WRITE_EVERY_MS = 200;
const MAX_FILE_AGE_MS = 86_400_000;
/** A burst is written before its time once this much waits. With `MAX_WAITING_CHARS`, more is dropped. */
const BATCH_CHARS = 256 << 10;
const MAX_WAITING_CHARS = 16 << 20;

interface OpenFile {
  readonly fd: number;
  readonly openedAt: number;
  /** Where the next batch goes. Writing a batch there twice does no harm, which exit relies on. */
  end: number;
}

let watchesExit = false;

/** The calls that are open when the process ends belong in every journal. */
function watchExit(): void {
  if (watchesExit) return;
  watchesExit = true;
  let uncaught: unknown;
  process.on('uncaughtExceptionMonitor', (error) => (uncaught = error));
  process.on('exit', (code) => {
    endOpenWork(crashOf(code, uncaught));
    stopWaitingForStore();
  });
}

/** This process's own file in a journal. Lines are written in batches, off the path of a request. */
export class JournalFile {
  readonly #folder: string;
  readonly #preamble: () => string;
  #file: OpenFile | undefined;
  #waiting = '';
  #writing:
    { readonly file: OpenFile; readonly bytes: Buffer; readonly at: number; readonly done: Promise<void> } | undefined;
  #timer: NodeJS.Timeout | undefined;
  #ending = false;
  /** A batch was lost, and the file may end in half a line. */
  #broken = false;

  /** `preamble` gives the lines that a file has to start with in order to stand alone. */
  constructor(folder: string, preamble: () => string) {
    this.#folder = folder;
    this.#preamble = preamble;
    processState.flushers.add(() => this.flush());
    processState.beforeExit.add(() => this.#writeAtOnce());
    watchExit();
  }

  append(line: string): void {
    if (this.#waiting.length > MAX_WAITING_CHARS) {
      this.#warn('the disk is too slow');
      return;
    }
    this.#waiting += `${line}\n`;
    if (this.#ending) this.#writeAtOnce();
    else if (this.#waiting.length >= BATCH_CHARS && !this.#writing) this.#writeSoon();
    else this.#schedule();
  }

  /** Resolves when all that was appended so far has been written, or lost. */
  async flush(): Promise<void> {
    await this.#writing?.done;
    this.#writeSoon();
    await this.#writing?.done;
  }

  #schedule(): void {
    if (this.#timer) return;
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      // Shutting export down also runs the exit hooks. If the process lives on, writing goes back to batches.
      this.#ending = false;
      this.#writeSoon();
    }, WRITE_EVERY_MS).unref();
  }

  #writeSoon(): void {
    const batch = this.#writing ? undefined : this.#takeBatch();
    if (!batch) return;
    const { file, bytes, at } = batch;
    const done = new Promise<void>((resolve) => {
      write(file.fd, bytes, 0, bytes.length, at, (error, written) => {
        this.#writing = undefined;
        this.#checkWrite(batch, error ?? written);
        if (this.#waiting) this.#schedule();
        resolve();
      });
    });
    this.#writing = { ...batch, done };
  }

  /** For a process that is about to end, whose event loop will not run again. */
  #writeAtOnce(): void {
    this.#ending = true;
    this.#schedule();
    for (const batch of [this.#writing, this.#takeBatch()]) {
      if (!batch) continue;
      try {
        this.#checkWrite(batch, writeSync(batch.file.fd, batch.bytes, 0, batch.bytes.length, batch.at));
      } catch (error) {
        this.#checkWrite(batch, error as Error);
      }
    }
  }

  #checkWrite({ file, bytes, at }: { file: OpenFile; bytes: Buffer; at: number }, outcome: Error | number): void {
    if (outcome === bytes.length) return;
    if (file.end === at + bytes.length) file.end = at + (typeof outcome === 'number' ? outcome : 0);
    this.#broken = true;
    this.#warn(typeof outcome === 'number' ? 'ENOSPC' : outcome);
  }

  /** Takes what waits, and reserves its place in the file. */
  #takeBatch(): { file: OpenFile; bytes: Buffer; at: number } | undefined {
    const lines = this.#waiting;
    if (!lines) return undefined;
    this.#waiting = '';
    try {
      const before = this.#file;
      const file = this.#currentFile();
      const restart = this.#broken || (before !== undefined && file !== before);
      const bytes = Buffer.from(restart ? `\n${this.#preamble()}${lines}`.slice(file.end > 0 ? 0 : 1) : lines);
      this.#broken = false;
      return { file, bytes, at: (file.end += bytes.length) - bytes.length };
    } catch (error) {
      this.#broken = true;
      this.#warn(error as Error);
      return undefined;
    }
  }

  #currentFile(): OpenFile {
    const [file, now] = [this.#file, Date.now()];
    // A file with no links has been deleted, by its owner or by another writer that needed the room.
    const isFit = (it: OpenFile) =>
      it.end < MAX_FILE_BYTES && now - it.openedAt < MAX_FILE_AGE_MS && fstatSync(it.fd).nlink > 0;
    if (file && (this.#writing || isFit(file))) return file;
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    prune(this.#folder, now);
    this.#file = { fd: openSync(join(this.#folder, newFileName()), 'wx', 0o600), openedAt: now, end: 0 };
    if (file) close(file.fd, () => undefined);
    return this.#file;
  }

  #warn(cause: NodeJS.ErrnoException | string): void {
    warnAtOnce(
      'OTEL_MCP_JOURNAL_FAILED',
      `The journal can't be written (${typeof cause === 'string' ? cause : (cause.code ?? 'an error')}), so entries are lost; ` +
        'requests are not affected. Free some space, or give a folder that this user may write to.',
    );
  }
}
