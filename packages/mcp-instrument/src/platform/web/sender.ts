import type { Destination } from '../../telemetry/otlp/destination.js';
import { overHttp, type Post } from '../../telemetry/otlp/http.js';
import { deliver } from '../../telemetry/otlp/retry.js';
import { LATE, type OnResult, type Sender } from '../../telemetry/otlp/sender.js';

/** A Worker has 128 MB in all. */
const MAX_HELD_BYTES = 8 << 20;

function gzipped(body: Uint8Array): Promise<ArrayBuffer> {
  return new Response(new Blob([body]).stream().pipeThrough(new CompressionStream('gzip'))).arrayBuffer();
}

function fetchClient({ url, gzip }: Destination): Post {
  return async (body, headers, signal) => {
    const sent = gzip ? await gzipped(body) : body;
    const reply = await fetch(url, { method: 'POST', body: sent, headers, signal, redirect: 'manual' });
    return { status: reply.status, body: reply.body ?? [], header: (name) => reply.headers.get(name) };
  };
}

/**
 * Sends with `fetch`, and only during a flush. A Worker cancels what a request has started once that request ends, so
 * a batch that left by itself would be lost. It is held until `answered`, which `waitUntil` keeps alive.
 */
export class FetchSender implements Sender {
  private readonly held: { destination: Destination; body: Uint8Array }[] = [];
  private readonly waitingFor = new Set<Destination>();
  private heldBytes = 0;

  constructor(private readonly onResult: OnResult) {}

  send(destination: Destination, body: Uint8Array, done: () => void): void {
    if (this.heldBytes > MAX_HELD_BYTES) {
      this.onResult(destination, 'too much is waiting for ctx.waitUntil(flush())');
    } else {
      this.held.push({ destination, body });
      this.heldBytes += body.length;
    }
    done();
  }

  async answered(): Promise<void> {
    this.heldBytes = 0;
    const sending = this.held.splice(0).map(async ({ destination, body }) => {
      this.waitingFor.add(destination);
      const failure = await deliver(overHttp(destination, fetchClient(destination)), body, destination.timeoutMs);
      this.waitingFor.delete(destination);
      this.onResult(destination, failure);
    });
    await Promise.all(sending);
  }

  reportLate(): void {
    for (const destination of this.waitingFor) this.onResult(destination, LATE);
  }
}
