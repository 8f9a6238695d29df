import { isAscii, isUtf8, transcode } from 'node:buffer';

/** Fresh memory for each large message would cost more than the copying does. */
let scratch = Buffer.alloc(0);

/** The pieces as one run of bytes, which the next call overwrites. */
export function inScratch(pieces: readonly Buffer[]): Buffer {
  if (pieces.length === 1) return pieces[0] as Buffer;
  const size = pieces.reduce((sum, { length }) => sum + length, 0);
  if (size > scratch.length) scratch = Buffer.allocUnsafe(Math.ceil(size * 1.25));
  pieces.reduce((at, piece) => at + piece.copy(scratch, at), 0);
  return scratch.subarray(0, size);
}

/** For long text that is not all ASCII, `transcode` is up to three times as quick as `toString`. */
export function decode(bytes: Buffer): string {
  const plain = bytes.length < 16_384 || isAscii(bytes) || !isUtf8(bytes);
  return plain ? bytes.toString() : transcode(bytes, 'utf8', 'utf16le').toString('utf16le');
}
