import { SpanKind, SpanStatusCode } from '@opentelemetry/api';
import { LoggerProvider } from '@opentelemetry/sdk-logs';
import { AggregationType, createAllowListAttributesProcessor } from '@opentelemetry/sdk-metrics';
import { instrumentMcpServer } from '../src/index.js';
import { ask, call, connect, failed, INFO, lowLevelWith, SDKS, serverWith, text, v1 } from './kit/sdks.js';
import { unregisterProviders, useTelemetry } from './kit/telemetry.js';
import { serve, topology } from './kit/topologies.js';

const otel = useTelemetry();

const tools = { echo: () => text('ok'), soft: () => failed('no') };
const toolLabels = async () =>
  (await otel.series('mcp.server.operation.duration')).flatMap(({ labels }) => labels['gen_ai.tool.name'] ?? []);

test('a successful call has exactly these span attributes, labels and log events', async () => {
  const client = await (
    await serve(topology('v1 stateful HTTP'), () => instrumentMcpServer(serverWith(v1, tools)))
  ).connect();
  await call(client, 'echo');
  const request = { 'mcp.method.name': 'tools/call', 'mcp.transport': 'http', 'mcp.request.outcome': 'success' };
  const labels = {
    ...request,
    'gen_ai.tool.name': 'echo',
    'gen_ai.operation.name': 'execute_tool',
    'mcp.protocol.version': '2025-11-25',
    'network.transport': 'tcp',
    'network.protocol.name': 'http',
  };
  const attributes = {
    ...labels,
    'jsonrpc.request.id': '1',
    'mcp.session.id': client.transport.sessionId,
    'mcp.caller.source': 'session',
    'mcp.client.name': 'shop',
    'mcp.client.version': '1.0.0',
    'mcp.server.version': '1.0.0',
    'mcp.tool.result.size': 2,
  };
  const [span] = await otel.calls();
  expect([span.name, span.kind, span.status.code, span.events]).toEqual([
    'tools/call echo',
    SpanKind.SERVER,
    SpanStatusCode.UNSET,
    [],
  ]);
  expect(span.attributes).toEqual(attributes);
  expect(await otel.series('mcp.server.operation.duration')).toContainEqual({ labels, value: 1 });
  expect(await otel.series('mcp.server.requests')).toContainEqual({ labels: request, value: 1 });

  const metrics = await otel.allMetrics();
  expect(metrics.map(({ descriptor }) => [descriptor.name, descriptor.unit])).toEqual([
    ['mcp.server.operation.duration', 's'],
    ['mcp.server.requests', '{request}'],
    ['mcp.server.requests.active', '{request}'],
    ['mcp.server.sessions.active', '{session}'],
  ]);
  expect(metrics[0].dataPoints[0].value.buckets.boundaries).toEqual([
    0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60, 120, 300,
  ]);

  const [started, finished] = (await otel.events()).slice(-2);
  expect([started.eventName, finished.eventName]).toEqual(['mcp.request.started', 'mcp.request.finished']);
  expect(finished.attributes).toEqual({ ...attributes, 'mcp.request.duration_ms': expect.any(Number) });
  expect([started.spanContext, finished.spanContext]).toEqual([span.spanContext(), span.spanContext()]);
  expect(span.duration[0] * 1e3 + span.duration[1] / 1e6).toBeCloseTo(
    finished.attributes['mcp.request.duration_ms'],
    2,
  );
});

test('providers that are registered later get all three signals', async () => {
  unregisterProviders();
  const client = await connect(v1, instrumentMcpServer(serverWith(v1, tools)));
  await call(client, 'echo');
  otel.register();
  await call(client, 'echo');
  expect([(await otel.spans()).length, await otel.total('mcp.server.requests'), (await otel.events()).length]).toEqual([
    1, 1, 2,
  ]);
});

test('counts add up under views that drop labels and instruments, over several collections', async () => {
  otel.register({
    views: [
      { instrumentName: '*.collection', aggregation: { type: AggregationType.DROP } },
      { instrumentName: 'mcp.server.requests', attributesProcessors: [createAllowListAttributesProcessor([])] },
    ],
  });
  const client = await connect(v1, instrumentMcpServer(serverWith(v1, tools)));
  for (const expected of [3, 5]) {
    for (const tool of ['echo', 'soft']) await call(client, tool);
    expect(await otel.series('mcp.server.requests')).toEqual([{ labels: {}, value: expected }]);
  }
});

describe.each(SDKS)('on $name', (sdk) => {
  test('callers cannot make series with methods, tools, prompts or versions', async () => {
    const server = instrumentMcpServer(serverWith(sdk, tools));
    server.registerPrompt('greet', {}, () => ({ messages: [] }));
    const client = await connect(sdk, server);
    for (let n = 0; n < 20; n++) {
      await ask(client, `made/up${n}`, { _meta: { 'io.modelcontextprotocol/protocolVersion': `2030-01-${n}` } });
      await call(client, `up${n}`);
      await ask(client, 'prompts/get', { name: `up${n}` });
    }
    const names = new Set((await otel.spans()).map((span) => span.name));
    expect([...names]).toEqual(['initialize', '_OTHER', 'tools/call _OTHER', 'prompts/get _OTHER']);
    expect(await otel.series('mcp.server.operation.duration')).toHaveLength(4);
  });

  test('names that cannot be checked must be well-formed and share a cap, until a listing vouches for some', async () => {
    const listing = { tools: [{ name: 'listed tool', inputSchema: { type: 'object' } }] };
    const server = lowLevelWith(sdk, { 'tools/call': () => text('ok'), 'tools/list': () => listing });
    const client = await connect(sdk, instrumentMcpServer(server));
    await call(client, 'not well formed');
    for (let n = 0; n < 200; n++) await call(client, `t${n}`);
    expect(await toolLabels()).toEqual(['_OTHER', ...Array.from({ length: 128 }, (_, n) => `t${n}`)]);
    await ask(client, 'tools/list');
    for (const tool of ['listed tool', 't0']) await call(client, tool);
    expect((await otel.calls()).slice(-2).map((span) => span.name)).toEqual([
      'tools/call listed tool',
      'tools/call _OTHER',
    ]);
  });

  test('a second call, on the server or its inner server, in either order, changes nothing', async () => {
    for (const innerFirst of [false, true]) {
      const server = serverWith(sdk, { hard: () => Promise.reject(new RangeError()) });
      const [first, second] = innerFirst ? [server.server, server] : [server, server.server];
      expect(instrumentMcpServer(first)).toBe(first);
      instrumentMcpServer(second, { enabled: false });
      instrumentMcpServer(first, { errorRecording: 'full' });
      await call(await connect(sdk, server), 'hard');
      expect(second.getObservationState().toolOutcome.failure).toBe(1);
    }
    expect((await otel.calls()).map((span) => span.events[0].attributes)).toEqual(
      Array(2).fill({ 'exception.type': 'RangeError' }),
    );
  });
});

test('enabled: false records nothing, and enableMetrics: false only no metrics', async () => {
  const off = instrumentMcpServer(serverWith(v1, tools), { enabled: false });
  await call(await connect(v1, off), 'soft');
  expect([await otel.spans(), await otel.events(), off.getThrashSummary().totalLoopsDetected]).toEqual([[], [], 0]);
  await call(await connect(v1, instrumentMcpServer(serverWith(v1, tools), { enableMetrics: false })), 'soft');
  expect([(await otel.calls()).length, await otel.allMetrics()]).toEqual([1, []]);
});

test('a logger provider in the options replaces the global one', async () => {
  const records = [];
  const loggerProvider = new LoggerProvider({ processors: [{ onEmit: (record) => records.push(record) } as any] });
  await connect(v1, instrumentMcpServer(serverWith(v1, tools), { loggerProvider }));
  expect([await otel.events(), records.length]).toEqual([[], 2]);
});

test.each([
  [null, 'options must be an object'],
  [{ instanceKey: 5 }, 'options.instanceKey must be a string'],
  [{ instancekey: 'k' }, 'options.instancekey is not an option'],
  [{ enabled: 'false' }, 'options.enabled must be true or false'],
  [{ thrashDetection: { threshold: 0 } }, 'options.thrashDetection.threshold must be an integer, 1 or more'],
  [{ costTracking: { budget: { perToolUsd: NaN } } }, 'options.costTracking.budget.perToolUsd must be a number'],
  [{ costTracking: { pricing: { m: { inputPer1M: 1 } } } }, 'options.costTracking.pricing["m"].outputPer1M must be'],
  [{ fingerprinting: { classifiers: [{ name: 'x' }] } }, 'options.fingerprinting.classifiers[0] must be'],
  [{ errorRecording: 'all' }, 'options.errorRecording must be one of type, normalized, full'],
  [{ store: 'redis://localhost' }, 'options.store must be a store'],
  [{ store: { step() {}, add() {}, trouble() {} } }, 'options.store needs options.instanceKey'],
])('the options %j are refused by name', (options: any, message) => {
  const attempt = () => instrumentMcpServer(new v1.McpServer(INFO), options);
  expect(attempt).toThrow(TypeError);
  expect(attempt).toThrow(message);
});

test.each([undefined, {}, { server: {} }, 'server', new v1.Client(INFO)])(
  '%# is refused as no server',
  (value: any) => {
    expect(() => instrumentMcpServer(value)).toThrow(
      new TypeError('server must be an McpServer or Server from an MCP TypeScript SDK.'),
    );
  },
);

test('an option that is undefined is absent', async () => {
  const client = await connect(
    v1,
    instrumentMcpServer(serverWith(v1, tools), { store: undefined, thrashDetection: { threshold: undefined } }),
  );
  for (let n = 0; n < 3; n++) await call(client, 'soft');
  expect(await otel.total('mcp.tool.loop.detected')).toBe(1);
});

test('switching export on without starting it is warned about', async () => {
  unregisterProviders();
  process.env.OTEL_MCP_ENABLED = 'True';
  await connect(v1, instrumentMcpServer(serverWith(v1, tools))).finally(() => delete process.env.OTEL_MCP_ENABLED);
  expect(otel.warnings()).toMatchObject([{ code: 'OTEL_MCP_NOT_STARTED' }]);
});
