// Requests and replies over any transport. An SDK client would refuse the invalid definitions that `check` has to name.
import { escaped, isObject, type JsonObject, type Message } from '@x/mcp-instrument/internal';
import { Stop } from '../command.js';
import { MAX_READ_BYTES } from '../messages/message-buffer.js';

export const METHOD_NOT_FOUND = -32601;

/** The server has answered, but with an error. Another protocol era or transport may still work. */
export class Refusal extends Stop {
  constructor(
    message: string,
    /** The JSON-RPC error code. Absent where the answer was no JSON-RPC. */
    readonly code?: unknown,
  ) {
    super(message);
  }
}

/** One connection to a server. */
export interface Link {
  send(message: JsonObject): Promise<void>;
  /** The version that a legacy handshake has agreed on. */
  agreed?(protocolVersion: string): void;
  /** Settles once nothing is left of the connection, and never fails. */
  close(): Promise<void>;
  /** The last lines that the server has logged. */
  lastWords?(): string[];
}

/** Makes a link that reports to a channel. */
export type Dial = (channel: Channel) => Link;

/** What a server is told if it asks for something. */
const ANSWERS = new Map<unknown, JsonObject>([
  ['ping', { result: {} }],
  ['roots/list', { result: { roots: [] } }],
]);

function refusalOf(method: string, error: unknown): Refusal {
  const { code, message } = isObject(error) ? error : ({} as JsonObject);
  const number = typeof code === 'number' ? ` ${code}` : '';
  const text = typeof message === 'string' ? `: ${escaped(message)}` : '.';
  return new Refusal(`The server answered ${method} with error${number}${text}`, code);
}

/** Sends one request at a time, and waits for its reply. */
export class Channel {
  readonly link: Link;
  readonly #failed = new AbortController();
  #open: { readonly id: number; readonly settle: (reply: Message) => void } | undefined;
  #lastId = 0;
  #bytes = 0;
  /** The method that was last sent. */
  step = 'initialize';

  constructor(dial: Dial) {
    this.link = dial(this);
  }

  /** Ends the open request, and all later ones, with the first failure. */
  fail(reason: Error): void {
    this.#failed.abort(reason);
  }

  /** Counts bytes from the server. Gives `false` once there are too many. */
  admit(bytes: number): boolean {
    if ((this.#bytes += bytes) <= MAX_READ_BYTES) return true;
    this.fail(new Stop(`The server sent more than ${MAX_READ_BYTES / 2 ** 20} MB.`));
    return false;
  }

  receive(message: Message): void {
    const { id, method } = message;
    // An error has no id where the server could not read the request.
    if (method === undefined && (id === undefined || id === null || this.awaits(id))) {
      this.#open?.settle(message);
      this.#open = undefined;
    } else if (method !== undefined && id !== undefined) {
      const answer = ANSWERS.get(method) ?? { error: { code: METHOD_NOT_FOUND, message: 'Method not found' } };
      this.link.send({ jsonrpc: '2.0', id, ...answer }).catch(() => undefined);
    }
  }

  /** Whether the request with this id still has no reply. */
  awaits(id: unknown): boolean {
    return this.#open !== undefined && this.#open.id === id;
  }

  notify(method: string): Promise<void> {
    return this.#unlessFailed(() => this.link.send({ jsonrpc: '2.0', method }));
  }

  /** Gives the result, or throws a `Refusal` for an error. */
  async request(method: string, params: JsonObject): Promise<JsonObject> {
    const id = ++this.#lastId;
    this.step = method;
    const { result, error } = await this.#unlessFailed(
      () =>
        new Promise<Message>((settle, reject) => {
          this.#open = { id, settle };
          this.link.send({ jsonrpc: '2.0', id, method, params }).catch(reject);
        }),
    );
    if (isObject(result)) return result;
    throw refusalOf(method, error);
  }

  async #unlessFailed<Value>(work: () => Promise<Value>): Promise<Value> {
    const { signal } = this.#failed;
    signal.throwIfAborted();
    return new Promise((resolve, reject) => {
      const abort = () => reject(signal.reason as Error);
      signal.addEventListener('abort', abort);
      void work()
        .then(resolve, reject)
        .finally(() => signal.removeEventListener('abort', abort));
    });
  }
}
