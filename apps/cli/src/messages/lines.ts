import type { Message } from '@x/mcp-instrument/internal';
import { MessageBuffer } from './message-buffer.js';

const LINE_FEED = 0x0a;

/** Reads the messages of a stdio stream, one line each, however the stream is cut. */
export class LineReader {
  readonly #line = new MessageBuffer();

  constructor(
    private readonly onMessage: (message: Message) => void,
    private readonly onStray?: (bytes: number) => void,
  ) {}

  add(chunk: Buffer): void {
    for (let start = 0; start < chunk.length;) {
      const end = chunk.indexOf(LINE_FEED, start) + 1 || chunk.length;
      this.#line.add(end - start === chunk.length ? chunk : chunk.subarray(start, end));
      if (chunk[end - 1] === LINE_FEED) this.endLine();
      start = end;
    }
  }

  /** Also called at the end of the stream, since the last line may lack its line feed. */
  endLine(): void {
    const { size } = this.#line;
    const messages = this.#line.take();
    if (!messages) this.onStray?.(size);
    else for (const message of messages) this.onMessage(message);
  }
}
