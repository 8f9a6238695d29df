import type { ISerializer } from '@opentelemetry/otlp-transformer';

/** Below the 1 MiB that nginx takes by default, and so also below the 4 MiB of a gRPC server. */
const MAX_REQUEST_BYTES = 1_000_000;

/** A signal's two encodings. */
export type Serializers<Batch> = Record<'protobuf' | 'json', Pick<ISerializer<Batch, unknown>, 'serializeRequest'>>;

/** Encodes items, in order, as requests of at most `maxBytes`. An item that is larger than that goes alone. */
export function encodeRequests<Item>(
  items: Item[],
  encode: (items: Item[]) => Uint8Array | undefined,
  maxBytes = MAX_REQUEST_BYTES,
): Uint8Array[] {
  const body = items.length ? encode(items) : undefined;
  if (!body) return [];
  if (body.length <= maxBytes || items.length === 1) return [body];
  // Parts are planned a little small, so that few need to be split again.
  const size = Math.max(1, Math.floor((0.9 * items.length * maxBytes) / body.length));
  const requests = [];
  for (let at = 0; at < items.length; at += size) {
    requests.push(...encodeRequests(items.slice(at, at + size), encode, maxBytes));
  }
  return requests;
}
