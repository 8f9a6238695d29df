import type { Message } from '@x/mcp-instrument/internal';
import { MessageBuffer } from './message-buffer.js';

const [LINE_FEED, RETURN, SPACE, COLON] = [0x0a, 0x0d, 0x20, 0x3a];
const NEWLINE = Buffer.from('\n');
/** Longer than any field name or event type that means something here. */
const MAX_NAME_LENGTH = 16;
const BYTE_ORDER_MARK = '\xef\xbb\xbf';

export interface EventListener {
  message(message: Message): void;
  /** The old HTTP+SSE transport says where to post. */
  endpoint(url: string): void;
  /** An event had an id, so the client can resume the stream on another connection. */
  resumable(): void;
}

/** Reads the messages of a stream of server-sent events. Parsers from npm hold an event of any size as text. */
export class EventReader {
  readonly #listener: EventListener;
  readonly #data = new MessageBuffer();
  #type = '';
  /** The start of the line, up to its colon. */
  #name = '';
  #part: 'name' | 'space' | 'value' = 'name';
  #afterReturn = false;

  constructor(listener: EventListener) {
    this.#listener = listener;
  }

  add(chunk: Buffer): void {
    const find = (byte: number, from: number) => (chunk.indexOf(byte, from) + 1 || chunk.length + 1) - 1;
    let [feed, ret] = [-1, -1];
    let start = this.#afterReturn && chunk[0] === LINE_FEED ? 1 : 0;
    while (start < chunk.length) {
      if (feed < start) feed = find(LINE_FEED, start);
      if (ret < start) ret = find(RETURN, start);
      const end = Math.min(feed, ret);
      this.#readLine(chunk, start, end);
      if (end < chunk.length) this.#endLine();
      start = end + (end === ret && feed === ret + 1 ? 2 : 1);
    }
    if (chunk.length > 0) this.#afterReturn = chunk[chunk.length - 1] === RETURN;
  }

  #readLine(chunk: Buffer, start: number, end: number): void {
    let at = start;
    while (this.#part === 'name' && at < end) {
      const byte = chunk[at++] as number;
      if (byte === COLON) this.#startValue();
      else if (this.#name.length < MAX_NAME_LENGTH) this.#name += String.fromCharCode(byte);
      if (this.#name === BYTE_ORDER_MARK) this.#name = '';
    }
    if (this.#part === 'space' && at < end) {
      this.#part = 'value';
      if (chunk[at] === SPACE) at++;
    }
    if (at === end) return;
    if (this.#name === 'data') this.#data.add(chunk.subarray(at, end));
    else if (this.#name === 'id') this.#listener.resumable();
    else if (this.#name === 'event' && this.#type.length < MAX_NAME_LENGTH) {
      this.#type += chunk.toString('latin1', at, Math.min(end, at + MAX_NAME_LENGTH));
    }
  }

  #startValue(): void {
    this.#part = 'space';
    if (this.#name === 'event') this.#type = '';
    if (this.#name === 'data' && this.#data.size > 0) this.#data.add(NEWLINE);
  }

  #endLine(): void {
    if (this.#part === 'name' && !this.#name) this.#endEvent();
    this.#name = '';
    this.#part = 'name';
  }

  #endEvent(): void {
    const type = this.#type || 'message';
    this.#type = '';
    if (type === 'message') {
      for (const message of this.#data.take() ?? []) this.#listener.message(message);
      return;
    }
    const text = this.#data.takeText();
    if (type === 'endpoint') this.#listener.endpoint(text);
  }
}
