import type { Readable, Writable } from 'node:stream';

/**
 * Passes each chunk on, and only then shows it to `look`, which must not throw. A full `to` holds `from` back.
 * `at` is when the chunk arrived. The clock is read before the write, because the receiver may then run before we do.
 */
export function relay(from: Readable, to: Writable, look: (chunk: Buffer, at: number) => void): void {
  const resume = () => from.resume();
  let gone = to.destroyed;
  to.on('drain', resume).on('close', () => {
    // The rest is only looked at.
    gone = true;
    resume();
  });
  from.on('data', (chunk: Buffer) => {
    const at = performance.now();
    if (!gone && !to.write(chunk)) from.pause();
    look(chunk, at);
  });
}
