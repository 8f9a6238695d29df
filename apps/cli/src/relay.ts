import type { Readable, Writable } from 'node:stream';

/** Passes each chunk on, and only then shows it to `look`, which must not throw. A full `to` holds `from` back. */
export function relay(from: Readable, to: Writable, look: (chunk: Buffer) => void): void {
  const resume = () => from.resume();
  let gone = to.destroyed;
  to.on('drain', resume).on('close', () => {
    // The rest is only looked at.
    gone = true;
    resume();
  });
  from.on('data', (chunk: Buffer) => {
    if (!gone && !to.write(chunk)) from.pause();
    look(chunk);
  });
}
