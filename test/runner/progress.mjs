import { relative } from 'node:path';

const SILENCE_MS = 10_000;

/** Outside a terminal, jest prints nothing until a file ends. This reporter names the files that are still running. */
export default class Progress {
  #running = new Set();
  #timer;

  onRunStart() {
    if (process.stderr.isTTY) return;
    this.#timer = setInterval(() => process.stderr.write(`RUNS ${[...this.#running].join(', ')}\n`), SILENCE_MS);
  }

  onTestFileStart({ path }) {
    this.#running.add(relative('.', path));
  }

  onTestFileResult({ path }) {
    this.#running.delete(relative('.', path));
    this.#timer?.refresh();
  }

  onRunComplete() {
    clearInterval(this.#timer);
  }
}
