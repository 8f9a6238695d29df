import { Stderr } from './stderr.js';

const NAME = 'McpInstrumentWarning';

let stderr: Stderr | undefined;

/**
 * Node prints a warning through `process.stderr`. That stream kills the process if its reader has gone, and keeps it
 * alive if its reader is idle. So while our warning is printed, the stream's bytes take our own way to the descriptor.
 * Returns how to end that.
 */
function divertStderr(): () => void {
  const stream = process.stderr;
  // In a worker the stream has no descriptor, and leads to the main thread.
  if ((stream.fd as number | undefined) !== 2) return () => undefined;
  const own = Object.getOwnPropertyDescriptor(stream, '_write');
  stream._write = (chunk: Buffer | string, _encoding, done) => {
    (stderr ??= new Stderr()).write(chunk.toString());
    done();
  };
  return () => {
    if (own) Object.defineProperty(stream, '_write', own);
    else Reflect.deleteProperty(stream, '_write');
  };
}

/** Gives a process warning, which Node prints on stderr. */
export function emitWarning(code: string, message: string): void {
  // Node emits the warning in a tick of its own, which runs between these two.
  let restore: () => void;
  process.nextTick(() => (restore = divertStderr()));
  process.emitWarning(message, { type: NAME, code });
  process.nextTick(() => restore());
}

/** The same without waiting for the next tick, which never comes for a loss that is found at exit. */
export function emitWarningAtOnce(code: string, message: string): void {
  const restore = divertStderr();
  try {
    process.emit('warning', Object.assign(new Error(message), { name: NAME, code }));
  } catch {
    // A listener that throws must not break off the last export or change the exit code.
  } finally {
    restore();
  }
}
