import { guard } from '../../diagnostics.js';
import { crashOf, endOpenWork, stopWaitingForStore } from '../../last-calls.js';
import { runtime } from '../../platform/runtime.js';
import { nextTurn } from '../../platform/timers.js';
import { processState } from '../../process-state.js';
import type { Crash } from '../../record.js';
import { running, type Telemetry } from '../handle.js';
import type { ConsoleSink } from '../../sinks/console/console-sink.js';
import type { SignalExport, Wiring } from './signal-export.js';
import { ProcessEvents } from './process-events.js';
import { flushStreamedReplies } from './streamed-replies.js';

/** A terminal and a launcher such as npm may both send the same signal. One that comes after this time kills at once. */
const REPEATED_SIGNAL_MS = 500;
/** A client kills a server 2 s after SIGTERM, so the warning that a collector is down can't wait for the whole budget. */
const WARN_AFTER_MS = 1200;

/** Waits for work, but not past the deadline, and keeps the process alive meanwhile. Tells whether the work ended. */
async function until(deadline: number, work: Promise<unknown>): Promise<boolean> {
  let timer;
  const late = new Promise<boolean>((resolve) => {
    timer = setTimeout(resolve, Math.max(0, deadline - performance.now()), false);
  });
  const ended = await Promise.race([work.then(() => true), late]);
  clearTimeout(timer);
  return ended;
}

/** Runs export from now to the end of the process, or to `shutdown()`. */
export function run({ env, sender, health }: Wiring, signals: SignalExport[], report?: ConsoleSink): Telemetry {
  const { embedded } = env.branding;
  const allowedMs = env.get('SHUTDOWN_TIMEOUT_MS');
  // An app's limit is read each time, because it shrinks as the app's own deadline nears.
  const budgetMs = () => Math.min(allowedMs, embedded?.shutdownTimeoutMs ?? Infinity);
  // A runtime without a process has no such events to tell of.
  const events = runtime.watchExit && new ProcessEvents();
  const fresh = () => performance.now() + budgetMs();
  const settled = () => Promise.all(processState.settling);
  const awaited = new WeakSet<Promise<void>>();
  // However many ways out are taken at once, they share one budget.
  let finalDeadline: number | undefined;
  let shuttingDown: Promise<void> | undefined;

  function drain() {
    for (const signal of signals) guard('Flushing telemetry', () => signal.drain());
  }

  async function flush(deadline: number) {
    await until(deadline, Promise.all(signals.map(async (signal) => signal.flush?.() ?? signal.drain())));
    if (!(await until(deadline, sender.answered()))) sender.reportLate();
  }

  function close(deadline: number, crash?: Crash) {
    unwatch?.();
    if (report) processState.sinks.delete(report);
    guard('Printing the summary', () => report?.finish(deadline, crash));
    for (const signal of signals) signal.close();
    sender.close?.();
    processState.exporters = running.telemetry = undefined;
  }

  async function stop() {
    finalDeadline ??= fresh();
    // A reply that was just handed to its transport is recorded a moment later.
    await nextTurn();
    events?.stopping();
    endOpenWork();
    // A store that hangs must leave time for the export.
    await until(finalDeadline - budgetMs() / 2, settled());
    stopWaitingForStore();
    events?.ended();
    await flush(finalDeadline);
    close(finalDeadline);
  }

  async function forceFlush() {
    if (shuttingDown) return shuttingDown;
    const deadline = fresh();
    await nextTurn();
    await until(deadline - budgetMs() / 2, settled());
    await flush(deadline);
  }

  /** The last export. It blocks, so the server takes no further request, and it needs no event loop. */
  function finishNow(code: number, uncaught?: unknown, allowKill?: () => void) {
    finalDeadline ??= fresh();
    const crash = crashOf(code, uncaught);
    events?.stopping();
    endOpenWork(crash);
    stopWaitingForStore();
    if (allowKill) for (const hook of processState.beforeKill) guard('Leaving the store', hook);
    events?.ended(code, uncaught);
    drain();
    sender.block?.(Math.min(finalDeadline, performance.now() + REPEATED_SIGNAL_MS));
    allowKill?.();
    sender.block?.(finalDeadline, performance.now() + WARN_AFTER_MS);
    sender.reportLate();
    close(finalDeadline, crash);
  }

  const shutdown = () => (shuttingDown ??= stop());
  const unwatch = runtime.watchExit?.({
    exitOnly: !!embedded,
    onStdinEnd: drain,
    onHandled(signal) {
      // A host that handles SIGHUP most often reloads its settings.
      if (signal !== 'SIGHUP') events?.stopping();
      drain();
    },
    onIdle() {
      // A host may go on after an empty loop, as Lambda does, so nothing ends here.
      const unseen = [...processState.settling].filter((work) => !awaited.has(work));
      for (const work of unseen) awaited.add(work);
      if (unseen.length) void until(fresh() - budgetMs() / 2, Promise.all(unseen));
    },
    beforeKill() {
      for (const signal of signals) guard('Collecting metrics', () => signal.observe?.());
    },
    onKill: (allowKill) => finishNow(0, undefined, allowKill),
    onExit: finishNow,
  });

  processState.exporters = {
    health: () => health.state,
    forceFlush: runtime.watchExit ? forceFlush : () => flushStreamedReplies(forceFlush),
  };
  if (report) processState.sinks.add(report);
  events?.ready();
  return { enabled: true, forceFlush, shutdown };
}
