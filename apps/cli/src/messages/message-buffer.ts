import { isObject, type Message } from '@x/mcp-instrument/internal';
import { discarding } from './garbage.js';
import { skimReply } from './large-reply.js';
import { decode, inScratch } from './pieces.js';
import { Outliner } from './outliner.js';

/** A longer message is skimmed as it passes, and not held. */
export const MAX_READ_BYTES = 16 * 1024 * 1024;

/** A shorter message is parsed as quickly as it is skimmed. */
const MIN_SKIMMED_BYTES = 64 * 1024;
/** A piece keeps its whole chunk in memory, so whenever this many have gathered they are copied into one. */
const MAX_LOOSE_PIECES = 256;

const BYTE_ORDER_MARK = 0xfeff;
const NONE: readonly Message[] = [];

const isMessage = (value: unknown): value is Message =>
  isObject(value) && value.jsonrpc === '2.0' && ('method' in value || 'result' in value || 'error' in value);

function messagesIn(value: unknown): readonly Message[] | undefined {
  const messages = Array.isArray(value) ? value.filter(isMessage) : isMessage(value) ? [value] : NONE;
  return messages.length > 0 ? messages : undefined;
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

/** Gathers the bytes of one line, event or body at a time, in bounded memory. */
export class MessageBuffer {
  /** The bytes added since the last `take`. */
  size = 0;
  #pieces: Buffer[] = [];
  #loose = 0;
  #outliner: Outliner | undefined;

  add(piece: Buffer): void {
    const pieces = this.#pieces;
    pieces.push(piece);
    if ((this.size += piece.length) > MAX_READ_BYTES) {
      this.#outliner ??= new Outliner();
      for (const each of pieces.splice(0)) this.#outliner.add(each);
    } else if (++this.#loose === MAX_LOOSE_PIECES) {
      pieces.push(Buffer.concat(pieces.splice(-MAX_LOOSE_PIECES)));
      this.#loose = 0;
    }
  }

  /** Gives the message, or those of a batch. Blank text has none, and text that is no JSON-RPC gives `undefined`. */
  take(): readonly Message[] | undefined {
    const skimmed = this.#outliner?.outlines() ?? (this.size >= MIN_SKIMMED_BYTES && skimReply(this.#pieces));
    if (!skimmed) return this.size > 0 ? parse(this.takeText()) : NONE;
    this.#clear();
    return messagesIn(skimmed);
  }

  /** Gives the text, which is empty if it was too long to hold. */
  takeText(): string {
    const text = decode(inScratch(this.#pieces));
    this.#clear();
    return text;
  }

  #clear(): void {
    if (this.size >= MIN_SKIMMED_BYTES) discarding(this.size);
    this.#pieces = [];
    this.#outliner = undefined;
    this.size = this.#loose = 0;
  }
}
