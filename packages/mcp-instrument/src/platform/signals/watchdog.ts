import type { Worker } from 'node:worker_threads';
import { blockFor, blockWhile, noteInterrupt, sharedCells } from '../blocking.js';
import { startWorker } from '../worker.js';
import { FATAL_SIGNALS, INTERRUPT, RELEASED, STARTING, WATCHING } from './watchdog-state.js';
import type { FatalSignal, WatchdogState } from './watchdog-state.js';

declare const WATCHDOG_THREAD_SOURCE: string;

const ANSWER_WITHIN_MS = 1000;
const FOR_EVER = 2n ** 63n - 1n;

/**
 * A signal listener runs only when the event loop turns, so ours would make a process that is stuck in a loop
 * impossible to end. This thread sees the signals too, and steps in when the main thread doesn't react.
 */
export class Watchdog {
  private readonly state: WatchdogState = {
    phase: sharedCells(1),
    hostListens: sharedCells(FATAL_SIGNALS.length),
    responsiveAt: new BigInt64Array(new SharedArrayBuffer(8)),
  };
  private worker?: Worker;

  /** `onBlocked` runs in the middle of the host's code, and removes our listeners. The process then dies of the signal. */
  start(onBlocked: () => void): void {
    // The thread uses a private part of Node. Bun crashes on it, and the permission model is there to forbid the like.
    if (process.versions.bun || process.versions.deno || 'permission' in process) return;
    const interrupt = (signal: FatalSignal) => {
      const { worker } = this;
      this.worker = undefined;
      noteInterrupt();
      onBlocked();
      // Raised from here, Node would first wait for the inspector session to end.
      worker?.postMessage(signal);
      blockFor(ANSWER_WITHIN_MS);
    };
    Object.assign(globalThis, { [Symbol.for(INTERRUPT)]: interrupt });
    try {
      this.worker = startWorker(WATCHDOG_THREAD_SOURCE, { execArgv: ['--expose-internals'], workerData: this.state });
      this.worker.on('message', () => this.noteResponsive()).on('error', () => (this.worker = undefined));
      this.worker.unref();
    } catch {
      // No thread could start. Signals work as long as the event loop turns.
    }
  }

  setHostListens(signal: FatalSignal, listens: boolean): void {
    Atomics.store(this.state.hostListens, FATAL_SIGNALS.indexOf(signal), Number(listens));
  }

  noteResponsive(): void {
    Atomics.store(this.state.responsiveAt, 0, process.hrtime.bigint());
  }

  /** The process is ending, so the last export may block it. */
  standDown(): void {
    Atomics.store(this.state.responsiveAt, 0, FOR_EVER);
  }

  /** Returns when the thread no longer catches signals. */
  release(): void {
    const { worker, state } = this;
    this.worker = undefined;
    this.standDown();
    if (!worker || Atomics.compareExchange(state.phase, 0, STARTING, RELEASED) === STARTING) return;
    worker.postMessage(undefined);
    blockWhile(state.phase, WATCHING, ANSWER_WITHIN_MS);
  }
}
