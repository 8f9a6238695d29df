const [TAB, LINE_FEED, RETURN, SPACE, QUOTE, COMMA, COLON, BACKSLASH] = [9, 10, 13, 32, 0x22, 0x2c, 0x3a, 0x5c];
const [PLUS, MINUS, POINT, ZERO, SMALL_E, SMALL_U, LOWER_CASE] = [0x2b, 0x2d, 0x2e, 0x30, 0x65, 0x75, 0x20];

/** The first byte of each kind of value. A closing bracket's is two higher. */
export const [OBJECT, ARRAY, STRING, NULL] = [0x7b, 0x5b, QUOTE, 0x6e];
const [TRUE, FALSE] = [0x74, 0x66];
/** The last four bytes of each, as one number. */
const [TRUE_END, FALSE_END, NULL_END] = ['true', 'false', 'null'].map((word) =>
  Buffer.from(word.slice(-4)).readInt32LE(),
);

/** The text must be followed by this many zero bytes. No JSON holds one, so no loop needs to look for the end. */
export const PADDING = 8;

const MAX_DEPTH = 200;
const HIGH_BITS = 0x80808080 | 0;

const tableOf = (members: string) =>
  Uint8Array.from({ length: 256 }, (_, byte) => Number(members.includes(String.fromCharCode(byte))));
const [ESCAPES, DIGITS, HEX_DIGITS] = [tableOf('"\\/bfnrt'), tableOf('0123456789'), tableOf('0123456789abcdefABCDEF')];

/** How many of a word's four bytes have their high bit set. */
const countHigh = (word: number) => Math.imul((word & HIGH_BITS) >>> 7, 0x01010101) >>> 24;

/** The text is no JSON, or is of a kind that is better parsed whole. */
export class NotSkimmed extends Error {}

function endOfDigits(bytes: Buffer, start: number): number {
  let at = start;
  while (DIGITS[bytes[at] as number]) at++;
  if (at === start) throw new NotSkimmed();
  return at;
}

/** Steps through the UTF-8 of a JSON text without building its values. It refuses all that `JSON.parse` refuses. */
export class JsonCursor {
  at = 0;
  /** The characters of all keys and plain values that have been stepped over. */
  chars = 0;
  readonly #bytes: Buffer;
  readonly #words: DataView;
  #keyStart = 0;
  #keyEnd = 0;
  #keyLength = 0;

  constructor(padded: Buffer) {
    this.#bytes = padded;
    this.#words = new DataView(padded.buffer, padded.byteOffset, padded.length);
  }

  /** Skips white space, and gives the byte after it. */
  peek(): number {
    let byte = this.#bytes[this.at] as number;
    while (byte <= SPACE && (byte === SPACE || byte === LINE_FEED || byte === RETURN || byte === TAB)) {
      byte = this.#bytes[++this.at] as number;
    }
    return byte;
  }

  /** Steps into an object or array, and tells whether it holds anything. */
  enter(kind: number): boolean {
    this.#expect(kind);
    if (this.peek() !== kind + 2) return true;
    this.at++;
    return false;
  }

  /** After a member or item, tells whether another follows. If none does, it steps out. */
  next(kind: number): boolean {
    const byte = this.peek();
    if (byte !== COMMA && byte !== kind + 2) throw new NotSkimmed();
    this.at++;
    return byte === COMMA;
  }

  /** Steps over a member's key, to its value. */
  skipKey(): void {
    this.peek();
    this.#keyStart = this.at + 1;
    this.#keyLength = this.skipString();
    this.#keyEnd = this.at - 1;
    this.#expect(COLON);
  }

  /** The last key. */
  key(): string {
    return JSON.parse(this.#bytes.toString('utf8', this.#keyStart - 1, this.#keyEnd + 1)) as string;
  }

  /** Whether the last key equals `name`, which must be ASCII. Only a key with escapes has to be decoded. */
  keyIs(name: string): boolean {
    if (this.#keyLength !== name.length) return false;
    if (this.#keyEnd - this.#keyStart !== name.length) return this.key() === name;
    for (let at = 0; at < name.length; at++) if (this.#bytes[this.#keyStart + at] !== name.charCodeAt(at)) return false;
    return true;
  }

  /** Gives the `length` that the string would have. It reads four bytes at a time, which is three times as quick. */
  skipString(): number {
    this.#expect(QUOTE);
    const bytes = this.#bytes;
    const words = this.#words;
    const start = this.at;
    let at = start;
    let surplus = 0;
    for (;;) {
      const word = words.getInt32(at, true);
      // The first control character, quote or backslash gets its high bit set here, and no byte before it does.
      const stops =
        ((word - 0x20202020) | ((word ^ 0x22222222) - 0x01010101) | ((word ^ 0x5c5c5c5c) - 0x01010101)) &
        ~word &
        HIGH_BITS;
      if (word & HIGH_BITS) {
        // Bytes that continue a character add nothing to the length. A character of four bytes has the length 2.
        const text = word & (stops - 1) & ~stops;
        surplus += countHigh(text & ~(text << 1)) - countHigh(text & (text << 1) & (text << 2) & (text << 3));
      }
      if (stops === 0) {
        at += 4;
        continue;
      }
      at += (32 - Math.clz32((stops - 1) & ~stops)) >> 3;
      if (bytes[at] === QUOTE) break;
      const escape = this.#escapeLength(at);
      at += escape;
      surplus += escape - 1;
    }
    this.at = at + 1;
    const length = at - start - surplus;
    this.chars += length;
    return length;
  }

  skipValue(depth = 0): void {
    const kind = this.peek();
    if (kind === STRING) {
      this.skipString();
    } else if (kind === OBJECT || kind === ARRAY) {
      if (depth > MAX_DEPTH) throw new NotSkimmed();
      for (let more = this.enter(kind); more; more = this.next(kind)) {
        if (kind === OBJECT) this.skipKey();
        this.skipValue(depth + 1);
      }
    } else {
      const end = kind === NULL || kind === TRUE || kind === FALSE ? this.#endOfWord(kind) : this.#endOfNumber();
      this.chars += end - this.at;
      this.at = end;
    }
  }

  #escapeLength(at: number): number {
    const bytes = this.#bytes;
    const letter = bytes[at + 1] as number;
    if (bytes[at] !== BACKSLASH) throw new NotSkimmed();
    if (ESCAPES[letter]) return 2;
    let valid = Number(letter === SMALL_U);
    for (let digit = at + 2; digit < at + 6; digit++) valid &= HEX_DIGITS[bytes[digit] as number] as number;
    if (!valid) throw new NotSkimmed();
    return 6;
  }

  #endOfWord(kind: number): number {
    const end = this.at + (kind === FALSE ? 5 : 4);
    const ending = kind === FALSE ? FALSE_END : kind === TRUE ? TRUE_END : NULL_END;
    if (this.#words.getInt32(end - 4, true) !== ending) throw new NotSkimmed();
    return end;
  }

  #endOfNumber(): number {
    const bytes = this.#bytes;
    let { at } = this;
    if (bytes[at] === MINUS) at++;
    at = bytes[at] === ZERO ? at + 1 : endOfDigits(bytes, at);
    if (bytes[at] === POINT) at = endOfDigits(bytes, at + 1);
    if (((bytes[at] as number) | LOWER_CASE) !== SMALL_E) return at;
    return endOfDigits(bytes, at + (bytes[at + 1] === PLUS || bytes[at + 1] === MINUS ? 2 : 1));
  }

  #expect(byte: number): void {
    if (this.peek() !== byte) throw new NotSkimmed();
    this.at++;
  }
}
