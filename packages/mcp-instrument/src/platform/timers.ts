/** Resolves after the I/O that is due. */
export const nextTurn = (): Promise<void> => new Promise((resolve) => setImmediate(resolve));

/** Runs work later, unless the process ends first. Returns how to cancel it. */
export function inBackground(delayMs: number, work: () => void): () => void {
  const timer = setTimeout(work, delayMs).unref();
  return () => clearTimeout(timer);
}

/** Lets the process end before this timer is due. */
export const withoutHolding = (timer: NodeJS.Timeout): NodeJS.Timeout => timer.unref();
