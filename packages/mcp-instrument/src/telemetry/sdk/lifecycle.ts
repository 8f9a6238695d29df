import { setImmediate as nextTurn } from 'node:timers/promises';
import { guard } from '../../diagnostics.js';
import { processState } from '../../process-state.js';
import { running, type Telemetry } from '../handle.js';
import type { ConsoleReport } from '../console/report.js';
import { watchExit } from './exit.js';
import type { SignalExport, Wiring } from './pipeline.js';
import { ProcessEvents } from './process-events.js';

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
export function run({ env, sender, health }: Wiring, pipelines: SignalExport[], report?: ConsoleReport): Telemetry {
  const budgetMs = env.get('SHUTDOWN_TIMEOUT_MS');
  const events = new ProcessEvents();
  const fresh = () => performance.now() + budgetMs;
  const settled = () => Promise.all(processState.settling);
  const awaited = new WeakSet<Promise<void>>();
  // However many ways out are taken at once, they share one budget.
  let finalDeadline: number | undefined;
  let shuttingDown: Promise<void> | undefined;

  function drain() {
    for (const pipeline of pipelines) guard('Flushing telemetry', () => pipeline.drain());
  }

  async function flush(deadline: number) {
    await until(deadline, Promise.all(pipelines.map(async (pipeline) => pipeline.flush?.() ?? pipeline.drain())));
    if (!(await until(deadline, sender.answered()))) sender.reportLate();
  }

  function endOpenWork() {
    events.stopping();
    for (const hook of [...processState.beforeExit]) guard('Ending open spans', hook);
  }

  function close(deadline: number) {
    unwatch();
    guard('Printing the summary', () => report?.finish(deadline));
    for (const pipeline of pipelines) pipeline.close();
    sender.close();
    processState.exporters = running.telemetry = undefined;
  }

  async function stop() {
    finalDeadline ??= fresh();
    // A reply that was just handed to its transport is recorded a moment later.
    await nextTurn();
    endOpenWork();
    // A store that hangs must leave time for the export.
    await until(finalDeadline - budgetMs / 2, settled());
    events.ended();
    await flush(finalDeadline);
    close(finalDeadline);
  }

  async function forceFlush() {
    if (shuttingDown) return shuttingDown;
    const deadline = fresh();
    await nextTurn();
    await until(deadline - budgetMs / 2, settled());
    await flush(deadline);
  }

  const shutdown = () => (shuttingDown ??= stop());
  const unwatch = watchExit({
    onWarning(cause) {
      if (cause === 'signal') events.stopping();
      drain();
    },
    onIdle() {
      // A host may go on after an empty loop, as Lambda does, so nothing ends here.
      const unseen = [...processState.settling].filter((work) => !awaited.has(work));
      for (const work of unseen) awaited.add(work);
      if (unseen.length) void until(fresh() - budgetMs / 2, Promise.all(unseen));
    },
    onKill: shutdown,
    onExit(code, uncaught) {
      finalDeadline ??= fresh();
      endOpenWork();
      events.ended(code, uncaught);
      drain();
      sender.block(finalDeadline);
      sender.reportLate();
      close(finalDeadline);
    },
  });

  processState.exporters = { health: () => health.state, forceFlush };
  events.ready();
  return { enabled: true, forceFlush, shutdown };
}
