// Values that are parsed from a message's bytes when they are first read.
import { decode, inScratch } from './pieces.js';

const PIECES = Symbol('pieces of the message');

interface WithPieces {
  readonly [PIECES]: readonly Buffer[];
}

const textOf = (pieces: readonly Buffer[], start: number, end: number) => decode(inScratch(within(pieces, start, end)));

function within(pieces: readonly Buffer[], start: number, end: number): Buffer[] {
  let passed = 0;
  return pieces.flatMap((piece) => {
    const at = (passed += piece.length) - piece.length;
    return passed > start && at < end ? piece.subarray(Math.max(start - at, 0), end - at) : [];
  });
}

/**
 * Gives an object a member whose JSON is between `start` and `end`. The accessors take the pieces from the object, because
 * V8 keeps what an accessor closes over until it collects the whole heap.
 */
export function defineLazily(object: object, key: string, pieces: readonly Buffer[], start: number, end: number): void {
  Object.defineProperty(object, PIECES, { value: pieces });
  Object.defineProperty(object, key, {
    enumerable: true,
    configurable: true,
    get(this: WithPieces): unknown {
      const value: unknown = JSON.parse(textOf(this[PIECES], start, end));
      Object.defineProperty(this, key, { value, writable: true });
      return value;
    },
    set(this: WithPieces, value: unknown) {
      Object.defineProperty(this, key, { value, writable: true });
    },
  });
}
