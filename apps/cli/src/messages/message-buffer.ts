import { isAscii, isUtf8, transcode } from 'node:buffer';
import { isObject, type Message } from '@x/mcp-instrument/internal';
import { Skimmer } from './skimmer.js';

/** A longer message is skimmed as it passes, and not held. */
export const MAX_READ_BYTES = 16 * 1024 * 1024;

const EMPTY = Buffer.alloc(0);
const BYTE_ORDER_MARK = 0xfeff;
const NONE: readonly Message[] = [];

const isMessage = (value: unknown): value is Message =>
  isObject(value) && value.jsonrpc === '2.0' && ('method' in value || 'result' in value || 'error' in value);

function messagesIn(value: unknown): readonly Message[] | undefined {
  const messages = Array.isArray(value) ? value.filter(isMessage) : isMessage(value) ? [value] : NONE;
  return messages.length > 0 ? messages : undefined;
}

/** For long text that is not all ASCII, `transcode` is up to three times as quick as `toString`. */
function decode(bytes: Buffer): string {
  const plain = bytes.length < 16_384 || isAscii(bytes) || !isUtf8(bytes);
  return plain ? bytes.toString() : transcode(bytes, 'utf8', 'utf16le').toString('utf16le');
}

function parse(text: string): readonly Message[] | undefined {
  // Most stray lines are plain text, and a parser that throws is slow.
  if (!/^\s*[[{]/.test(text)) return /\S/.test(text) ? undefined : NONE;
  try {
    return messagesIn(JSON.parse(text.charCodeAt(0) === BYTE_ORDER_MARK ? text.slice(1) : text));
  } catch {
    return undefined;
  }
}

/** The memory of a large message is used again for the next, on whichever stream that comes. */
let spare = EMPTY;

function allocate(size: number): Buffer<ArrayBuffer> {
  if (size > spare.length) return Buffer.allocUnsafe(Math.min(size * 4, MAX_READ_BYTES));
  const store = spare;
  spare = EMPTY;
  return store;
}

/** Gathers the bytes of one line, event or body at a time, in bounded memory. */
export class MessageBuffer {
  /** The bytes added since the last `take`. */
  size = 0;
  /** A message that comes in one piece is not copied. */
  #sole: Buffer | undefined;
  #store = EMPTY;
  #skimmer: Skimmer | undefined;

  add(piece: Buffer): void {
    const size = this.size + piece.length;
    if (size > MAX_READ_BYTES) this.#skim(piece);
    else if (this.size === 0) this.#sole = piece;
    else this.#append(piece, size);
    this.size = size;
  }

  /** Gives the message, or those of a batch. Blank text has none, and text that is no JSON-RPC gives `undefined`. */
  take(): readonly Message[] | undefined {
    const outlines = this.#skimmer?.outlines();
    const text = this.takeText();
    return outlines ? messagesIn(outlines) : text ? parse(text) : NONE;
  }

  /** Gives the text, which is empty if it was too long to hold. */
  takeText(): string {
    const text = this.#skimmer ? '' : decode(this.#held());
    this.#sole = this.#skimmer = undefined;
    this.size = 0;
    if (this.#store.length > spare.length) spare = this.#store;
    this.#store = EMPTY;
    return text;
  }

  #held(): Buffer {
    return this.#sole ?? this.#store.subarray(0, this.size);
  }

  #append(piece: Buffer, size: number): void {
    if (size > this.#store.length) {
      const held = this.#held();
      this.#store = allocate(size);
      held.copy(this.#store);
    }
    this.#sole = undefined;
    piece.copy(this.#store, this.size);
  }

  #skim(piece: Buffer): void {
    if (!this.#skimmer) {
      this.#skimmer = new Skimmer();
      this.#skimmer.add(this.#held());
      [this.#sole, this.#store] = [undefined, EMPTY];
    }
    this.#skimmer.add(piece);
  }
}
