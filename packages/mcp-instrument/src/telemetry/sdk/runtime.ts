import type { ContextManager } from '@opentelemetry/api';
import type { SignalHandlers } from '../../platform/signals/signals.js';
import type { Output } from '../../sinks/console/console-sink.js';
import type { Destination } from '../otlp/destination.js';
import type { OnResult, Sender } from '../otlp/sender.js';

/** What to do as a process nears its end. */
export interface ExitHandlers extends SignalHandlers {
  /** Leaves signals and stdin alone. */
  readonly exitOnly: boolean;
  onStdinEnd(): void;
  /** The event loop is empty. Work that this starts delays the exit. */
  onIdle(): void;
  /** The process exits as soon as this returns. */
  onExit(code: number, uncaught: unknown): void;
}

/** What export needs from the runtime. Node's is `platform/runtime.ts`, and the other is in `platform/web`. */
export interface Runtime {
  /** Warns if the answer is no. */
  canSend(destination: Destination): boolean;
  createSender(onResult: OnResult): Sender;
  createOutput(): Output;
  createContextManager(): ContextManager;
  /** Returns how to stop watching. A runtime without processes has no such function. */
  readonly watchExit?: (handlers: ExitHandlers) => () => void;
}
