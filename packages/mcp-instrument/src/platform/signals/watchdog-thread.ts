// The watchdog thread's program. The build turns it into the string WATCHDOG_THREAD_SOURCE.
import { Session } from 'node:inspector';
import { createRequire } from 'node:module';
import { constants } from 'node:os';
import { parentPort, workerData } from 'node:worker_threads';
import { FATAL_SIGNALS, INTERRUPT, RELEASED, STARTING, WATCHING } from './watchdog-state.js';
import type { FatalSignal, WatchdogState } from './watchdog-state.js';

const INTERRUPT_AFTER_MS = 1000;
const KILL_AFTER_MS = 3000;
/** The main thread may have taken a signal this long before this thread gets to it. */
const HEAD_START_NS = 500_000_000n;

interface SignalHandle {
  onsignal: () => void;
  start(number: number): void;
  close(): void;
}

/**
 * Node gives a worker no public way to see a signal. Removing the main thread's listener once its loop stalls is no
 * substitute, since that drops a signal which is already waiting. If this private class moves, the thread ends quietly
 * and the tests of a blocked event loop fail.
 */
const { internalBinding } = createRequire(process.execPath)('internal/test/binding') as {
  internalBinding: (name: 'signal_wrap') => { Signal: new () => SignalHandle };
};
const { Signal } = internalBinding('signal_wrap');
const { phase, hostListens, responsiveAt } = workerData as WatchdogState;
const handles: SignalHandle[] = [];

/** The inspector runs code in a thread that is busy with JavaScript. No port is opened for it. */
function interrupt(signal: FatalSignal): void {
  const session = new Session();
  session.connectToMainThread();
  session.post('Runtime.evaluate', { expression: `globalThis[Symbol.for('${INTERRUPT}')]('${signal}')` });
}

function onSignal(signal: FatalSignal): void {
  // With a listener of the host's, the bare process would wait for its event loop too.
  if (Atomics.load(hostListens, FATAL_SIGNALS.indexOf(signal))) return;
  const since = process.hrtime.bigint() - HEAD_START_NS;
  const ifBlocked = (act: () => void) => () => {
    if (Atomics.load(responsiveAt, 0) < since) act();
  };
  const kill = () => process.kill(process.pid, 'SIGKILL');
  parentPort?.postMessage('ping');
  setTimeout(
    ifBlocked(() => interrupt(signal)),
    INTERRUPT_AFTER_MS,
  );
  // Nothing interrupts a native call such as `execSync`, and while the main thread listens, only SIGKILL is fatal.
  setTimeout(ifBlocked(kill), KILL_AFTER_MS);
}

/** Gives the signals their default effect back, and raises the one that is given. */
function release(signal: FatalSignal | undefined): void {
  for (const handle of handles) handle.close();
  Atomics.store(phase, 0, RELEASED);
  Atomics.notify(phase, 0);
  if (signal) process.kill(process.pid, signal);
}

if (Atomics.compareExchange(phase, 0, STARTING, WATCHING) === STARTING) {
  parentPort?.once('message', release);
  for (const signal of FATAL_SIGNALS) {
    const handle = new Signal();
    handle.onsignal = () => onSignal(signal);
    handle.start(constants.signals[signal]);
    handles.push(handle);
  }
}
