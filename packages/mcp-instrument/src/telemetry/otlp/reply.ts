import { Message } from './protobuf.js';
import type { Failure } from './retry.js';

export const NOT_OTLP: Failure = { reason: 'the reply is no OTLP reply' };
const PARTLY_REJECTED: Failure = { reason: 'some records were rejected' };

/** An OTLP reply holds a count and a sentence, so nothing past this size is read. */
export const MAX_REPLY_BYTES = 1 << 20;

/** All three signals have `partial_success` as field 1, and in it the count of rejected records as field 1. */
const rejectedInProtobuf = (body: Uint8Array): number => new Message(body).message(1).integer(1);

function rejectedInJson(text: string): number {
  const reply = JSON.parse(text) as Record<string, object | null | undefined>;
  // OTLP has unknown fields ignored, but this one is how other APIs refuse.
  if (reply.error) throw new TypeError('The reply is an error.');
  const counts = Object.entries(reply.partialSuccess ?? reply.partial_success ?? {});
  return Number(counts.find(([key]) => key.startsWith('rejected'))?.[1] ?? 0);
}

/**
 * Reads the body of a reply whose status says success. A login page or a web app's catch-all route says that too.
 * The body decides between JSON and protobuf, because some receivers answer either request with `{}`.
 */
export function readReply(body: Uint8Array, contentType = ''): Failure | undefined {
  const text = new TextDecoder().decode(body).trim();
  // A protobuf reply starts with a line feed and a length, which may be the code of a brace.
  const isJson = /^\{\s*["}]/.test(text);
  if (!text) return undefined;
  if (!isJson && /^text\/|json/i.test(contentType)) return NOT_OTLP;
  try {
    return (isJson ? rejectedInJson(text) : rejectedInProtobuf(body)) > 0 ? PARTLY_REJECTED : undefined;
  } catch {
    return NOT_OTLP;
  }
}
