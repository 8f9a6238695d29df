import { OTLPExporterBase } from '@opentelemetry/otlp-exporter-base';
import { createOtlpHttpExportDelegate, httpAgentFactoryFromOptions } from '@opentelemetry/otlp-exporter-base/node-http';
import {
  createEmptyMetadata,
  createInsecureCredentials,
  createOtlpGrpcExportDelegate,
  createSslCredentials,
} from '@opentelemetry/otlp-grpc-exporter-base';
import type { ISerializer } from '@opentelemetry/otlp-transformer';
import type { Destination } from './messages.js';

type Serializer = ISerializer<Uint8Array, unknown>;

const GRPC_SERVICES = {
  TRACES: 'trace.v1.TraceService',
  LOGS: 'logs.v1.LogsService',
  METRICS: 'metrics.v1.MetricsService',
};

/** Bounds what repeated flushes can pile up in front of a collector that hangs. */
const MAX_REQUESTS = 256;

/** The exporters' metrics about themselves are not collected. */
const UNCOUNTED = { name: 'span', countItems: () => 0 } as const;

function sharedOptions({ gzip, timeoutMs }: Destination) {
  return { compression: gzip ? 'gzip' : 'none', timeoutMillis: timeoutMs, concurrencyLimit: MAX_REQUESTS } as const;
}

function overHttp(destination: Destination, serializer: Serializer) {
  const { signal, headers, tls, url } = destination;
  const options = {
    ...sharedOptions(destination),
    url,
    headers: () => Promise.resolve({ ...headers, 'Content-Type': 'application/x-protobuf' }),
    agentFactory: httpAgentFactoryFromOptions({ keepAlive: true, maxSockets: 8, ...tls }),
  };
  return createOtlpHttpExportDelegate(options, serializer, signal, UNCOUNTED, undefined);
}

function overGrpc(destination: Destination, serializer: Serializer) {
  const { signal, headers, tls } = destination;
  const { protocol, hostname, port } = new URL(destination.url);
  const secure = protocol === 'https:';
  const metadata = createEmptyMetadata();
  for (const [name, value] of Object.entries(headers)) metadata.set(name, value);
  const [ca, key, cert] = [tls.ca, tls.key, tls.cert].map((pem) => (pem ? Buffer.from(pem) : undefined));
  const options = {
    ...sharedOptions(destination),
    url: `${hostname}:${port || (secure ? 443 : 80)}`,
    metadata: () => metadata,
    credentials: () => (secure ? createSslCredentials(ca, key, cert) : createInsecureCredentials()),
  };
  const path = `/opentelemetry.proto.collector.${GRPC_SERVICES[signal]}/Export`;
  return createOtlpGrpcExportDelegate(options, serializer, signal, UNCOUNTED, undefined, signal, path);
}

/**
 * OpenTelemetry's own OTLP exporter, for requests that are already encoded. It is put together from its parts,
 * because the ready-made ones merge `OTEL_EXPORTER_OTLP_*` into their options, and those belong to the MCP client.
 */
export function createExporter(destination: Destination, onReply: (reply: Uint8Array) => void) {
  const serializer: Serializer = { serializeRequest: (body) => body, deserializeResponse: onReply };
  return new OTLPExporterBase((destination.protocol === 'grpc' ? overGrpc : overHttp)(destination, serializer));
}
