import { SpanStatusCode } from '@opentelemetry/api';
import { z } from 'zod';
import { instrumentMcpServer } from '../src/index.js';
import { ask, call, connect, connectRaw, failed, INFO, lowLevelWith, SDKS, serverWith, text } from './kit/sdks.js';
import { until, useTelemetry } from './kit/telemetry.js';

const otel = useTelemetry();
const { ERROR, UNSET } = SpanStatusCode;

class StockError extends Error {}

function reserveStock() {
  throw new StockError('no stock', {
    cause: Object.assign(new Error('connect ECONNREFUSED'), { code: 'ECONNREFUSED' }),
  });
}

function shop(sdk, options?) {
  const server = serverWith(sdk, {
    fine: () => text('ok'),
    soft: () => failed('Order 7 not found'),
    hard: async () => reserveStock(),
    malformed: () => ({ content: 'not a list' }),
    relay: () => failed('Input validation error: Invalid arguments for tool upstream'),
    prompts: () => failed('Prompt prompts not found'),
  });
  server.registerTool('typed', { inputSchema: z.object({ timeout: z.number() }) }, () => text('ok'));
  server.registerTool('offSchema', { outputSchema: z.object({ n: z.number() }) }, () =>
    text('x', { structuredContent: {} }),
  );
  server.registerTool('retired', {}, () => text('ok')).disable();
  server.registerPrompt('greet', {}, () => reserveStock());
  server.registerResource('readme', 'file:///readme', {}, () => ({ contents: [] }));
  return instrumentMcpServer(server, options);
}

/** The last request, as a row of the failure table. */
async function lastRow() {
  const { name, attributes: a, status } = (await otel.spans()).at(-1);
  const counted = { errors: await otel.total('mcp.tool.errors'), silent: await otel.total('mcp.tool.silent_failures') };
  expect(a['mcp.request.outcome']).toBe('error');
  expect(a['mcp.failure.fingerprint']).toMatch(/^(?!0{16})[0-9a-f]{16}$/);
  return {
    name,
    row: [a['mcp.failure.channel'], a['mcp.failure.origin'], a['mcp.failure.error_class']],
    status: [status.code, a['error.type'], a['rpc.status_code']],
    counters: Object.keys(counted).filter((counter) => counted[counter] > 0),
    category: a['mcp.failure.category'],
    signature: a['mcp.failure.signature'],
  };
}

describe.each(SDKS)('$name', (sdk) => {
  const isV1 = sdk.name === 'v1';
  const sdkError = isV1 ? 'McpError' : 'ProtocolError';
  const toolError = [ERROR, 'tool_error', undefined];
  const returned = { row: ['execution', 'tool_error', 'MCPToolError'], status: toolError, counters: ['silent'] };
  const notFound = ['protocol.not_found', 'thrown', 'ProtocolError'];
  const unknownTool = {
    name: 'tools/call _OTHER',
    row: notFound,
    status: isV1 ? toolError : [UNSET, undefined, '-32602'],
    counters: [],
  };

  test.each([
    ['returns isError', 'soft', { name: 'tools/call soft', ...returned }],
    ['passes on what an upstream server said', 'relay', returned],
    ['says that something else was not found', 'prompts', returned],
    [
      'throws',
      'hard',
      {
        row: ['execution', 'thrown', 'StockError'],
        status: toolError,
        counters: ['errors'],
        category: 'network',
        signature: expect.stringMatching(/^StockError@reserveStock:\d+$/),
      },
    ],
    [
      'gets bad arguments',
      'typed',
      {
        row: ['protocol.input', 'tool_error', 'MCPToolError'],
        status: toolError,
        counters: ['silent'],
        category: 'validation',
      },
    ],
    [
      'breaks its output schema',
      'offSchema',
      { row: ['protocol.output', 'thrown', sdkError], status: toolError, counters: ['errors'] },
    ],
    [
      'returns a malformed result',
      'malformed',
      { row: ['protocol.output', 'thrown', sdkError], status: [ERROR, '-32602', '-32602'], counters: ['errors'] },
    ],
    ['does not exist', 'missing', unknownTool],
    ['is disabled', 'retired', unknownTool],
    ['is a member of every object', 'constructor', unknownTool],
  ])('a tool that %s', async (_, tool, expected) => {
    await call(await connect(sdk, shop(sdk)), tool);
    expect(await lastRow()).toMatchObject(expected);
  });

  const malformed = {
    row: ['protocol.other', 'thrown', 'ProtocolError'],
    status: [UNSET, undefined, isV1 ? '-32603' : '-32602'],
  };
  test.each([
    ['no/such/method', {}, { name: '_OTHER', row: notFound, status: [UNSET, undefined, '-32601'] }],
    ['tools/call', { name: 5 }, { name: 'tools/call _OTHER', ...malformed }],
    ['prompts/get', {}, malformed],
    [
      'prompts/get',
      { name: 'missing' },
      { name: 'prompts/get _OTHER', row: notFound, status: [UNSET, undefined, '-32602'] },
    ],
    [
      'resources/read',
      { uri: 'file:///nothing' },
      { name: 'resources/read', row: notFound, status: [UNSET, undefined, '-32602'] },
    ],
    [
      'prompts/get',
      { name: 'greet' },
      { name: 'prompts/get greet', row: ['execution', 'thrown', 'StockError'], status: [ERROR, '-32603', '-32603'] },
    ],
  ])('%s with %j counts against no tool', async (method, params, expected) => {
    await ask(await connect(sdk, shop(sdk)), method, params);
    expect(await lastRow()).toMatchObject({ ...expected, counters: [] });
  });

  test.each([
    ['an error', reserveStock, 'StockError', '-32603'],
    ['its own schema error', () => z.object({ a: z.number() }).parse({}), 'ZodError', '-32603'],
    [
      'an error with a numeric code',
      () => Promise.reject(new DOMException('slow', 'TimeoutError')),
      /TimeoutError|DOMException/,
      '23',
    ],
  ])('a low-level handler that throws %s keeps its real class', async (_, handler, errorClass, code) => {
    await call(await connect(sdk, instrumentMcpServer(lowLevelWith(sdk, { 'tools/call': handler }))), 'order');
    expect(await lastRow()).toMatchObject({
      name: 'tools/call order',
      row: ['execution', 'thrown', expect.stringMatching(errorClass)],
      status: [ERROR, code, code],
      counters: ['errors'],
    });
  });

  test.each([
    ['throws', ({ params }) => Promise.reject(new Error(`Unknown tool: ${params.name}`))],
    ['returns', ({ params }) => failed(`Error: Tool ${params.name} not found`)],
    ['answers -32601', () => Promise.reject(new sdk.ProtocolError(-32601, 'nope'))],
  ])(
    'a low-level server that %s for an unknown tool is not blamed, and the name is not exported',
    async (_, handler) => {
      await call(await connect(sdk, instrumentMcpServer(lowLevelWith(sdk, { 'tools/call': handler }))), 'made_up');
      expect(await lastRow()).toMatchObject({ name: 'tools/call _OTHER', row: notFound, counters: [] });
      expect(await otel.everything()).not.toContain('made_up');
    },
  );

  test.each([
    ['says that something else is not found', false, () => failed('Tool read failed: config file not found')],
    ['says that another tool is unknown', false, () => failed('Unknown tool: hammer')],
    ['is listed and says that it is not found', true, () => failed('Tool read not found')],
    ['is listed and passes on a -32601', true, () => Promise.reject(new sdk.ProtocolError(-32601, 'Method not found'))],
    [
      'throws in words like those of the SDK',
      false,
      () => Promise.reject(new Error('Invalid params for query builder')),
    ],
  ])('a low-level tool that %s has itself failed', async (_, listed, handler) => {
    const list = () => ({ tools: [{ name: 'read', inputSchema: { type: 'object' } }] });
    const client = await connect(
      sdk,
      instrumentMcpServer(lowLevelWith(sdk, { 'tools/call': handler, 'tools/list': list })),
    );
    if (listed) await ask(client, 'tools/list');
    await call(client, 'read');
    const { name, row, counters } = await lastRow();
    expect([name, row[0], counters.length]).toEqual(['tools/call read', 'execution', 1]);
  });

  test.each(['made up: twice', 'o'])('the unknown tool %j is not found', async (tool) => {
    await call(await connect(sdk, shop(sdk)), tool);
    expect(await lastRow()).toMatchObject(unknownTool);
  });

  test('an error from the fallback handler keeps its class', async () => {
    const server = instrumentMcpServer(new sdk.Server(INFO));
    server.fallbackRequestHandler = reserveStock;
    await ask(await connect(sdk, server), 'custom/thing', {});
    expect(await lastRow()).toMatchObject({ name: '_OTHER', row: ['execution', 'thrown', 'StockError'] });
  });

  test('a reply that cannot be sent is a transport failure', async () => {
    const peer = await connectRaw(sdk, shop(sdk));
    const other = (peer.transport as any)._otherTransport;
    other.onmessage = () => reserveStock();
    await peer.send({ id: 1, method: 'tools/call', params: { name: 'fine', arguments: {} } });
    await until(async () => (await otel.calls()).length);
    expect(await lastRow()).toMatchObject({
      row: ['protocol.other', 'transport', 'StockError'],
      status: [ERROR, '_OTHER', undefined],
      counters: ['errors'],
    });
  });

  test('a tool that is added or replaced later is watched too', async () => {
    const server = shop(sdk);
    const client = await connect(sdk, server);
    server.registerTool('late', {}, () => text('ok')).update({ callback: () => reserveStock() });
    await call(client, 'late');
    expect(await lastRow()).toMatchObject({ name: 'tools/call late', row: ['execution', 'thrown', 'StockError'] });
  });

  test('custom classifiers and the stack depth reach the fingerprint', async () => {
    const classifiers = [{ name: 'stock', match: (error) => error instanceof StockError }];
    for (const stackFrames of [0, 1])
      await call(await connect(sdk, shop(sdk, { fingerprinting: { classifiers, stackFrames } })), 'hard');
    const [first, second] = (await otel.calls()).map((span) => span.attributes);
    expect(first['mcp.failure.category']).toBe('stock');
    expect(first['mcp.failure.fingerprint']).not.toBe(second['mcp.failure.fingerprint']);
    expect(await otel.series('mcp.tool.errors')).toEqual([
      {
        labels: { 'gen_ai.tool.name': 'hard', 'mcp.failure.category': 'stock', 'mcp.failure.origin': 'thrown' },
        value: 2,
      },
    ]);
  });

  test('without fingerprinting a failure is still marked and counted', async () => {
    await call(await connect(sdk, shop(sdk, { fingerprinting: false })), 'hard');
    const [span] = await otel.calls();
    expect(Object.keys(span.attributes).filter((key) => key.startsWith('mcp.failure'))).toEqual([
      'mcp.failure.channel',
    ]);
    expect(span.status.code).toBe(ERROR);
    expect(await otel.total('mcp.tool.errors')).toBe(1);
  });
});

test('one bug has one fingerprint on both SDKs', async () => {
  for (const tool of ['soft', 'hard', 'missing']) {
    for (const sdk of SDKS) await call(await connect(sdk, shop(sdk)), tool);
    const [first, second] = (await otel.calls()).slice(-2).map((span) => span.attributes['mcp.failure.fingerprint']);
    expect([tool, first]).toEqual([tool, second]);
  }
});
