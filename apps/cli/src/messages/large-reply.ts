// Parsing a large result would be most of what its call costs, and the default options need only its size and its start.
// So it is checked and measured, and each large member is parsed when something first reads it.
import { isUtf8 } from 'node:buffer';
import { SKIMMED, type SkimmedContent } from '@x/mcp-instrument/internal';
import { ARRAY, JsonCursor, NotSkimmed, NULL, OBJECT, PADDING, STRING } from './json-cursor.js';
import { defineLazily } from './lazy-values.js';
import { inScratch } from './pieces.js';

/** A longer member is parsed only when it is read. This many bytes of the first text are kept: 2,000 characters or more. */
const SMALL_BYTES = 12 * 1024;
const MAX_MEMBERS = 200;
/** These are always read in full, so skimming them first would be wasted. */
const READ_IN_FULL = new Set(['params', 'error', 'tools']);
/** A string's JSON up to its closing quote or, if it has been cut short, its last whole escape. */
const STRING_BODY = /^(?:[^"\\]+|\\[^u]|\\u.{4})*/;

/** Gives a member's value, or `undefined` if it has only stepped over it. */
type ReadMember = (key: string) => object | undefined;

class ReplyReader {
  readonly #cursor: JsonCursor;
  #members = 0;
  #text = 0;
  #data = 0;
  #firstText: string | undefined;

  /** `padded` is valid only until `read` returns. What is parsed later comes from the pieces. */
  constructor(
    private readonly padded: Buffer,
    private readonly pieces: readonly Buffer[],
  ) {
    this.#cursor = new JsonCursor(padded);
  }

  read(): object {
    const message = this.#object((key) => (key === 'result' ? this.#result() : this.#skip(key)));
    this.#cursor.peek();
    if (this.#cursor.at !== this.padded.length - PADDING) throw new NotSkimmed();
    return message;
  }

  #skip(key: string): object | undefined {
    if (READ_IN_FULL.has(key)) throw new NotSkimmed();
    this.#cursor.skipValue();
    return undefined;
  }

  #object(readMember: ReadMember): object {
    const cursor = this.#cursor;
    const object = {};
    for (let more = cursor.enter(OBJECT); more; more = cursor.next(OBJECT)) {
      cursor.skipKey();
      const [key, start] = [cursor.key(), cursor.at];
      if (++this.#members > MAX_MEMBERS || key in object) throw new NotSkimmed();
      const [read, end] = [readMember(key), cursor.at];
      if (read ?? end - start <= SMALL_BYTES) {
        Object.assign(object, { [key]: read ?? (JSON.parse(this.padded.toString('utf8', start, end)) as unknown) });
      } else {
        defineLazily(object, key, this.pieces, start, end);
      }
    }
    return object;
  }

  #result(): object {
    const cursor = this.#cursor;
    let structured = 0;
    const result = this.#object((key) => {
      if (key === 'content') {
        this.#measureContent();
        return undefined;
      }
      if (key !== 'structuredContent') return this.#skip(key);
      const before = cursor.chars;
      // Its top-level members tell whether it reads as an error.
      const members = cursor.peek() === OBJECT ? this.#object(() => this.#skip('')) : this.#skip('');
      structured = cursor.chars - before;
      return members;
    });
    const value: SkimmedContent = { text: this.#text, data: this.#data, firstText: this.#firstText, structured };
    return Object.defineProperty(result, SKIMMED, { value });
  }

  #measureContent(): void {
    const cursor = this.#cursor;
    for (let more = cursor.enter(ARRAY), first = true; more; more = cursor.next(ARRAY), first = false) {
      this.#measureItem(true, first);
    }
  }

  /** Adds the text and base64 of an item, or of the resource that it embeds. */
  #measureItem(isItem: boolean, isFirst: boolean): void {
    const cursor = this.#cursor;
    const textBefore = this.#text;
    const dataBefore = this.#data;
    let embeds = false;
    let text: number | undefined, data: number | undefined, blob: number | undefined;
    for (let more = cursor.enter(OBJECT); more; more = cursor.next(OBJECT)) {
      cursor.skipKey();
      if (cursor.keyIs('text')) {
        if (isFirst) this.#firstText = this.#startOfText();
        text = this.#length();
      } else if (cursor.keyIs('data')) {
        data = this.#length();
      } else if (cursor.keyIs('blob')) {
        blob = this.#length();
      } else if (isItem && cursor.keyIs('resource')) {
        // Of two members with one key, the last counts.
        [this.#text, this.#data] = [textBefore, dataBefore];
        embeds = cursor.peek() === OBJECT;
        if (embeds) this.#measureItem(false, false);
        else cursor.skipValue();
      } else {
        cursor.skipValue();
      }
    }
    if (embeds) return;
    this.#text += text ?? 0;
    this.#data += data ?? blob ?? 0;
  }

  /** A string's length, `undefined` for `null`, and 0 for any other value. */
  #length(): number | undefined {
    const kind = this.#cursor.peek();
    if (kind === STRING) return this.#cursor.skipString();
    this.#cursor.skipValue();
    return kind === NULL ? undefined : 0;
  }

  /** The cursor stays before the value. */
  #startOfText(): string | undefined {
    if (this.#cursor.peek() !== STRING) return undefined;
    const { at } = this.#cursor;
    const start = STRING_BODY.exec(this.padded.toString('utf8', at + 1, at + SMALL_BYTES))?.[0] ?? '';
    return JSON.parse(`"${start}"`) as string;
  }
}

/** Gives what `JSON.parse` would, or `undefined` if the text is no reply that is worth skimming. */
export function skimReply(pieces: readonly Buffer[]): object | undefined {
  const padded = inScratch([...pieces, Buffer.alloc(PADDING)]);
  try {
    return isUtf8(padded) ? new ReplyReader(padded, pieces).read() : undefined;
  } catch {
    return undefined;
  }
}
