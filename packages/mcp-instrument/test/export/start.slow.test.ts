import { startTelemetry } from '../../src/telemetry/index.js';
import { expectCall, SIGNALS, startCollector } from './kit/collector.js';
import { bundledScript, callOnce, launch, REGISTER, script } from './kit/host.js';

const IMPORTS = `
  import { instrumentMcpServer } from '@x/mcp-instrument';
  import { startTelemetry } from '@x/mcp-instrument/telemetry';`;

test.each([
  [{ envPrefix: 'A B' }, 'envPrefix'],
  [{ namespace: 7 }, 'namespace'],
  [{ serviceName: ' ' }, 'serviceName'],
  [{ endpoint: 'localhost' }, 'endpoint'],
])('the wrong option %j is refused by name', async (options: any, name) => {
  await expect(startTelemetry(options)).rejects.toThrow(new RegExp(`^options.${name} `));
});

test('a branded start reads its own variables and adds its own names', async () => {
  const collector = await startCollector();
  const options = "{ envPrefix: 'ACME_OTEL_', sessionEnv: 'ACME_SESSION_ID', namespace: 'acme', serviceName: 'shop' }";
  const env = {
    ACME_OTEL_ENABLED: 'True',
    ACME_OTEL_ENDPOINT: collector.url,
    ACME_OTEL_RESOURCE_ATTRIBUTES: 'run.id=run-7',
    ACME_SESSION_ID: 's:1',
    OTEL_MCP_TRACES_ENABLED: 'false',
  };
  await callOnce(
    env,
    bundledScript(`${IMPORTS} await startTelemetry(${options}); await serve(instrumentMcpServer(createServer()));`),
  );

  expectCall(collector);
  for (const signal of SIGNALS) {
    const { resource } = collector.records(signal)[0];
    expect(resource).toMatchObject({ 'service.name': 'shop', 'acme.session.id': 's:1', 'acme.run.id': 'run-7' });
    expect(Object.keys(resource)).not.toContain('run.id');
  }
  const metric = (name: string) => collector.records('metrics').findLast((record) => record.name === name);
  const labels = { 'mcp.method.name': 'tools/call', 'mcp.transport': 'stdio', 'mcp.request.outcome': 'success' };
  const [branded, original] = [metric('acme.mcp.request.duration'), metric('mcp.server.operation.duration')];
  expect(metric('acme.mcp.requests').sum.points.map((point: any) => point.attributes)).toContainEqual(labels);
  expect(branded.histogram.points.map((point: any) => point.attributes)).toContainEqual(labels);
  expect(branded.unit).toBe('s');
  for (const { histogram } of [branded, original]) expect(histogram.points[0].bounds.slice(0, 2)).toEqual([0.01, 0.02]);
  expect(original.histogram.points.map((point: any) => point.attributes['gen_ai.tool.name'])).toContain('echo');
});

test("a host's provider stays, and the other signals are exported", async () => {
  const collector = await startCollector();
  const code = `
    import { trace } from '@opentelemetry/api';
    import { TracerProvider } from '@opentelemetry/sdk-trace';
    const spanProcessors = [{ onStart() {}, onEnd: (span) => console.error('host got', span.name) }];
    trace.setGlobalTracerProvider(new TracerProvider({ spanProcessors }));
    await serve();`;
  const { stderr } = await callOnce(collector.env, [...REGISTER, ...script(code)]);
  expect(stderr).toContain('host got tools/call echo');
  expect(stderr).toContain('OTEL_MCP_HOST_PROVIDER');
  expect(new Set(collector.requests.map(({ signal }) => signal))).toEqual(new Set(['logs', 'metrics']));
});

test('a provider that the host registers later takes over, and outlives our shutdown', async () => {
  const collector = await startCollector();
  const code = `${IMPORTS}
    import { trace } from '@opentelemetry/api';
    import { TracerProvider } from '@opentelemetry/sdk-trace';
    const telemetry = await startTelemetry();
    const spanProcessors = [{ onStart() {}, onEnd: (span) => console.error('host got', span.name) }];
    console.error('accepted', trace.setGlobalTracerProvider(new TracerProvider({ spanProcessors })));
    await serve(instrumentMcpServer(createServer()));
    process.stdin.on('end', () => telemetry.shutdown().then(() => trace.getTracer('host').startSpan('last').end()));`;
  const { stderr } = await callOnce(collector.env, bundledScript(code));
  expect(stderr).toMatch(/accepted true.*OTEL_MCP_HOST_PROVIDER.*host got tools.call echo.*host got last/s);
  expect(new Set(collector.requests.map(({ signal }) => signal))).toEqual(new Set(['logs', 'metrics']));
});

test('a host that does not await the start loses no request', async () => {
  const collector = await startCollector();
  const code = `${IMPORTS}
    startTelemetry();
    const transport = { start: async () => {}, close: async () => {}, send: async () => {} };
    await instrumentMcpServer(createServer()).connect(transport);
    transport.onmessage({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'summarise' } });`;
  await launch(bundledScript(code), collector.env).exited;
  expectCall(collector, 'summarise');
});

test('export delivers when another version of the API registered first', async () => {
  const collector = await startCollector();
  const code = "globalThis[Symbol.for('opentelemetry.js.api.1')] = { version: '1.8.0' }; await serve();";
  expect((await callOnce(collector.env, [...REGISTER, ...script(code)])).stderr).toBe('');
  expectCall(collector);
});

test("a handler's own span is a child of the request's", async () => {
  const collector = await startCollector();
  const code = `
    import { trace } from '@opentelemetry/api';
    const server = createServer();
    server._registeredTools.echo.update({ callback: async () => {
      await new Promise(setImmediate);
      trace.getTracer('host').startSpan('query').end();
      return { content: [] };
    } });
    await serve(server);`;
  await callOnce(collector.env, [...REGISTER, ...script(code)]);
  const span = (name: string) => collector.records('traces').find((record) => record.name === name);
  expect(span('query').parentSpanId).toBe(span('tools/call echo').spanId);
});

test.each([
  ['always_off', undefined, false],
  ['traceidratio', '0', false],
  ['parentbased_traceidratio', '1', true],
])('the sampler %s with %s decides on spans alone', async (sampler, argument, sampled) => {
  const collector = await startCollector();
  await callOnce({ ...collector.env, OTEL_MCP_TRACES_SAMPLER: sampler, OTEL_MCP_TRACES_SAMPLER_ARG: argument });
  expect(collector.names('traces').includes('tools/call echo')).toBe(sampled);
  expect(collector.names('logs')).toContain('mcp.request.finished');
  expect(collector.names('metrics')).toContain('mcp.server.requests');
});

test('a signal that is off or has a wrong protocol is not sent, and the third is', async () => {
  const collector = await startCollector();
  await callOnce({ ...collector.env, OTEL_MCP_LOGS_ENABLED: 'FALSE', OTEL_MCP_METRICS_PROTOCOL: 'thrift' });
  expect(new Set(collector.requests.map(({ signal }) => signal))).toEqual(new Set(['traces']));
});

test('export starts once, flushes on demand, and keeps its resource over a restart', async () => {
  const collector = await startCollector();
  const code = `${IMPORTS}
    import { createRequire } from 'node:module';
    import { trace } from '@opentelemetry/api';
    const span = (name) => trace.getTracer('host').startSpan(name).end();
    const before = JSON.stringify(process.env);
    const first = await startTelemetry();
    const again = await createRequire(process.cwd() + '/')('./dist/telemetry.cjs').startTelemetry();
    span('first');
    await first.shutdown();
    console.log(first === again, before === JSON.stringify(process.env), process.listenerCount('SIGTERM'));
    span('between');
    process.env.OTEL_MCP_SESSION_ID = 'other';
    const second = await startTelemetry();
    span('second');
    await second.forceFlush();
    process.kill(process.pid, 'SIGKILL');`;
  const { stdout } = await launch(bundledScript(code), { ...collector.env, OTEL_MCP_SESSION_ID: 'one' }).exited;
  expect(stdout).toEqual(['true true 0']);
  expect(collector.names('traces')).toEqual(['first', 'second']);
  const [first, second] = collector.records('traces');
  expect(second.resource).toEqual(first.resource);
  expect(second.resource['session.id']).toBe('one');
});

test.each([
  [{ OTEL_MCP_ENABLE: 'true' }, /OTEL_MCP_ENABLE is not a setting/],
  [{ otel_mcp_enabled: 'true' }, /Use OTEL_MCP_ENABLED/],
  [{ OTEL_MCP_PROTOCOL: 'console' }, /no effect without OTEL_MCP_ENABLED=true/],
  [{ OTEL_MCP_TRACES_SAMPLER_ARG: '0.1' }, /no effect without OTEL_MCP_TRACES_SAMPLER=/],
  [{ OTEL_MCP_PROTOCOL: 'console', OTEL_MCP_ENABLED: 'false' }, /^$/],
])('with export off, %j is answered with %s', async (env, message) => {
  const code = "require('@x/mcp-instrument/telemetry').startTelemetry()";
  expect((await launch(['-e', code], env).exited).stderr).toMatch(message);
});

test('embedded export leaves signals and stdin alone, and keeps to the budget that it is given', async () => {
  const collector = await startCollector({ answer: 'never' });
  const code = `
    import { startEmbeddedTelemetry } from '@x/mcp-instrument/internal';
    const listeners = () => [process.stdin.listenerCount('end'), ...['SIGINT', 'SIGTERM', 'SIGHUP'].map((name) => process.listenerCount(name))];
    const before = listeners();
    await startEmbeddedTelemetry({ serviceName: 'wrapped', shutdownTimeoutMs: 2000 });
    console.log(String(before) === String(listeners()));`;
  const env = { ...collector.env, OTEL_MCP_TIMEOUT: '3600', OTEL_MCP_SHUTDOWN_TIMEOUT_MS: '3600000' };
  const { stdout, stderr } = await launch(bundledScript(code), env).exited;
  expect(stdout).toEqual(['true']);
  expect(stderr).toContain('shutdown budget');
  expect(collector.records('logs')[0].resource['service.name']).toBe('wrapped');
});
