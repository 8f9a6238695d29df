// The rules of OTLP/gRPC for a call that failed.
import { Message } from './protobuf.js';
import type { Failure } from './retry.js';

/** CANCELLED, DEADLINE_EXCEEDED, ABORTED, OUT_OF_RANGE, UNAVAILABLE and DATA_LOSS. */
const RETRYABLE_CODES = new Set([1, 4, 10, 11, 14, 15]);
/** It is retried only if the collector says when, because it also means that a request is too large. */
const RESOURCE_EXHAUSTED = 8;

/** The delay in the `RetryInfo` among the details of a `google.rpc.Status`. */
function retryDelayMs(status: Uint8Array | undefined): number | undefined {
  try {
    const details = new Message(status).all(3).map((bytes) => new Message(bytes));
    const info = details.find((detail) => new TextDecoder().decode(detail.all(1)[0]).endsWith('/google.rpc.RetryInfo'));
    const delay = info?.message(2).message(1);
    return delay && delay.integer(1) * 1000 + delay.integer(2) / 1e6;
  } catch {
    return undefined;
  }
}

/** `status` is the content of the trailer `grpc-status-details-bin`. */
export function grpcFailure(code: number, status: Uint8Array | undefined): Failure {
  const reason = `gRPC status ${code}`;
  if (RETRYABLE_CODES.has(code)) return { reason, retryAfterMs: retryDelayMs(status) ?? 0 };
  return { reason, retryAfterMs: code === RESOURCE_EXHAUSTED ? retryDelayMs(status) : undefined };
}
