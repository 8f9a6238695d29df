// Values that are parsed from a message's bytes when they are first read.
import { decode, inScratch } from './pieces.js';

const PIECES = Symbol('pieces of the message');

interface WithPieces {
  readonly [PIECES]: readonly Buffer[];
}

/** Some of an array's items: where their bytes are, and the index of the last one. */
export interface ItemRange {
  readonly start: number;
  end: number;
  last: number;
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

/** An array that has only its `length` and its items, by index. It is parsed up to the last item that has been read. */
export function lazyArray(pieces: readonly Buffer[], runs: readonly ItemRange[]): readonly unknown[] {
  const length = (runs.at(-1)?.last ?? -1) + 1;
  let parsed = 0;
  return new Proxy<unknown[]>([], {
    get(items, key) {
      if (key === 'length') return length;
      const index = typeof key === 'string' ? Number(key) : NaN;
      while (index >= items.length && parsed < runs.length) {
        const { start, end } = runs[parsed++] as ItemRange;
        items.push(...(JSON.parse(`[${textOf(pieces, start, end)}]`) as unknown[]));
      }
      return items[index];
    },
  });
}
