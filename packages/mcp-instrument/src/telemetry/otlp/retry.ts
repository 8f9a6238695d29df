/** Why one attempt to send a request failed. */
export interface Failure {
  /** A few words of ours and a code, never text from the collector. */
  readonly reason: string;
  /** The least time to wait before another attempt. Without it, OTLP forbids one. */
  readonly retryAfterMs?: number;
}

/** Sends a request once, and gives up when `signal` aborts. It gives `undefined` for success, and never rejects. */
export type Attempt = (body: Uint8Array, signal: AbortSignal) => Promise<Failure | undefined>;

export const TOO_LATE: Failure = { reason: 'not accepted in time' };

const FIRST_BACKOFF_MS = 250;
const LONGEST_BACKOFF_MS = 5000;

/** Sends a request, with exponential backoff and jitter, until the timeout. Gives the reason if it was not delivered. */
export async function deliver(
  attempt: Attempt,
  body: Uint8Array,
  timeoutMs: number,
  onRetry?: (reason: string) => void,
): Promise<string | undefined> {
  const deadline = performance.now() + timeoutMs;
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(), timeoutMs);
  let failure = await attempt(body, timeout.signal);
  for (let backoffMs = FIRST_BACKOFF_MS; failure?.retryAfterMs !== undefined; backoffMs *= 2) {
    const waitMs = Math.max(
      failure.retryAfterMs,
      Math.min(backoffMs, LONGEST_BACKOFF_MS) * (0.8 + Math.random() * 0.4),
    );
    if (performance.now() + waitMs >= deadline) break;
    onRetry?.(failure.reason);
    await new Promise((resolve) => setTimeout(resolve, waitMs));
    failure = await attempt(body, timeout.signal);
  }
  clearTimeout(timer);
  return failure?.reason;
}
