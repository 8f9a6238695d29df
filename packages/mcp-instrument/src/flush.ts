import { nextTurn } from './platform/timers.js';
import { processState } from './process-state.js';

/** Waits for pending store work, then for the journal and our own exporters. Call it before a host that freezes after a reply returns. */
export async function flush(): Promise<void> {
  // A reply that was just handed to its transport is recorded a moment later.
  await nextTurn();
  // Waiting for a store does not keep a process alive by itself.
  const alive = setInterval(() => undefined, 60_000);
  await Promise.all(processState.settling);
  // A store's findings have only now been handed to `onFinding`.
  await Promise.all(processState.settling);
  clearInterval(alive);
  await Promise.all([processState.exporters?.forceFlush(), ...[...processState.flushers].map((write) => write())]);
}
