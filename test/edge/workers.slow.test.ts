// The built package in workerd. `npm ci --prefix test/edge` installs what this needs.
import { join } from 'node:path';
import { expectCall, startCollector } from '../../packages/mcp-instrument/test/export/kit/collector.js';
import { eventually, PACKAGE } from '../../packages/mcp-instrument/test/export/kit/host.js';
import { computeFingerprint } from '../../packages/fingerprint/src/index.js';
import { snippets } from '../kit/folders.js';
import { describeWith } from '../kit/programs.js';

const DOCUMENTED = snippets('docs/hosting.md', 'js').find((code) => code.includes('waitUntil'))!;
const withTools = (tools: string, code = DOCUMENTED) => code.replace('  return instrumentMcpServer', `${tools}\n$&`);

const workers: { dispose(): Promise<void> }[] = [];
afterEach(() => Promise.all(workers.splice(0).map((worker) => worker.dispose())));

/** Bundles a Worker as Wrangler does, and starts it. */
async function startWorker(contents: string, bindings: object, compatibilityFlags: string[] = []) {
  const { outputFiles } = require('esbuild').buildSync({
    stdin: { contents, resolveDir: PACKAGE },
    bundle: true,
    write: false,
    format: 'esm',
    conditions: ['workerd', 'worker', 'browser'],
    tsconfigRaw: {},
  });
  const output = { text: '' };
  const worker = new (require('miniflare').Miniflare)({
    modules: [{ type: 'ESModule', path: 'worker.mjs', contents: outputFiles[0].text }],
    compatibilityDate: '2026-01-01',
    compatibilityFlags,
    bindings,
    cf: false,
    host: '127.0.0.1',
    handleStructuredLogs: ({ message }: any) => void (output.text += `${message}\n`),
  });
  workers.push(worker);

  async function call(name: string): Promise<string> {
    const response = await worker.dispatchFetch('http://localhost/mcp', {
      method: 'POST',
      headers: { 'content-type': 'application/json', accept: 'application/json, text/event-stream' },
      body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name } }),
    });
    return response.text();
  }
  return { call, output };
}

const exported = (collector: Awaited<ReturnType<typeof startCollector>>, tool: string) =>
  eventually(() =>
    ['traces', 'logs', 'metrics'].every((signal) =>
      collector.requests.some((request) => request.signal === signal && request.body.includes(tool)),
    ),
  );

describeWith(join(__dirname, 'node_modules/.bin/workerd'), 'in workerd', () => {
  test.each([
    [[], {}],
    [['nodejs_compat'], { OTEL_MCP_ENABLED: true, OTEL_MCP_COMPRESSION: 'gzip', OTEL_MCP_HEADERS: 'key=1' }],
  ])('the documented Worker exports every signal, with the flags %j', async (flags, settings) => {
    const collector = await startCollector();
    const worker = await startWorker(DOCUMENTED, { ...collector.env, ...settings }, flags);
    const before = Date.now();
    expect(await worker.call('hello')).toContain('Hello');
    await exported(collector, 'hello');
    expectCall(collector, 'hello');
    const [span] = collector.records('traces');
    expect(span.resource).toMatchObject({ 'service.name': 'notes', 'service.instance.id': expect.any(String) });
    expect(span.startTime / 1e6).toBeGreaterThan(before - 1000);
    expect(span.startTime / 1e6).toBeLessThan(Date.now() + 1000);
    expect(collector.requests[0].headers.key).toBe(flags.length ? '1' : undefined);
    expect(worker.output.text).not.toMatch(/OTEL_MCP_(?!NO_CALLER)/);
  });

  test("started at the top, it exports a tool that outlasts its response's start, with the tool's own span", async () => {
    const collector = await startCollector();
    const slow = `server.registerTool('slow', {}, async () => {
      await new Promise((resolve) => setTimeout(resolve, 500));
      trace.getTracer('host').startSpan('query').end();
      return { content: [] };
    });`;
    const code = withTools(slow).replace(/await startTelemetry.*/, '');
    const top = "import { trace } from '@opentelemetry/api'; await startTelemetry();";
    const worker = await startWorker(code + top, collector.env, ['nodejs_compat']);
    await worker.call('slow');
    await exported(collector, 'slow');
    const span = (name: string) => collector.records('traces').find((record) => record.name === name);
    expect(span('query').parentSpanId).toBe(span('tools/call slow').spanId);
  });

  test('a handler that awaits a flush does not wait for itself', async () => {
    const collector = await startCollector();
    const tool = `server.registerTool('flushes', {}, async () => {
      const began = Date.now();
      await flush();
      return { content: [{ type: 'text', text: Date.now() - began < 20000 ? 'in time' : 'gave up' }] };
    });`;
    const worker = await startWorker(withTools(tool), collector.env, ['nodejs_compat']);
    expect(await worker.call('flushes')).toContain('in time');
  });

  test('of many calls at once, each is exported once', async () => {
    const collector = await startCollector();
    const busy = `server.registerTool('busy', {}, () =>
      new Promise((resolve) => setTimeout(resolve, (globalThis.calls = (globalThis.calls ?? 0) + 1) % 7 * 30, { content: [] })));`;
    const worker = await startWorker(withTools(busy), { ...collector.env, OTEL_MCP_BSP_MAX_EXPORT_BATCH_SIZE: 3 });
    await Promise.all(Array.from({ length: 30 }, () => worker.call('busy')));
    await eventually(() => collector.names('traces').length >= 30);
    expect(new Set(collector.records('traces').map(({ spanId }) => spanId)).size).toBe(30);
    expect(collector.names('traces')).toHaveLength(30);
  });

  test('a failure has the fingerprint that it has on Node', async () => {
    const collector = await startCollector();
    const result = { isError: true, content: [{ type: 'text', text: 'Zoë’s order 4711 was not found' }] };
    const worker = await startWorker(
      withTools(`server.registerTool('find', {}, () => (${JSON.stringify(result)}));`),
      collector.env,
    );
    await worker.call('find');
    await exported(collector, 'find');
    const { fingerprint } = computeFingerprint(result, { origin: 'tool_error', toolName: 'find' });
    expect(collector.records('traces')[0].attributes['mcp.failure.fingerprint']).toBe(fingerprint);
  });

  test('a request is sent again after a 503', async () => {
    let refusals = 3;
    const collector = await startCollector({
      intercept: (_, response) => refusals-- > 0 && !!response.writeHead(503).end(),
    });
    await (await startWorker(DOCUMENTED, collector.env)).call('hello');
    await exported(collector, 'hello');
    expectCall(collector, 'hello');
  });

  test.each([
    ['a collector that refuses', {}, /OTEL_MCP_EXPORT_FAILED.*HTTP status 500/],
    ['gRPC', { OTEL_MCP_PROTOCOL: 'grpc' }, /OTEL_MCP_GRPC_MISSING.*http\/protobuf/],
    ['the console', { OTEL_MCP_PROTOCOL: 'console' }, /ok +tools\/call hello/],
  ])('%s shows in the log, and the reply is unchanged', async (_, settings, line) => {
    const worker = await startWorker(DOCUMENTED, { ...(await startCollector({ answer: 'error' })).env, ...settings });
    expect(await worker.call('hello')).toContain('Hello');
    await eventually(() => line.test(worker.output.text));
  });
});
