function raise(signal: NodeJS.Signals): void {
  // Removing the last listener restores the system's default, also for the signals that Node ignores or uses.
  if (signal !== 'SIGKILL') process.on(signal, () => undefined).removeAllListeners(signal);
  process.kill(process.pid, signal);
}

/** Ends this process with an exit code, or by a signal. Either way the `exit` handlers, which flush, run first. */
export function exitAs(code: number, signal: NodeJS.Signals | null): never {
  if (signal && process.platform !== 'win32') process.on('exit', () => raise(signal));
  process.exit(code);
}
