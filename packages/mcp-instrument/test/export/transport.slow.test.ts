import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expectCall, startCollector } from './kit/collector.js';
import { callOnce, launch, PACKAGE } from './kit/host.js';

const folder = mkdtempSync(join(tmpdir(), 'transport-'));
const [cert, key] = [join(folder, 'cert.pem'), join(folder, 'key.pem')];
afterAll(() => rmSync(folder, { recursive: true }));

/** One self-signed certificate serves as the authority, the collector's and the client's. */
function createCertificate() {
  const command = 'req -x509 -nodes -days 1 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=localhost';
  const rest = ['-addext', 'subjectAltName=DNS:localhost', '-keyout', key, '-out', cert];
  execFileSync('openssl', [...command.split(' '), ...rest], { stdio: 'pipe' });
  return { ca: readFileSync(cert), cert: readFileSync(cert), key: readFileSync(key) };
}

describe.each(['http/protobuf', 'grpc'] as const)('%s', (protocol) => {
  test('delivers all signals, compressed and with headers', async () => {
    const collector = await startCollector({ protocol });
    const env = { OTEL_MCP_HEADERS: 'Authorization=Bearer%20a=b', OTEL_MCP_COMPRESSION: 'gzip' };
    expect((await callOnce({ ...collector.env, ...env })).stderr).toBe('');
    expectCall(collector);
    for (const { headers } of collector.requests) {
      expect(headers.authorization).toBe('Bearer a=b');
      if (protocol !== 'grpc') expect(headers['content-encoding']).toBe('gzip');
    }
  });

  test('delivers over mutual TLS', async () => {
    const collector = await startCollector({ protocol, tls: createCertificate() });
    const env = { OTEL_MCP_CERTIFICATE: cert, OTEL_MCP_CLIENT_CERTIFICATE: cert, OTEL_MCP_CLIENT_KEY: key };
    expect((await callOnce({ ...collector.env, ...env })).stderr).toBe('');
    expectCall(collector);
  });

  test.each([
    ['without a client certificate', { OTEL_MCP_CERTIFICATE: cert }],
    ['to a collector it has no reason to trust', { OTEL_MCP_CLIENT_CERTIFICATE: cert, OTEL_MCP_CLIENT_KEY: key }],
  ])('delivers nothing %s, and says so', async (_, env) => {
    const collector = await startCollector({ protocol, tls: createCertificate() });
    const { stderr } = await callOnce({ ...collector.env, ...env, OTEL_MCP_SHUTDOWN_TIMEOUT_MS: '1500' });
    expect(collector.requests).toEqual([]);
    expect(stderr).toContain('OTEL_MCP_EXPORT_FAILED');
  });

  test("is deaf to the client's own OTEL_ variables", async () => {
    const [collector, theirs] = [await startCollector({ protocol }), await startCollector({ protocol })];
    const { stderr } = await callOnce({
      ...collector.env,
      OTEL_EXPORTER_OTLP_ENDPOINT: theirs.url,
      OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: theirs.url,
      OTEL_EXPORTER_OTLP_HEADERS: 'authorization=INHERITED',
      OTEL_EXPORTER_OTLP_LOGS_HEADERS: 'x-key=INHERITED',
      OTEL_EXPORTER_OTLP_COMPRESSION: 'gzip',
      OTEL_EXPORTER_OTLP_TIMEOUT: '1',
      OTEL_EXPORTER_OTLP_METRICS_TEMPORALITY_PREFERENCE: 'delta',
      OTEL_RESOURCE_ATTRIBUTES: 'team=INHERITED',
      OTEL_SERVICE_NAME: 'INHERITED',
      OTEL_SDK_DISABLED: 'true',
      OTEL_TRACES_SAMPLER: 'always_off',
      OTEL_BSP_MAX_QUEUE_SIZE: '1',
      OTEL_BLRP_MAX_QUEUE_SIZE: '1',
      OTEL_ATTRIBUTE_COUNT_LIMIT: '1',
      OTEL_LOG_LEVEL: 'debug',
    });
    expect(stderr).toBe('');
    expectCall(collector);
    expect(theirs.requests).toEqual([]);
    for (const { headers, body } of collector.requests) {
      expect(JSON.stringify(headers) + body).not.toContain('INHERITED');
      expect(headers['content-encoding']).toBeUndefined();
    }
    const cumulative = 2;
    expect(collector.records('metrics').find(({ sum }) => sum).sum.temporality).toBe(cumulative);
  });
});

test('each signal can have its own protocol, endpoint and headers', async () => {
  const [overHttp, overGrpc] = [await startCollector(), await startCollector({ protocol: 'grpc' })];
  await callOnce({
    ...overHttp.env,
    OTEL_MCP_HEADERS: 'shared=1',
    OTEL_MCP_LOGS_ENDPOINT: `${overHttp.url}/my-logs`,
    OTEL_MCP_TRACES_PROTOCOL: 'grpc',
    OTEL_MCP_TRACES_ENDPOINT: overGrpc.url.replace('http://', ''),
    OTEL_MCP_TRACES_HEADERS: 'own=1',
  });
  expect(new Set(overHttp.requests.map(({ path }) => path))).toEqual(new Set(['/my-logs', '/v1/metrics']));
  expect(overGrpc.names('traces')).toContain('tools/call echo');
  expect(overGrpc.requests[0].headers.own).toBe('1');
  expect(overGrpc.requests[0].headers.shared).toBeUndefined();
});

test('without the gRPC library, a message gives the install command', async () => {
  const collector = await startCollector({ protocol: 'grpc' });
  cpSync(join(PACKAGE, 'dist'), join(folder, 'dist'), { recursive: true });
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(join(PACKAGE, 'node_modules/@opentelemetry'), join(folder, 'node_modules/@opentelemetry'));
  const code = "require('./dist/telemetry.cjs').startTelemetry().then(({ enabled }) => console.log(enabled))";
  writeFileSync(join(folder, 'main.cjs'), code);
  const { stdout, stderr } = await launch([join(folder, 'main.cjs')], collector.env).exited;
  expect(stdout).toEqual(['false']);
  expect(stderr.match(/npm install @grpc\/grpc-js/g)).toHaveLength(1);
});
