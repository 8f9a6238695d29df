import { isMainThread } from 'node:worker_threads';
import type { ExitHandlers } from '../telemetry/sdk/runtime.js';
import { SignalWatch } from './signals/signals.js';

/** Watches every way out of the process, leaving the host's handlers and exit code alone. Returns how to stop. */
export function watchExit(handlers: ExitHandlers): () => void {
  const signals = handlers.exitOnly || !isMainThread ? undefined : new SignalWatch(handlers);
  let uncaught: unknown;
  const onUncaught = (error: unknown) => (uncaught = error);
  const onIdle = () => handlers.onIdle();
  // A client closes stdin first, and may then kill a server that lingers without a signal that it could catch.
  const onStdinEnd = () => handlers.onStdinEnd();
  const onExit = (code: number) => {
    signals?.noteExit();
    handlers.onExit(code, uncaught);
  };

  process.on('uncaughtExceptionMonitor', onUncaught).on('beforeExit', onIdle).on('exit', onExit);
  const stdin = handlers.exitOnly ? undefined : process.stdin.on('end', onStdinEnd);
  return () => {
    signals?.stop();
    process.off('uncaughtExceptionMonitor', onUncaught).off('beforeExit', onIdle).off('exit', onExit);
    stdin?.off('end', onStdinEnd);
  };
}
