import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { loadSync } from 'protobufjs';

export const otlp = loadSync(join(__dirname, 'otlp.proto'));
const GRPC_SERVICES = {
  traces: 'trace.v1.TraceService',
  logs: 'logs.v1.LogsService',
  metrics: 'metrics.v1.MetricsService',
};

export const SIGNALS = ['traces', 'logs', 'metrics'] as const;
type Signal = (typeof SIGNALS)[number];

interface Options {
  protocol?: 'http/protobuf' | 'http/json' | 'grpc';
  /** Serves TLS, and asks for a client certificate. */
  tls?: { ca: Buffer; cert: Buffer; key: Buffer };
  /** Anything but acceptance. `text` goes into the reply. */
  answer?: 'error' | 'never' | 'partial';
  text?: string;
  /** May answer a request itself, and then returns true. Such a request does not count as received. */
  intercept?(signal: Signal, answer: any): boolean;
}

/** Settings whose timeouts are longer than a test may run, so that only the shutdown budget can end an export. */
export const ONLY_BUDGET_ENDS = {
  OTEL_MCP_TIMEOUT: '3600',
  OTEL_MCP_BSP_EXPORT_TIMEOUT: '3600000',
  OTEL_MCP_BLRP_EXPORT_TIMEOUT: '3600000',
  OTEL_MCP_METRIC_EXPORT_TIMEOUT: '3600000',
  OTEL_MCP_SHUTDOWN_TIMEOUT_MS: '200',
};

/** On a busy machine, delivery can take longer than the defaults allow. */
export const PATIENT = { OTEL_MCP_TIMEOUT: '30', OTEL_MCP_SHUTDOWN_TIMEOUT_MS: '30000' };

const closers: (() => void)[] = [];
afterEach(() => closers.splice(0).forEach((close) => close()));

/** Turns each list of pairs into an object. */
function plain(node: any): any {
  if (Array.isArray(node)) return node.map(plain);
  if (typeof node !== 'object') return node;
  const { attributes = [], ...rest } = node;
  return {
    ...Object.fromEntries(Object.entries(rest).map(([key, value]) => [key, plain(value)])),
    attributes: Object.fromEntries(attributes.map((pair: any) => [pair.key, Object.values(pair.value)[0]])),
  };
}

/** An OTLP receiver on a free loopback port. It closes after the test. */
export async function startCollector({ protocol = 'http/protobuf', tls, answer, text = '', intercept }: Options = {}) {
  const requests: { signal: Signal; path: string; headers: Record<string, any>; body: Buffer }[] = [];
  const partialSuccess = answer === 'partial' ? { rejected: 1, message: text } : undefined;
  const reply = Buffer.from(otlp.lookupType('Reply').encode({ partialSuccess }).finish());

  async function listenHttp() {
    const handle: http.RequestListener = async (request, response) => {
      const { url: path = '', headers } = request;
      const sent = await buffer(request).catch(() => undefined);
      if (!sent) return;
      const signal = SIGNALS.find((name) => path.includes(name))!;
      if (intercept?.(signal, response)) return;
      requests.push({ signal, path, headers, body: headers['content-encoding'] === 'gzip' ? gunzipSync(sent) : sent });
      if (answer === 'error') response.writeHead(500, text).end(text);
      else if (answer !== 'never') response.end(protocol === 'http/json' ? '{}' : reply);
    };
    const server = tls ? https.createServer({ ...tls, requestCert: true }, handle) : http.createServer(handle);
    await once(server.listen(0, '127.0.0.1'), 'listening');
    closers.push(() => server.close().closeAllConnections());
    return (server.address() as any).port;
  }

  function listenGrpc() {
    // Most test files never need this library, which is slow to load.
    const grpc = require('@grpc/grpc-js');
    const server = new grpc.Server();
    for (const signal of SIGNALS) {
      const path = `/opentelemetry.proto.collector.${GRPC_SERVICES[signal]}/Export`;
      const handle = (call: any, done: any) => {
        if (intercept?.(signal, done)) return;
        requests.push({ signal, path, headers: call.metadata.getMap(), body: call.request });
        if (answer === 'error') done({ code: grpc.status.INTERNAL, details: text });
        else if (answer !== 'never') done(null, reply);
      };
      const same = (bytes: Buffer) => bytes;
      server.register(path, handle, same, same, 'unary');
    }
    const credentials = tls
      ? grpc.ServerCredentials.createSsl(tls.ca, [{ private_key: tls.key, cert_chain: tls.cert }], true)
      : grpc.ServerCredentials.createInsecure();
    closers.push(() => server.forceShutdown());
    return new Promise((resolve) => server.bindAsync('127.0.0.1:0', credentials, (_, port) => resolve(port)));
  }

  const port = await (protocol === 'grpc' ? listenGrpc() : listenHttp());
  const url = `${tls ? 'https://localhost' : 'http://127.0.0.1'}:${port}`;

  /** Every span, log record or metric so far, each with its resource's attributes. */
  function records(signal: Signal): any[] {
    const type = otlp.lookupType(signal);
    return requests
      .filter((request) => request.signal === signal)
      .flatMap(({ body }) => plain(type.toObject(type.decode(body), { longs: Number, bytes: String })).resources)
      .flatMap(({ resource, scopes }) =>
        scopes.flatMap((scope: any) =>
          scope.records.map((item: any) => ({ ...item, scope: scope.scope, resource: resource.attributes })),
        ),
      );
  }

  return {
    url,
    requests,
    records,
    names: (signal: Signal): string[] => records(signal).map((record) => record.name),
    env: { OTEL_MCP_ENABLED: 'true', OTEL_MCP_PROTOCOL: protocol, OTEL_MCP_ENDPOINT: url, ...(!answer && PATIENT) },
  };
}

export type Collector = Awaited<ReturnType<typeof startCollector>>;

/** Asserts that one call of a tool shows in all three signals. */
export function expectCall(collector: Collector, tool = 'echo') {
  expect(collector.names('traces').filter((name) => name === `tools/call ${tool}`)).toHaveLength(1);
  const finished = collector.records('logs').filter((record) => record.name === 'mcp.request.finished');
  expect(finished.map((record) => record.attributes['gen_ai.tool.name'])).toContain(tool);
  const counter = collector.records('metrics').findLast((metric) => metric.name === 'mcp.server.requests');
  expect(counter?.sum.points.map((point: any) => point.attributes['mcp.method.name'])).toContain('tools/call');
}
