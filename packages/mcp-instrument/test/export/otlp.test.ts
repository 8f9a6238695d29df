// What the OTLP specification asks of a client, from a real process.
import { once } from 'node:events';
import http from 'node:http';
import * as grpc from '@grpc/grpc-js';
import { describeWith, NODE22 } from '../../../../test/kit/programs.js';
import { version } from '../../package.json';
import { expectCall, otlp, SIGNALS, startCollector } from './kit/collector.js';
import { bundledScript, callOnce, connect, launch } from './kit/host.js';

const START = `
  import { flush, instrumentMcpServer } from '@x/mcp-instrument';
  import { startTelemetry } from '@x/mcp-instrument/telemetry';
  await startTelemetry();`;

/** Refuses the first request for traces, and notes when each one came. */
async function refuseOnce(protocol: 'http/protobuf' | 'grpc', refuse: (answer: any) => void) {
  const times: number[] = [];
  const intercept = (signal: string, answer: any) =>
    signal === 'traces' && times.push(Date.now()) === 1 && (refuse(answer), true);
  const collector = await startCollector({ protocol, intercept });
  const { stderr } = await callOnce(collector.env);
  return { collector, stderr, times };
}

const grpcError = (code: number, delay?: object) => (done: any) => {
  const metadata = new grpc.Metadata();
  const details = [{ type: 'type.googleapis.com/google.rpc.RetryInfo', value: { delay } }];
  const status = otlp.lookupType('Status').encode({ code, details }).finish();
  if (delay) metadata.set('grpc-status-details-bin', Buffer.from(status));
  done({ code, metadata });
};
const httpReply =
  (status: number, headers = {}, body = '') =>
  (response: any) =>
    response.writeHead(status, headers).end(body);

test.each([
  ['UNAVAILABLE', 'grpc', grpcError(grpc.status.UNAVAILABLE), 0],
  ['RESOURCE_EXHAUSTED with a delay', 'grpc', grpcError(8, { seconds: 1, nanos: 2e8 }), 1190],
  ['429 with a delay', 'http/protobuf', httpReply(429, { 'retry-after': '1' }), 990],
  ['a connection that breaks', 'http/protobuf', (response: any) => response.destroy(), 0],
] as const)('a request is sent again after %s', async (_, protocol, refuse, leastDelayMs) => {
  const { collector, stderr, times } = await refuseOnce(protocol, refuse);
  expect(stderr).toBe('');
  expectCall(collector);
  expect(times[1] - times[0]).toBeGreaterThan(leastDelayMs);
});

test.each([
  ['gRPC status 8', 'grpc', grpcError(grpc.status.RESOURCE_EXHAUSTED)],
  ['HTTP status 400', 'http/protobuf', httpReply(400)],
  ['HTTP status 302', 'http/protobuf', httpReply(302, { location: '/v1/traces' })],
  ['HTTP status 503', 'http/protobuf', httpReply(503, { 'retry-after': '3600' })],
  ['no OTLP reply', 'http/protobuf', httpReply(200, { 'content-type': 'text/html' }, '<html>Sign in</html>')],
] as const)('%s is reported and not retried', async (reason, protocol, refuse) => {
  const { stderr, times } = await refuseOnce(protocol, refuse);
  expect(stderr).toContain(reason);
  expect(times).toHaveLength(1);
});

test.each([
  [' Delta ', 1, [1, 2]],
  ['cumulative', 2, [1, 3]],
])('with the temporality %j, two exports count as %j says', async (setting, temporality, expected) => {
  const collector = await startCollector();
  const code = `${START}
    const server = instrumentMcpServer(createServer());
    server.registerTool('flush', {}, async () => (await flush(), { content: [] }));
    await serve(server);`;
  const host = await connect(bundledScript(code), { ...collector.env, OTEL_MCP_METRICS_TEMPORALITY: setting });
  for (const tool of ['summarise', 'flush', 'summarise', 'summarise']) await host.call(tool);
  await host.stop('SIGTERM');
  const durations = collector.records('metrics').filter(({ name }) => name === 'mcp.server.operation.duration');
  const points = durations.flatMap(({ histogram }) => histogram.points);
  const counts = points.filter(({ attributes }) => attributes['gen_ai.tool.name'] === 'summarise');
  expect(counts.map(({ count }) => count)).toEqual(expected);
  for (const { sum, histogram } of collector.records('metrics')) {
    if (histogram ?? sum.monotonic) expect((histogram ?? sum).temporality).toBe(temporality);
  }
});

test('http/json sends the JSON encoding, with ids in hex', async () => {
  const collector = await startCollector({ protocol: 'http/json' });
  expect((await callOnce({ ...collector.env, OTEL_MCP_COMPRESSION: 'gzip' })).stderr).toBe('');
  const sent = (path: string) => JSON.parse(String(collector.requests.find((request) => request.path === path)!.body));
  expect(sent('/v1/traces').resourceSpans[0].scopeSpans[0].spans).toContainEqual(
    expect.objectContaining({ name: 'tools/call echo', kind: 2, traceId: expect.stringMatching(/^[\da-f]{32}$/) }),
  );
  expect(sent('/v1/logs').resourceLogs[0].scopeLogs[0].logRecords).not.toEqual([]);
  expect(sent('/v1/metrics').resourceMetrics[0].scopeMetrics[0].metrics).not.toEqual([]);
  for (const { headers } of collector.requests) expect(headers['content-type']).toBe('application/json');
});

test("every record's scope has the package's version", async () => {
  const collector = await startCollector();
  await callOnce(collector.env);
  const scopes = SIGNALS.flatMap(collector.records).map(({ scope }) => `${scope.name} ${scope.version}`);
  expect(new Set(scopes)).toEqual(new Set([`@x/mcp-instrument ${version}`]));
});

describeWith(NODE22, 'with HTTP_PROXY set', () => {
  test.each([
    ['NODE_USE_ENV_PROXY', [], { NODE_USE_ENV_PROXY: '1' }, true],
    ['--use-env-proxy', ['--use-env-proxy'], {}, true],
    ['NO_PROXY', ['--use-env-proxy'], { NO_PROXY: '127.0.0.1' }, false],
    ['nothing else', [], {}, false],
  ])('and %s, export goes the way that Node goes', async (_, flags, env, proxied) => {
    const collector = await startCollector();
    const seen = new Set<string>();
    const proxy = http.createServer((request, response) => {
      seen.add(request.url!.replace(collector.url, ''));
      request.resume().on('end', () => response.end());
    });
    await once(proxy.listen(0, '127.0.0.1').unref(), 'listening');
    const HTTP_PROXY = `http://127.0.0.1:${(proxy.address() as any).port}`;
    const code = `${START} (await import('node:http')).get('${collector.url}/node', (reply) => reply.resume());`;
    await launch([...flags, ...bundledScript(code)], { ...collector.env, ...env, HTTP_PROXY }, NODE22).exited;
    proxy.close();
    expect(seen).toEqual(new Set(proxied ? ['/node', '/v1/logs'] : []));
    expect(collector.names('logs').includes('mcp.server.ready')).toBe(!proxied);
  });
});
