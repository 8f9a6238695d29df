const NAME = 'McpInstrumentWarning';

/** Gives a process warning, which Node prints on stderr. */
export function emitWarning(code: string, message: string): void {
  process.emitWarning(message, { type: NAME, code });
}

/** The same without waiting for the next tick, which never comes for a loss that is found at exit. */
export function emitWarningAtOnce(code: string, message: string): void {
  process.emit('warning', Object.assign(new Error(message), { name: NAME, code }));
}
