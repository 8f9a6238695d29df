import { isObject, type Message } from '@x/mcp-instrument/internal';
import { Skimmer } from './skimmer.js';

/** A longer message is skimmed as it passes, and not held. */
export const MAX_READ_BYTES = 16 * 1024 * 1024;

const BYTE_ORDER_MARK = 0xfeff;
const NONE: readonly Message[] = [];

const isMessage = (value: unknown): value is Message =>
  isObject(value) && value.jsonrpc === '2.0' && ('method' in value || 'result' in value || 'error' in value);

function messagesIn(value: unknown): readonly Message[] | undefined {
  const messages = Array.isArray(value) ? value.filter(isMessage) : isMessage(value) ? [value] : NONE;
  return messages.length > 0 ? messages : undefined;
}

function parse(text: string): readonly Message[] | undefined {
  try {
    return messagesIn(JSON.parse(text.charCodeAt(0) === BYTE_ORDER_MARK ? text.slice(1) : text));
  } catch {
    return /\S/.test(text) ? undefined : NONE;
  }
}

/** Gathers the bytes of one line, event or body at a time, in bounded memory. */
export class MessageBuffer {
  /** The bytes added since the last `take`. */
  size = 0;
  #pieces: Buffer[] = [];
  #skimmer: Skimmer | undefined;

  add(piece: Buffer): void {
    this.size += piece.length;
    if (this.size <= MAX_READ_BYTES) {
      this.#pieces.push(piece);
      return;
    }
    this.#skimmer ??= new Skimmer();
    for (const each of [...this.#pieces.splice(0), piece]) this.#skimmer.add(each);
  }

  /** Gives the message, or those of a batch. Blank text has none, and text that is no JSON-RPC gives `undefined`. */
  take(): readonly Message[] | undefined {
    const [pieces, skimmer] = [this.#pieces, this.#skimmer];
    this.clear();
    if (skimmer) return messagesIn(skimmer.outlines());
    const [first] = pieces;
    return first ? parse((pieces.length === 1 ? first : Buffer.concat(pieces)).toString()) : NONE;
  }

  clear(): void {
    this.#pieces = [];
    this.#skimmer = undefined;
    this.size = 0;
  }
}
