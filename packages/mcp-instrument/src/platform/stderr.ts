import { writeSync } from 'node:fs';
import { blockFor } from './blocking.js';

/** A client need not read its server's stderr, and what it leaves unread stays in our memory. */
const MAX_UNREAD_BYTES = 1 << 20;
const RETRY_MS = 10;

/** Writes to the descriptor itself: `process.stderr` would keep the process alive for a reader that never comes. */
export class Stderr {
  // Reading `process.stderr` also puts a pipe into non-blocking mode.
  readonly coloured = process.stderr.isTTY && process.stderr.hasColors();
  private readonly unread: Buffer[] = [];
  private unreadBytes = 0;
  private retry?: NodeJS.Timeout;

  /** Whether so much is unread that a line had better be left out. */
  get congested(): boolean {
    return this.unreadBytes > MAX_UNREAD_BYTES;
  }

  write(text: string): void {
    const bytes = Buffer.from(text);
    this.unread.push(bytes);
    this.unreadBytes += bytes.length;
    if (!this.retry) this.pump();
  }

  /** Blocks until all is written or `performance.now()` reaches the deadline. */
  finish(deadline: number): void {
    while (!this.writeUnread() && performance.now() + RETRY_MS < deadline) blockFor(RETRY_MS);
    clearTimeout(this.retry);
  }

  private pump(): void {
    this.retry = this.writeUnread() ? undefined : setTimeout(() => this.pump(), RETRY_MS).unref();
  }

  /** Tells whether nothing is left. */
  private writeUnread(): boolean {
    for (let bytes; (bytes = this.unread.shift());) {
      const written = writeSome(bytes);
      this.unreadBytes -= written;
      if (written < bytes.length) {
        this.unread.unshift(bytes.subarray(written));
        return false;
      }
    }
    return true;
  }
}

/** A full pipe takes nothing for now. Any other error means that the reader has gone, and the bytes go with it. */
function writeSome(bytes: Buffer): number {
  try {
    return writeSync(2, bytes);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EAGAIN' ? 0 : bytes.length;
  }
}
