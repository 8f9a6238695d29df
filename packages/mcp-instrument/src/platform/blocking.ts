let interrupting = false;

/** Says that the code now running has interrupted the host's, and that the process dies before that goes on. */
export function noteInterrupt(): void {
  interrupting = true;
}

/** Blocks the thread until `cell[0]` differs from `value`, or for `ms`. */
export function blockWhile(cell: Int32Array, value: number, ms: number): void {
  if (!interrupting) {
    Atomics.wait(cell, 0, value, ms);
    return;
  }
  // The interrupted code may be in `Atomics.wait` itself, and a second one inside it crashes Node 20.
  const deadline = performance.now() + ms;
  while (Atomics.load(cell, 0) === value && performance.now() < deadline);
}

export const sharedCells = (count: number): Int32Array => new Int32Array(new SharedArrayBuffer(4 * count));

/** Blocks the thread for `ms`. */
export const blockFor = (ms: number): void => blockWhile(sharedCells(1), 0, ms);
