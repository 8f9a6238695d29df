import type { Transform } from 'node:stream';
import zlib from 'node:zlib';
import { asOf, guard, now } from '@x/mcp-instrument/internal';
import { MAX_READ_BYTES } from '../messages/message-buffer.js';

/** Takes the bytes of an HTTP body. */
export interface BodyReader {
  add(chunk: Buffer): void;
  /** `done` is called once all that was added has been read. */
  end(done: (readable: boolean) => void): void;
}

const DECODERS = new Map<string, (() => Transform) | undefined>([
  ['gzip', zlib.createUnzip],
  ['x-gzip', zlib.createUnzip],
  ['deflate', zlib.createUnzip],
  ['br', zlib.createBrotliDecompress],
  // Since Node 22.15.
  ['zstd', (zlib as { createZstdDecompress?: () => Transform }).createZstdDecompress],
]);

export const canDecode = (coding: string): boolean => DECODERS.get(coding) !== undefined;

const finishing = new Set<Promise<void>>();

/** Waits until the bodies that have passed in full have also been decoded. A set's loop reaches those added meanwhile. */
export async function allDecoded(): Promise<void> {
  for (const read of finishing) await read;
}

function decoding(decoder: Transform, read: (chunk: Buffer) => void): BodyReader {
  let keptUp = true;
  let passedAt = now();
  const look = (work: () => void) => guard('Reading a message', () => asOf(passedAt, work));
  const closed = new Promise((resolve) => decoder.on('close', resolve));
  // A corrupt body ends early, and then lacks its reply.
  decoder.on('error', () => undefined).on('data', (chunk: Buffer) => look(() => read(chunk)));
  return {
    add(chunk) {
      passedAt = now();
      // Forwarding never waits for us, so a decoder that falls far behind is given up.
      keptUp &&= decoder.writableLength < MAX_READ_BYTES;
      if (keptUp) decoder.write(chunk);
      else decoder.destroy();
    },
    end(done) {
      passedAt = now();
      decoder.end();
      const read = closed.then(() => {
        finishing.delete(read);
        look(() => done(keptUp));
      });
      finishing.add(read);
    },
  };
}

/** Shows `read` a body as it was before its `Content-Encoding`. */
export function bodyReader(encoding: string | undefined, read: (chunk: Buffer) => void): BodyReader {
  const coding = encoding?.trim().toLowerCase();
  if (!coding || coding === 'identity') return { add: read, end: (done) => done(true) };
  const decoder = DECODERS.get(coding)?.();
  return decoder ? decoding(decoder, read) : { add: () => undefined, end: (done) => done(false) };
}
