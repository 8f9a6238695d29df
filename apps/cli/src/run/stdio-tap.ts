import { cutOff, Connection, guard, type Monitor } from '@x/mcp-instrument/internal';
import { LineReader } from '../messages/lines.js';

const READING = 'Reading a message';

/** A server that logs to stdout must not flood the log: after the first ten lines, only the 100th, 1000th and so on. */
const isWorthAnEvent = (lines: number) => lines <= 10 || Number.isInteger(Math.log10(lines));

/** Feeds the two directions of a stdio server to one connection. */
export class StdioTap {
  readonly #connection: Connection;
  readonly #client: LineReader;
  readonly #server: LineReader;

  constructor(monitor: Monitor) {
    const connection = new Connection({ role: 'server', observer: monitor }, { kind: 'stdio', singlePeer: true });
    let lines = 0;
    this.#connection = connection;
    this.#client = new LineReader((message) => guard(READING, () => connection.received(message)));
    this.#server = new LineReader(
      (message) => guard(READING, () => connection.sent(message)),
      (bytes) => monitor.notice({ kind: 'strayOutput', lines: ++lines, bytes, ongoing: !isWorthAnEvent(lines) }),
    );
  }

  fromClient(chunk: Buffer): void {
    this.#client.add(chunk);
  }

  clientEnded(): void {
    this.#client.endLine();
  }

  fromServer(chunk: Buffer): void {
    this.#server.add(chunk);
  }

  /** If the client had left and the server then exited cleanly, open calls were given up. Otherwise they have failed. */
  serverEnded(orderly: boolean): void {
    // Half a message from a server that died while writing it is no stray line.
    if (orderly) this.#server.endLine();
    else this.#connection.unanswered().forEach(cutOff);
    this.#connection.close();
  }
}
