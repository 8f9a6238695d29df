import { startCollector } from './kit/collector.js';
import { connect, launch, REGISTER, script } from './kit/host.js';

const MARKER = 'zebraquartz';

const INVALID_SETTINGS = {
  OTEL_MCP_TIMEOUT: MARKER,
  OTEL_MCP_HEADERS: `${MARKER}\n`,
  OTEL_MCP_COMPRESSION: MARKER,
  OTEL_MCP_SESSION_ID: `${MARKER} !`,
  OTEL_MCP_RESOURCE_ATTRIBUTES: `session.id=${MARKER},run.id=${MARKER} !`,
  OTEL_MCP_TRACES_SAMPLER: MARKER,
  OTEL_MCP_BSP_MAX_QUEUE_SIZE: MARKER,
  OTEL_MCP_NO_SUCH_SETTING: MARKER,
};

const REQUESTS: [string, object][] = [
  ['tools/call', { name: 'echo', arguments: { message: MARKER }, _meta: { note: MARKER, baggage: `a=${MARKER}` } }],
  ['tools/call', { name: 'echo', arguments: { message: { [MARKER]: MARKER } } }],
  ['tools/call', { name: 'refuse', arguments: { message: MARKER } }],
  ...Array(3).fill([
    'tools/call',
    { name: 'fetch_page', arguments: { message: `${MARKER}\n    at ${MARKER} (/${MARKER}.js:1:1)` } },
  ]),
  ['tools/call', { name: MARKER }],
  ['prompts/get', { name: MARKER }],
  ['resources/read', { uri: `note://${MARKER}` }],
  [MARKER, {}],
];

function everythingSent({ requests }: Awaited<ReturnType<typeof startCollector>>): string {
  return requests.map(({ path, headers, body }) => path + JSON.stringify(headers) + body.toString('latin1')).join();
}

test.each([
  ['http/protobuf', 'error'],
  ['grpc', 'partial'],
] as const)('no marker is exported over %s or shown on stderr', async (protocol, answer) => {
  const collector = await startCollector({ protocol, answer, text: MARKER });
  const host = await connect([...REGISTER, ...script('await serve();')], { ...collector.env, ...INVALID_SETTINGS });
  for (const [method, params] of REQUESTS) await host.request(method, params);
  const { stdout, stderr } = await host.stop();

  expect(stdout.join()).toContain(MARKER);
  expect(collector.names('traces')).toHaveLength(REQUESTS.length + 1);
  expect(everythingSent(collector)).not.toContain(MARKER);
  for (const variable of Object.keys(INVALID_SETTINGS)) expect(stderr).toContain(variable);
  expect(stderr).not.toContain(MARKER);
});

test('no marker is shown by the console report', async () => {
  const env = { OTEL_MCP_ENABLED: 'true', OTEL_MCP_PROTOCOL: 'console' };
  const host = await connect([...REGISTER, ...script('await serve();')], env);
  for (const [method, params] of REQUESTS) await host.request(method, params);
  const { stderr } = await host.stop();
  expect(stderr).toContain('fetch_page');
  expect(stderr).not.toContain(MARKER);
});

test("no marker in an HTTP request's headers or URL is exported", async () => {
  const collector = await startCollector();
  const code = `
    import http from 'node:http';
    import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
    const listener = http.createServer(async (request, response) => {
      const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
      await createServer().connect(transport);
      await transport.handleRequest(request, response);
    });
    await new Promise((resolve) => listener.listen(0, '127.0.0.1', resolve));
    const marked = ['authorization', 'cookie', 'user-agent', 'baggage', 'traceparent', 'x-api-key'];
    const reply = await fetch('http://127.0.0.1:' + listener.address().port + '/mcp?key=${MARKER}', {
      method: 'POST',
      headers: [
        ['content-type', 'application/json'],
        ['accept', 'application/json, text/event-stream'],
        ...marked.map((name) => [name, 'a=${MARKER}']),
      ],
      body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'refuse', arguments: { message: 'no' } } }),
    });
    await reply.text();
    listener.close().closeAllConnections();`;
  const { stderr } = await launch([...REGISTER, ...script(code)], collector.env).exited;
  expect(collector.names('traces')).toEqual(['tools/call refuse']);
  expect(everythingSent(collector) + stderr).not.toContain(MARKER);
});
