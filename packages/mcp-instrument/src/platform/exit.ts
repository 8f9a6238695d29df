/** What to do as a process nears its end. */
export interface ExitHandlers {
  /** Leaves signals and stdin alone. */
  readonly exitOnly: boolean;
  /** The end is likely, but is the host's to decide. */
  onWarning(cause: 'stdin' | 'signal'): void;
  /** The event loop is empty. Work that this starts delays the exit. */
  onIdle(): void;
  /** A signal came that the host does not handle. The process dies of it when this settles. */
  onKill(): Promise<void>;
  /** The process exits as soon as this returns. */
  onExit(code: number, uncaught: unknown): void;
}

/** Long enough for a signal that a host's handler raises again to come back through the event loop. */
const STEP_ASIDE_MS = 20;

function watchSignal(signal: NodeJS.Signals, handlers: ExitHandlers): () => void {
  let watching = true;
  const listen = () => {
    if (watching && !process.listeners(signal).includes(onSignal)) process.prependListener(signal, onSignal);
  };
  const listenIfAlone = () => process.listenerCount(signal) || listen();
  const unwatch = () => {
    watching = false;
    process.off(signal, onSignal);
  };

  function onSignal() {
    if (process.listenerCount(signal) === 1) {
      // A second Ctrl-C kills at once.
      unwatch();
      void handlers.onKill().then(() => process.kill(process.pid, signal));
      return;
    }
    handlers.onWarning('signal');
    // Handlers such as signal-exit act only if they are alone, and then remove themselves and raise the signal again.
    // So we stay out of sight while they run, and are back in time to catch it.
    process.off(signal, onSignal).on('removeListener', listenIfAlone);
    setTimeout(() => {
      process.off('removeListener', listenIfAlone);
      listen();
    }, STEP_ASIDE_MS);
  }

  listen();
  return unwatch;
}

/** Watches every way out of the process, leaving the host's handlers and exit code alone. Returns how to stop. */
export function watchExit(handlers: ExitHandlers): () => void {
  let uncaught: unknown;
  const onUncaught = (error: unknown) => (uncaught = error);
  const onExit = (code: number) => handlers.onExit(code, uncaught);
  const onIdle = () => handlers.onIdle();
  // A client closes stdin first, and may then kill a server that lingers without a signal that it could catch.
  const onStdinEnd = () => handlers.onWarning('stdin');

  const signals = handlers.exitOnly ? [] : [watchSignal('SIGINT', handlers), watchSignal('SIGTERM', handlers)];
  process.on('uncaughtExceptionMonitor', onUncaught).on('beforeExit', onIdle).on('exit', onExit);
  const stdin = handlers.exitOnly ? undefined : process.stdin.on('end', onStdinEnd);
  return () => {
    for (const unwatch of signals) unwatch();
    process.off('uncaughtExceptionMonitor', onUncaught).off('beforeExit', onIdle).off('exit', onExit);
    stdin?.off('end', onStdinEnd);
  };
}
