// The Vercel AI SDK gives up on a request by aborting the signal that it gave to `send`. No message says so.
import { guard } from '../../diagnostics.js';
import { isObject } from '../../json.js';
import type { Message } from '../wire/exchange.js';

/** Turns each such abort into the cancellation that an SDK client would have sent. */
export class AbortWatch {
  /** A signal may outlive any number of requests, so each request's listener has to be removed. */
  readonly #removers = new Map<unknown, () => void>();
  readonly #onCancellation: (message: Message) => void;

  constructor(onCancellation: (message: Message) => void) {
    this.#onCancellation = onCancellation;
  }

  watch(requestId: unknown, signal: AbortSignal): void {
    const onAbort = () =>
      guard('Reading an abort', () => {
        this.forget(requestId);
        const cause: unknown = signal.reason;
        const reason = isObject(cause) ? cause.message : cause;
        this.#onCancellation({ method: 'notifications/cancelled', params: { requestId, reason } });
      });
    this.forget(requestId);
    signal.addEventListener('abort', onAbort);
    this.#removers.set(requestId, () => signal.removeEventListener('abort', onAbort));
  }

  forget(requestId: unknown): void {
    this.#removers.get(requestId)?.();
    this.#removers.delete(requestId);
  }

  forgetAll(): void {
    for (const requestId of this.#removers.keys()) this.forget(requestId);
  }
}
