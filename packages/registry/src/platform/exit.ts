const busy = new Set<() => void>();
let listening = false;
let exiting = false;

/** One listener serves all stores. It is added early, so that work which arrives during the exit is noticed too. */
export function listenForExit(): void {
  if (listening) return;
  listening = true;
  process.on('exit', sendWaitingWork);
}

/** Sends all that waits for Redis, for a process that is about to end. Dying of a signal gives no `exit` event. */
export function sendWaitingWork(): void {
  exiting = true;
  for (const leave of busy) leave();
}

/** Has `leave` called when the process exits, or now if it is exiting. */
export function atExit(leave: () => void): void {
  if (exiting) leave();
  else busy.add(leave);
}

export function cancelAtExit(leave: () => void): void {
  busy.delete(leave);
}
