import { FATAL_SIGNALS, type FatalSignal } from './watchdog-state.js';
import { Watchdog } from './watchdog.js';

export interface SignalHandlers {
  /** A signal came that the process may survive. */
  onHandled(signal: FatalSignal): void;
  /** A signal came that ends the process. Microtasks run before `onKill`, but no I/O or timer does. */
  beforeKill(): void;
  /** The process dies as soon as this returns. Until `allowKill` is called, further signals are ignored. */
  onKill(allowKill: () => void): void;
}

/** Long enough for a signal that a host's handler raises again to come back through the event loop. */
const STEP_ASIDE_MS = 20;

/** Listens for the signals that end a process, and leaves the host's handlers and the way it ends as they are. */
export class SignalWatch {
  private readonly watchdog = new Watchdog();
  private readonly listeners = new Map(FATAL_SIGNALS.map((signal) => [signal, () => this.onSignal(signal)]));
  /** The signals for which our listener is away while the host's run. */
  private readonly aside = new Set<FatalSignal>();
  private stopped = false;

  constructor(private readonly handlers: SignalHandlers) {
    for (const signal of FATAL_SIGNALS) {
      this.watchdog.setHostListens(signal, process.listenerCount(signal) > 0);
      this.listen(signal);
    }
    process.on('newListener', this.onListenerAdded).on('removeListener', this.onListenerRemoved);
    if (!isInit()) this.watchdog.start(() => this.finish());
  }

  /** The process is exiting, and keeps its exit code whatever signal comes. */
  noteExit(): void {
    this.watchdog.standDown();
  }

  readonly stop = (): void => {
    this.stopped = true;
    process.off('newListener', this.onListenerAdded).off('removeListener', this.onListenerRemoved);
    this.watchdog.release();
    for (const [signal, listener] of this.listeners) process.off(signal, listener);
  };

  private listen(signal: FatalSignal): void {
    const listener = this.listeners.get(signal);
    if (!listener || this.stopped || process.listeners(signal).includes(listener)) return;
    process.prependListener(signal, listener);
  }

  private onSignal(signal: FatalSignal): void {
    this.watchdog.noteResponsive();
    if (process.listenerCount(signal) > 1 || isInit()) {
      this.handlers.onHandled(signal);
      this.stepAside(signal);
      return;
    }
    this.handlers.beforeKill();
    // A tick that is queued from a microtask runs after all other microtasks, and before the next request is read.
    queueMicrotask(() =>
      process.nextTick(() => {
        this.finish();
        // Windows can report SIGHUP, but not raise it.
        process.kill(process.pid, signal === 'SIGHUP' && process.platform === 'win32' ? 'SIGTERM' : signal);
      }),
    );
  }

  private finish(): void {
    this.watchdog.standDown();
    this.handlers.onKill(this.stop);
    this.stop();
  }

  /**
   * Handlers such as signal-exit act only if they are alone, and then remove themselves and raise the signal again.
   * So we stay out of sight while they run, and are back in time to catch it.
   */
  private stepAside(signal: FatalSignal): void {
    this.aside.add(signal);
    process.off(signal, this.listeners.get(signal) as () => void);
    setTimeout(() => {
      this.aside.delete(signal);
      this.listen(signal);
    }, STEP_ASIDE_MS);
  }

  private readonly onListenerAdded = (event: string | symbol, listener: unknown): void => {
    if (isFatal(event) && listener !== this.listeners.get(event)) this.watchdog.setHostListens(event, true);
  };

  private readonly onListenerRemoved = (event: string | symbol, listener: unknown): void => {
    if (!isFatal(event)) return;
    const ours = this.listeners.get(event);
    const hostListens = process.listeners(event).some((other) => other !== ours);
    this.watchdog.setHostListens(event, hostListens);
    if (this.aside.has(event)) {
      if (!hostListens) this.listen(event);
    } else if (listener === ours) {
      // The host has removed all listeners to get the default effect back, which the watchdog would take away.
      this.watchdog.release();
    }
  };
}

const isFatal = (event: unknown): event is FatalSignal => FATAL_SIGNALS.includes(event as FatalSignal);

/** The first process of a container survives a signal for which it has no handler. */
const isInit = (): boolean => process.pid === 1;
