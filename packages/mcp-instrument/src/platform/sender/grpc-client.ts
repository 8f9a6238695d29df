import type * as Grpc from '@grpc/grpc-js';
import type { Destination } from '../../telemetry/otlp/destination.js';
import { grpcFailure } from '../../telemetry/otlp/grpc.js';
import { USER_AGENT } from '../../telemetry/otlp/http.js';
import { readReply } from '../../telemetry/otlp/reply.js';
import { TOO_LATE, type Attempt } from '../../telemetry/otlp/retry.js';

const SERVICES = {
  TRACES: 'trace.v1.TraceService',
  LOGS: 'logs.v1.LogsService',
  METRICS: 'metrics.v1.MetricsService',
};

const asBuffer = (bytes: Uint8Array) => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

function connect(grpc: typeof Grpc, { url, tls, gzip }: Destination): Grpc.Client {
  const { protocol, hostname, port } = new URL(url);
  const secure = protocol === 'https:';
  const [ca, key, cert] = [tls.ca, tls.key, tls.cert].map((pem) => (pem ? Buffer.from(pem) : undefined));
  const credentials = secure ? grpc.credentials.createSsl(ca, key, cert) : grpc.credentials.createInsecure();
  return new grpc.Client(`${hostname}:${port || (secure ? 443 : 80)}`, credentials, {
    'grpc.primary_user_agent': USER_AGENT,
    // By default a channel waits up to two minutes to reconnect, and fails every call meanwhile.
    'grpc.initial_reconnect_backoff_ms': 200,
    'grpc.max_reconnect_backoff_ms': 2000,
    ...(gzip && { 'grpc.default_compression_algorithm': grpc.compressionAlgorithms.gzip }),
  });
}

export function overGrpc(grpc: typeof Grpc, destination: Destination): Attempt {
  grpc.setLogVerbosity(grpc.logVerbosity.NONE);
  const path = `/opentelemetry.proto.collector.${SERVICES[destination.signal]}/Export`;
  const metadata = new grpc.Metadata();
  for (const [name, value] of Object.entries(destination.headers)) metadata.set(name, value);
  let client: Grpc.Client | undefined;

  return (body, signal) =>
    new Promise((resolve) => {
      const used = (client ??= connect(grpc, destination));
      const call = used.makeUnaryRequest(path, asBuffer, asBuffer, body, metadata, (error, reply) => {
        signal.removeEventListener('abort', giveUp);
        const [status] = error?.metadata.get('grpc-status-details-bin') ?? [];
        resolve(error ? grpcFailure(error.code, status as Buffer | undefined) : reply && readReply(reply));
      });
      function giveUp() {
        resolve(TOO_LATE);
        call.cancel();
        // The connection may be dead without having closed, so the next request gets a new one.
        if (client === used) client = undefined;
        used.close();
      }
      signal.addEventListener('abort', giveUp);
    });
}
