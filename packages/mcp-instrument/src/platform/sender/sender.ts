import { MessageChannel, receiveMessageOnPort, type MessagePort, type Worker } from 'node:worker_threads';
import type { Destination } from '../../telemetry/otlp/destination.js';
import { LATE, type OnResult, type Sender } from '../../telemetry/otlp/sender.js';
import { blockWhile, sharedCells } from '../blocking.js';
import { builtin } from '../builtins.js';
import { startWorker } from '../worker.js';
import type { Parcel, Receipt, ThreadData } from './messages.js';

/** `thread.ts` with all that it imports. As a string it survives a user's bundler, which a second file would not. */
declare const SENDER_THREAD_SOURCE: string;

const NO_THREAD = 'no worker thread could run';

/** Bounds what repeated flushes can pile up in front of a collector that hangs. */
const MAX_PENDING_BYTES = 128 << 20;
/** What a request counts as at least, for its socket or stream. */
const MIN_REQUEST_BYTES = 128 << 10;

/** Node puts these on its global agents when it is told to use a proxy, by a flag, a variable or a call. */
function proxyEnv(): object | undefined {
  type Http = { globalAgent: { options?: { proxyEnv?: object } } } | undefined;
  const [plain, secure] = ['node:http', 'node:https'].map((name) => (builtin(name) as Http)?.globalAgent.options);
  const variables = secure?.proxyEnv ?? plain?.proxyEnv;
  return variables && { ...variables };
}

interface Pending {
  readonly destination: Destination;
  readonly answered: Promise<void>;
  /** Why its last attempt failed, while there will be another. */
  setback?: string | undefined;
  reported?: boolean;
  settle(failure: string | undefined): void;
}

/**
 * Sends encoded requests from a worker thread. That thread can still use the network during `process.exit()`, never
 * keeps the process alive, and is out of sight of the host's HTTP instrumentation and diagnostic logger.
 */
export class ThreadSender implements Sender {
  private readonly pending = new Map<number, Pending>();
  private readonly receipts = sharedCells(1);
  private thread?: { worker: Worker; port: MessagePort };
  private nextId = 0;
  private pendingBytes = 0;

  constructor(
    private readonly resolveFrom: string,
    private readonly onResult: OnResult,
  ) {}

  send(destination: Destination, body: Uint8Array, done: () => void): void {
    const bytes = Math.max(body.length, MIN_REQUEST_BYTES);
    this.pendingBytes += bytes;
    const id = this.nextId++;
    let answer: () => void;
    this.pending.set(id, {
      destination,
      answered: new Promise((resolve) => (answer = resolve)),
      settle: (failure) => {
        this.pending.delete(id);
        this.pendingBytes -= bytes;
        this.onResult(destination, failure);
        answer();
        done();
      },
    });
    if (this.pendingBytes > MAX_PENDING_BYTES) {
      this.receive({ id, failure: 'too many requests are unanswered' });
      return;
    }
    try {
      this.thread ??= this.start();
      this.thread.port.postMessage({ id, destination, body } satisfies Parcel);
    } catch {
      this.receive({ id, failure: NO_THREAD });
    }
  }

  poll(): void {
    let received;
    while ((received = this.thread && receiveMessageOnPort(this.thread.port))) {
      this.receive(received.message as Receipt);
    }
  }

  async answered(): Promise<void> {
    await Promise.all([...this.pending.values()].map((request) => request.answered));
  }

  block(deadline: number, warnAt = Infinity): void {
    for (;;) {
      const seen = Atomics.load(this.receipts, 0);
      this.poll();
      const now = performance.now();
      if (!this.pending.size || now >= deadline) return;
      if (now >= warnAt) this.reportSetbacks();
      blockWhile(this.receipts, seen, Math.min(deadline, now < warnAt ? warnAt : Infinity) - now);
    }
  }

  reportLate(): void {
    for (const { destination, reported } of this.pending.values()) if (!reported) this.onResult(destination, LATE);
  }

  private reportSetbacks(): void {
    for (const request of this.pending.values()) {
      if (!request.setback || request.reported) continue;
      request.reported = true;
      this.onResult(request.destination, request.setback, true);
    }
  }

  close(): void {
    void this.thread?.worker.terminate();
    this.thread = undefined;
  }

  private receive({ id, failure, retrying }: Receipt): void {
    const request = this.pending.get(id);
    if (request && retrying) request.setback = failure;
    else request?.settle(failure);
  }

  private start() {
    const { port1: port, port2 } = new MessageChannel();
    const { receipts, resolveFrom } = this;
    const workerData: ThreadData = { port: port2, receipts, resolveFrom, proxyEnv: proxyEnv() };
    const worker = startWorker(SENDER_THREAD_SOURCE, { workerData, transferList: [port2] }).on('error', () => {
      this.thread = undefined;
      for (const id of [...this.pending.keys()]) this.receive({ id, failure: NO_THREAD });
    });
    port.on('message', (receipt: Receipt) => this.receive(receipt)).unref();
    worker.unref();
    return { worker, port };
  }
}
