import { processState } from '../../src/process-state.js';
import { readBranding } from '../../src/telemetry/settings/branding.js';
import { readDestination } from '../../src/telemetry/settings/destination.js';
import { Environment, shouldExport, warnOfSlips } from '../../src/telemetry/settings/environment.js';
import { readResource } from '../../src/telemetry/settings/resource.js';

const branding = readBranding({});
let warnings: string[];

function given(settings: Record<string, string>, options = {}) {
  const entries = Object.entries(settings).map(([name, value]) => [`OTEL_MCP_${name}`, value]);
  jest.replaceProperty(process, 'env', Object.fromEntries(entries));
  return new Environment(readBranding(options));
}

const traces = (settings: Record<string, string>): any => readDestination(given(settings), 'TRACES');

beforeEach(() => {
  warnings = [];
  processState.warned.clear();
  jest.spyOn(process, 'emitWarning').mockImplementation((message) => void warnings.push(String(message)));
});
afterEach(() => jest.restoreAllMocks());

test.each([
  [{}, 'http://localhost:4318/v1/traces'],
  [{ PROTOCOL: 'gRPC' }, 'http://localhost:4317/'],
  [{ ENDPOINT: ' "HTTPS://Otel.example/base/" ' }, 'https://otel.example/base/v1/traces'],
  [{ ENDPOINT: 'https://otel.example/v1/logs?a=1' }, 'https://otel.example/v1/traces?a=1'],
  [{ ENDPOINT: 'otel.example:4318' }, 'https://otel.example:4318/v1/traces'],
  [{ ENDPOINT: 'http-otel:4318', INSECURE: 'true' }, 'http://http-otel:4318/v1/traces'],
  [{ ENDPOINT: '[::1]:4318' }, 'http://[::1]:4318/v1/traces'],
  [{ ENDPOINT: 'localhost:4317', PROTOCOL: 'grpc', INSECURE: 'false' }, 'https://localhost:4317/'],
  [{ ENDPOINT: 'https://otel.example', PROTOCOL: 'grpc', INSECURE: 'true' }, 'https://otel.example/'],
  [{ ENDPOINT: 'https://a.example', TRACES_ENDPOINT: 'https://b.example/in' }, 'https://b.example/in'],
  [{ ENDPOINT: 'https://a.example', TRACES_ENDPOINT: ' ' }, 'https://a.example/v1/traces'],
])('%j sends traces to %s', (settings, url) => {
  expect(traces(settings).url).toBe(url);
  expect(warnings).toEqual([]);
});

test.each([
  ['ENDPOINT', 'http//otel.example'],
  ['ENDPOINT', 'http:/otel.example'],
  ['ENDPOINT', 'ftp://otel.example'],
  ['ENDPOINT', '4318'],
  ['TRACES_ENDPOINT', 'otel example'],
  ['TRACES_PROTOCOL', 'thrift'],
  ['CERTIFICATE', '/no/such/file.pem'],
  ['CLIENT_KEY', require.resolve('../../package.json')],
])('%s=%s turns the signal off, with one diagnostic', (name, value) => {
  expect(traces({ [name]: value })).toBe('broken');
  expect(warnings).toEqual([expect.stringContaining(`OTEL_MCP_${name} must be`)]);
  expect(warnings[0]).not.toContain(value);
});

test.each([
  ['ENABLED', 'yes', false],
  ['TIMEOUT', '0', 10],
  ['TIMEOUT', '10s', 10],
  ['TRACES_SAMPLER_ARG', '1.5', 1],
  ['BSP_SCHEDULE_DELAY', '1.5', 5000],
  ['METRIC_EXPORT_INTERVAL', '9999999999', 60000],
  ['HEADERS', 'a=1%0D%0Ab: 2', undefined],
  ['HEADERS', 'Authorization: Bearer abc==', undefined],
  ['SESSION_ID', 'a'.repeat(129), undefined],
] as const)('%s=%s gives one diagnostic and the default', (name, value, fallback) => {
  const env = given({ [name]: value });
  expect([env.get(name), env.get(name)]).toEqual([fallback, fallback]);
  expect(warnings).toEqual([expect.stringContaining(`OTEL_MCP_${name} must be`)]);
});

test('headers are read as people type them', () => {
  const { headers } = traces({ HEADERS: ' a = 1 , Authorization="Basic eA==",b=x%20y%2Cz,' });
  expect(headers).toEqual({ a: '1', Authorization: 'Basic eA==', b: 'x y,z' });
});

test("wrong headers for one signal don't fall back to the others' credentials", () => {
  expect(traces({ HEADERS: 'key=shared', TRACES_HEADERS: 'wrong' }).headers).toEqual({});
});

test('deflate is sent as gzip, with a diagnostic', () => {
  expect(traces({ COMPRESSION: 'deflate' }).gzip).toBe(true);
  expect(warnings).toEqual([expect.stringContaining('OTEL_MCP_COMPRESSION')]);
});

test('a name that is no setting is pointed out', () => {
  given({ EXPORTER_OTLP_ENDPOINT: 'a', INSTANCE_KEY: 'b', LOGS_TIMEOUT: '1' });
  warnOfSlips(branding);
  expect(warnings).toEqual([expect.stringMatching(/^OTEL_MCP_EXPORTER_OTLP_ENDPOINT .* Use OTEL_MCP_ENDPOINT\.$/)]);
});

test('a session is required only while export is on, and only its own variable gives it', () => {
  given({ REQUIRE_SESSION: 'true' });
  expect(shouldExport(branding)).toBe(false);
  given({ ENABLED: 'true', REQUIRE_SESSION: 'true', RESOURCE_ATTRIBUTES: 'session.id=a' });
  expect(() => shouldExport(branding)).toThrow('OTEL_MCP_SESSION_ID');
  expect(readResource(given({ RESOURCE_ATTRIBUTES: 'session.id=a' }))['session.id']).toBeUndefined();
});

test.each([
  [{ SERVICE_NAME: 'variable', RESOURCE_ATTRIBUTES: 'service.name=attribute' }, 'variable'],
  [{ RESOURCE_ATTRIBUTES: 'service.name=attribute' }, 'attribute'],
  [{}, 'option'],
])('with %j the service is named by the %s', (settings, name) => {
  expect(readResource(given(settings, { serviceName: 'option' }))['service.name']).toBe(name);
});

test("on Lambda the service is named after the function, and not after the runtime's script", () => {
  const env = given({});
  Object.assign(process.env, { AWS_LAMBDA_FUNCTION_NAME: 'notes', AWS_LAMBDA_FUNCTION_VERSION: '7' });
  expect(readResource(env)).toMatchObject({ 'service.name': 'notes', 'service.version': '7' });
});
