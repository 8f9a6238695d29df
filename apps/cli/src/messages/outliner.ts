import { Unread } from '@x/mcp-instrument/internal';

const [QUOTE, BACKSLASH, COMMA, COLON, SPACE] = [0x22, 0x5c, 0x2c, 0x3a, 0x20];
const [OPEN_OBJECT, CLOSE_OBJECT, OPEN_ARRAY, CLOSE_ARRAY] = [0x7b, 0x7d, 0x5b, 0x5d];
const BYTE_ORDER_MARK = [0xef, 0xbb, 0xbf];

const MAX_TOKEN_BYTES = 2048;
const MAX_BATCH = 1000;
const UNREAD = 'The error was not read, because of its size';

/** The members that say which request a message belongs to, and how it ended. */
const KEPT = new Set(['jsonrpc', 'id', 'method', 'params.name', 'params.taskId', 'result.isError', 'error.code']);
const BODIES = new Set(['params', 'result', 'error']);

/** A message with nothing that could be mistaken for its content. */
function outlineOf(found: ReadonlyMap<string, unknown>, bytes: number): object {
  const head = { jsonrpc: found.get('jsonrpc'), id: found.get('id') };
  if (found.has('method')) {
    const params = { name: found.get('params.name'), taskId: found.get('params.taskId'), arguments: new Unread(bytes) };
    return { ...head, method: found.get('method'), params };
  }
  if (found.has('error')) return { ...head, error: { code: found.get('error.code'), message: UNREAD } };
  if (!found.has('result')) return head;
  const failed = found.get('result.isError') === true;
  return { ...head, result: failed ? { isError: true, content: [{ type: 'text', text: UNREAD }] } : new Unread(bytes) };
}

/** Finds the few members that matter in JSON of any size, wherever they stand, and keeps nothing else. */
export class Outliner {
  readonly #outlines: object[] = [];
  #found = new Map<string, unknown>();
  /** 1 among a message's own members. The brackets of a batch do not count. */
  #depth = 0;
  /** The bytes in earlier pieces, and where the current message began. */
  #passed = 0;
  #messageStart = 0;
  #broken = false;
  #inString = false;
  #escaped = false;
  /** The text of the key or plain value that is being read, in the top two levels only. */
  #token: number[] = [];
  #outerKey = '';
  #innerKey = '';

  add(bytes: Buffer): void {
    for (let at = 0; at < bytes.length && !this.#broken; at++) {
      if (this.#inString) at = this.#readString(bytes, at);
      else this.#read(bytes[at] as number, this.#passed + at + 1);
    }
    this.#passed += bytes.length;
  }

  /** One for each message. There are none if the text was no whole JSON. */
  outlines(): readonly object[] {
    return this.#broken || this.#depth > 0 ? [] : this.#outlines;
  }

  /** Gives the position of the closing quote, or the end of the bytes. */
  #readString(bytes: Buffer, start: number): number {
    let at = this.#escaped ? start + 1 : start;
    while (at < bytes.length && bytes[at] !== QUOTE) at += bytes[at] === BACKSLASH ? 2 : 1;
    this.#escaped = at > bytes.length;
    this.#inString = at >= bytes.length;
    const room = MAX_TOKEN_BYTES - this.#token.length;
    if (this.#depth <= 2 && room > 0) this.#token.push(...bytes.subarray(start, Math.min(at + 1, start + room)));
    return at;
  }

  #read(byte: number, position: number): void {
    if (byte <= SPACE) return;
    if (this.#depth === 0 && byte !== OPEN_OBJECT) {
      this.#broken = ![OPEN_ARRAY, COMMA, CLOSE_ARRAY, ...BYTE_ORDER_MARK].includes(byte);
    } else if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) {
      if (++this.#depth !== 2) return;
      this.#innerKey = '';
      if (BODIES.has(this.#outerKey)) this.#found.set(this.#outerKey, true);
    } else if (byte === CLOSE_OBJECT || byte === CLOSE_ARRAY) {
      this.#endValue();
      if (--this.#depth === 0) this.#endMessage(position);
    } else if (byte === COMMA) {
      this.#endValue();
    } else if (byte === COLON) {
      this.#endKey();
    } else {
      this.#inString = byte === QUOTE;
      if (this.#depth <= 2 && this.#token.length < MAX_TOKEN_BYTES) this.#token.push(byte);
    }
  }

  #parseToken(): unknown {
    const token = this.#token.splice(0);
    try {
      return token.length < MAX_TOKEN_BYTES ? JSON.parse(Buffer.from(token).toString()) : undefined;
    } catch {
      this.#broken = true;
      return undefined;
    }
  }

  #endKey(): void {
    if (this.#depth > 2) return;
    const key = String(this.#parseToken()).replaceAll('.', ' ');
    if (this.#depth === 1) this.#outerKey = key;
    else this.#innerKey = key;
  }

  #endValue(): void {
    if (this.#token.length === 0) return;
    const path = this.#depth === 1 ? this.#outerKey : `${this.#outerKey}.${this.#innerKey}`;
    if (KEPT.has(path) || path === 'result') this.#found.set(path, this.#parseToken());
    this.#token = [];
  }

  #endMessage(position: number): void {
    if (this.#outlines.length < MAX_BATCH) this.#outlines.push(outlineOf(this.#found, position - this.#messageStart));
    this.#messageStart = position;
    this.#found = new Map();
  }
}
