// The rules of OTLP/HTTP, for whichever client carries the request.
import { SCOPE_VERSION } from '../../sinks/otel/scope.js';
import type { Destination } from './destination.js';
import { MAX_REPLY_BYTES, NOT_OTLP, readReply } from './reply.js';
import { TOO_LATE, type Attempt, type Failure } from './retry.js';

export const USER_AGENT = `mcp-instrument/${SCOPE_VERSION}`;

const RETRYABLE_STATUSES = new Set([429, 502, 503, 504]);
/** A certificate that is refused now will be refused again. */
const TLS_ERROR = /CERT|SSL|TLS|SIGNATURE|EPROTO/;

export interface HttpReply {
  readonly status: number;
  readonly body: AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
  header(name: 'content-type' | 'retry-after'): string | null | undefined;
}

/** Posts a body once, compressed if the destination says so. It follows no redirect. */
export type Post = (body: Uint8Array, headers: Record<string, string>, signal: AbortSignal) => Promise<HttpReply>;

function requestHeaders({ headers, protocol, gzip }: Destination): Record<string, string> {
  return {
    'user-agent': USER_AGENT,
    ...Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value])),
    'content-type': protocol === 'http/json' ? 'application/json' : 'application/x-protobuf',
    ...(gzip && { 'content-encoding': 'gzip' }),
  };
}

/** `Retry-After` holds seconds or a date. */
function retryAfterMs(header: string): number {
  return (/^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now()) || 0;
}

async function readBody({ body }: HttpReply): Promise<Uint8Array | undefined> {
  const chunks = [];
  let size = 0;
  for await (const chunk of body) {
    if ((size += chunk.length) > MAX_REPLY_BYTES) return undefined;
    chunks.push(chunk);
  }
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}

async function judge(reply: HttpReply): Promise<Failure | undefined> {
  const { status } = reply;
  // The status stands if the body breaks off. Sending an accepted request again would double its records.
  const body = await readBody(reply).catch(() => new Uint8Array());
  if (status >= 200 && status < 300) return body ? readReply(body, reply.header('content-type') ?? '') : NOT_OTLP;
  const reason = `HTTP status ${status}`;
  if (!RETRYABLE_STATUSES.has(status)) return { reason };
  return { reason, retryAfterMs: retryAfterMs(reply.header('retry-after') ?? '') };
}

function connectionFailure(error: unknown): Failure {
  const { code } = (error ?? {}) as { code?: unknown };
  const reason = typeof code === 'string' && /^[A-Z0-9_]{1,64}$/.test(code) ? code : 'no connection';
  return TLS_ERROR.test(reason) ? { reason } : { reason, retryAfterMs: 0 };
}

export function overHttp(destination: Destination, post: Post): Attempt {
  const headers = requestHeaders(destination);
  return (body, signal) =>
    post(body, headers, signal).then(judge, (error: unknown) => (signal.aborted ? TOO_LATE : connectionFailure(error)));
}
