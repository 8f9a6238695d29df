import { processState } from '../../process-state.js';
import { runningCall } from '../../running-call.js';

/** A flush's own requests began just before it. An older one may be stuck, and would hold up every flush. */
const RECENT_MS = 2000;
/** Cloudflare cancels `waitUntil` 30 s after the response, and the last export needs some of that. */
const LONGEST_WAIT_MS = 24_000;
const POLL_MS = 20;

/**
 * Flushes now, and again as each request that has just begun ends. A Worker returns a streamed response, and calls
 * `flush()`, while the tool is still running, and nothing exports later. It polls, because a Worker may not wait for a
 * promise that another request settles.
 */
export async function flushStreamedReplies(flush: () => Promise<void>): Promise<void> {
  const calledAt = performance.now();
  const isInHandler = !!runningCall();
  const pause = () => new Promise((resolve) => setTimeout(resolve, POLL_MS));
  // Most calls end within this pause, and then take one export instead of two.
  await pause();
  // A handler that awaits its flush would wait for itself.
  if (isInHandler) return flush();
  const begunBy = performance.now();
  const countOpen = () => processState.countOpenRequests?.(calledAt - RECENT_MS, begunBy) ?? 0;
  for (let flushedWith = Infinity; flushedWith > 0 && performance.now() < calledAt + LONGEST_WAIT_MS;) {
    const open = countOpen();
    await (open < flushedWith ? flush() : pause());
    flushedWith = open;
  }
}
