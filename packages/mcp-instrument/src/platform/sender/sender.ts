import { MessageChannel, receiveMessageOnPort, Worker, type MessagePort } from 'node:worker_threads';
import type { Destination, Parcel, Receipt, ThreadData } from './messages.js';

/** `thread.ts` with all that it imports. As a string it survives a user's bundler, which a second file would not. */
declare const SENDER_THREAD_SOURCE: string;

const NO_THREAD = 'no worker thread could run';

interface Pending {
  readonly destination: Destination;
  readonly answered: Promise<void>;
  settle(failure: string | undefined): void;
}

/**
 * Sends encoded requests from a worker thread. That thread can still use the network during `process.exit()`, never
 * keeps the process alive, and is out of sight of the host's HTTP instrumentation and diagnostic logger.
 */
export class Sender {
  private readonly pending = new Map<number, Pending>();
  private readonly receipts = new Int32Array(new SharedArrayBuffer(4));
  private thread?: { worker: Worker; port: MessagePort };
  private nextId = 0;

  constructor(
    private readonly resolveFrom: string,
    private readonly onResult: (destination: Destination, failure: string | undefined) => void,
  ) {}

  /** Calls `done` when the request has succeeded or failed. */
  send(destination: Destination, body: Uint8Array, done?: () => void): void {
    const id = this.nextId++;
    let answer: () => void;
    this.pending.set(id, {
      destination,
      answered: new Promise((resolve) => (answer = resolve)),
      settle: (failure) => {
        this.pending.delete(id);
        this.onResult(destination, failure);
        answer();
        done?.();
      },
    });
    try {
      this.thread ??= this.start();
      this.thread.port.postMessage({ id, destination, body } satisfies Parcel);
    } catch {
      this.receive({ id, failure: NO_THREAD });
    }
  }

  /** Takes the receipts that have come, without waiting for the event loop. */
  poll(): void {
    let received;
    while ((received = this.thread && receiveMessageOnPort(this.thread.port))) {
      this.receive(received.message as Receipt);
    }
  }

  /** Resolves when all that has been sent so far is answered. */
  async answered(): Promise<void> {
    await Promise.all([...this.pending.values()].map((request) => request.answered));
  }

  /** Blocks until all is answered or `performance.now()` reaches the deadline. */
  block(deadline: number): void {
    for (;;) {
      const seen = Atomics.load(this.receipts, 0);
      this.poll();
      const left = deadline - performance.now();
      if (!this.pending.size || left <= 0) return;
      Atomics.wait(this.receipts, 0, seen, left);
    }
  }

  /** Reports the open requests as late. They go on, and may yet succeed. */
  reportLate(): void {
    for (const { destination } of this.pending.values()) {
      this.onResult(destination, 'not accepted within the shutdown budget');
    }
  }

  /** Drops the thread and its connections. */
  close(): void {
    void this.thread?.worker.terminate();
    this.thread = undefined;
  }

  private receive({ id, failure }: Receipt): void {
    this.pending.get(id)?.settle(failure);
  }

  private start() {
    const { port1: port, port2 } = new MessageChannel();
    const workerData: ThreadData = { port: port2, receipts: this.receipts, resolveFrom: this.resolveFrom };
    // Without NODE_OPTIONS and execArgv, the host's preloads stay out of the thread.
    const env = { ...process.env, NODE_OPTIONS: '' };
    const options = { eval: true, env, execArgv: [], workerData, transferList: [port2] };
    const worker = new Worker(SENDER_THREAD_SOURCE, options).on('error', () => {
      this.thread = undefined;
      for (const id of [...this.pending.keys()]) this.receive({ id, failure: NO_THREAD });
    });
    port.on('message', (receipt: Receipt) => this.receive(receipt)).unref();
    worker.unref();
    return { worker, port };
  }
}
