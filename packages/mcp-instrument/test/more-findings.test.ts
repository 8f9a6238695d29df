import { flush, instrumentMcpClient, instrumentMcpServer } from '../src/index.js';
import { ConsoleSink } from '../src/sinks/console/console-sink.js';
import { addSink } from './kit/records.js';
import { ask, call, connect, failed, INFO, lowLevelWith, serverWith, text, v1 } from './kit/sdks.js';
import { until, useTelemetry } from './kit/telemetry.js';
import { serve, TOPOLOGIES } from './kit/topologies.js';

const otel = useTelemetry();

const object = { type: 'object' };
const TOOLS = [
  { name: 'big', inputSchema: object },
  { name: 'leak', inputSchema: object },
  { name: 'same', inputSchema: object },
  { name: 'either', inputSchema: { ...object, anyOf: [{ required: ['a'] }] } },
];
const RESULTS = { big: text('x'.repeat(100_001)), leak: text(`The key is AKIA${'A'.repeat(16)}.`), same: text('Same') };

describe.each(['server', 'client'])('on a %s', (side) => {
  test.each([
    ['mcp.tool.result.oversized', ['big'], 'SIZE   big returned 100001 characters of text'],
    ['mcp.tool.secret_detected', ['leak'], 'SECRET leak returned what looks like a credential (aws_access_key)'],
    [
      'mcp.tool.definition.invalid',
      ['list', 'list'],
      'SCHEMA Clients reject either, because its inputSchema has oneOf',
    ],
    ['mcp.loop.detected', Array(5).fill('same'), 'LOOP   same was called 5 times in'],
  ])('%s shows once in the span, a counter, a log event, the console and onFinding', async (event, steps, line) => {
    let printed = '';
    addSink(new ConsoleSink({ coloured: false, congested: false, write: (more) => (printed += more), finish() {} }));
    const found = [];
    const options = { secretDetection: true, onFinding: (finding) => found.push([finding, replies]) };
    const server = lowLevelWith(v1, {
      'tools/list': () => ({ tools: TOOLS }),
      'tools/call': ({ params }) => RESULTS[params.name],
    });
    const client = new v1.Client(INFO);
    if (side === 'server') instrumentMcpServer(server, options);
    else instrumentMcpClient(client, options);
    await connect(v1, server, client);
    let replies = 0;
    for (const step of steps) {
      await (step === 'list' ? ask(client, 'tools/list') : call(client, step));
      replies++;
      await flush();
    }

    const isLoop = event === 'mcp.loop.detected';
    const spans = (await otel.spans(undefined, side === 'server' ? 1 : 2)).filter(({ events }) => events.length > 0);
    expect(spans).toMatchObject([
      { events: [{ name: event }], attributes: { [isLoop ? 'mcp.tool.thrash_detected' : event]: true } },
    ]);
    expect([await otel.total(isLoop ? 'mcp.tool.loop.detected' : event), (await otel.events(event)).length]).toEqual([
      1, 1,
    ]);
    expect(printed.split(`>> ${line}`)).toHaveLength(2);
    const tool = steps[0] === 'list' ? 'either' : steps[0];
    const caller = steps[0] === 'list' ? undefined : { source: 'connection', digest: expect.any(String) };
    expect(found).toEqual([[expect.objectContaining({ event, tool, caller }), isLoop ? 5 : 1]]);
  });
});

test.each([() => JSON.parse('SECRET'), () => Promise.reject(new Error('SECRET'))])(
  'the onFinding %p is one warning',
  async (onFinding) => {
    const server = instrumentMcpServer(serverWith(v1, { pay: () => failed('No') }), { onFinding });
    const client = await connect(v1, server);
    for (let n = 0; n < 6; n++) await call(client, 'pay');
    await flush();
    expect(otel.warnings()).toEqual([
      { code: 'OTEL_MCP_FAULT', message: expect.stringMatching(/^options.onFinding failed/) },
    ]);
  },
);

test('a result has the size of its text and data, and only text can be too much', async () => {
  const results = [
    {
      content: [
        { type: 'image', mimeType: 'image/png', data: 'AAAA'.repeat(50) },
        { type: 'text', text: 'abc' },
      ],
    },
    { content: [{ type: 'resource', resource: { uri: 'a://b', text: 'x'.repeat(101) } }] },
    { content: [], structuredContent: { rows: ['abc', 12] } },
    text('See the data', { structuredContent: { a: 'x'.repeat(200) } }),
  ];
  const client = await connect(
    v1,
    instrumentMcpServer(serverWith(v1, { get: () => results.shift() }), { maxResultSize: 100 }),
  );
  for (let n = 0; n < 4; n++) await call(client, 'get');
  expect(
    (await otel.calls()).map(({ attributes }) => [
      attributes['mcp.tool.result.size'],
      attributes['mcp.tool.result.oversized'],
    ]),
  ).toEqual([
    [203, undefined],
    [101, true],
    [9, undefined],
    [201, true],
  ]);
});

test('each kind of definition that clients reject is named', async () => {
  const tools = [
    { name: 'has space', inputSchema: object },
    { name: 'a.b-c_1', inputSchema: object },
    { name: 'a.b-c_1', inputSchema: object },
    { name: 'untyped', inputSchema: { properties: {} } },
    { name: 'list', inputSchema: object, outputSchema: { type: 'array' } },
  ];
  await ask(
    await connect(v1, instrumentMcpServer(lowLevelWith(v1, { 'tools/list': () => ({ tools }) }))),
    'tools/list',
  );
  expect(
    (await otel.events('mcp.tool.definition.invalid')).map(
      ({ attributes }) => attributes['mcp.tool.definition.problem'],
    ),
  ).toEqual(['bad_name', 'repeated_name', 'input_not_object', 'output_not_object']);
});

test.each(TOPOLOGIES)('on $name, a call names its client and server, and is counted while it is open', async (on) => {
  let finish;
  const served = await serve(on, () =>
    instrumentMcpServer(serverWith(on.sdk, { wait: () => new Promise((resolve) => (finish = resolve)) })),
  );
  const client = await served.connect();
  const reply = call(client, 'wait');
  await until(() => finish);
  const active = async () => [
    await otel.total('mcp.server.requests.active'),
    await otel.total('mcp.server.sessions.active'),
  ];
  expect(await active()).toEqual([1, on.stateless ? 0 : 1]);
  finish(text('ok'));
  await reply;
  expect((await active())[0]).toBe(0);
  const [{ attributes }] = await otel.calls();
  // A legacy client names itself only in the handshake, which another stateless server has answered.
  const named = on.stateless && !on.client ? [undefined, undefined] : ['shop', '1.0.0'];
  expect(['client.name', 'client.version', 'server.version'].map((key) => attributes[`mcp.${key}`])).toEqual([
    ...named,
    '1.0.0',
  ]);
});

test('white space around a name or version is dropped', async () => {
  const client = new v1.Client({ name: ' desk ', version: '1.5.0\r\n' });
  await call(await connect(v1, instrumentMcpServer(serverWith(v1, { ok: () => text('ok') })), client), 'ok');
  expect((await otel.calls())[0].attributes).toMatchObject({
    'mcp.client.name': 'desk',
    'mcp.client.version': '1.5.0',
  });
});

test('a session is counted until it closes, and a name that is not well-formed is left out', async () => {
  const client = new v1.Client({ name: 'a\x1b[2J', version: 'v'.repeat(65) });
  await call(await connect(v1, instrumentMcpServer(serverWith(v1, { ok: () => text('ok') })), client), 'ok');
  await client.close();
  expect(await otel.series('mcp.server.sessions.active')).toEqual([{ labels: { 'mcp.transport': 'other' }, value: 0 }]);
  expect(Object.keys((await otel.calls())[0].attributes).filter((key) => key.startsWith('mcp.client.'))).toEqual([]);
});

const digits = (prefix, count) => Object.fromEntries(Array.from({ length: count }, (_, n) => [`${prefix}${n}`, 1]));

test.each([
  ['rows', { rows: Array.from({ length: 12_000 }, () => ({ name: 'kettle', size: 12 })) }, 4 + 12_000 * 16],
  ['members', Object.fromEntries(Array.from({ length: 30_000 }, (_, n) => [`k${10_000 + n}`, true])), 30_000 * 10],
  ['cells', { table: Array.from({ length: 500 }, () => Array(100).fill('abcde')) }, 5 + 500 * 100 * 5],
  ['rows that grow longer', { rows: Array.from({ length: 20_000 }, (_, n) => 'x'.repeat(n >> 10)) }, 185_444],
  ['ids before a long text', { ids: Array(10_001).fill(7), report: 'x'.repeat(500_000) }, 510_010],
  ['cells in its second table', { a: Array(10_001).fill(7), b: Array(50_000).fill('abcde') }, 260_003],
  [
    'points among unlike members',
    { note: 'x'.repeat(20_000), ...digits('a', 9), p: Array(10_001).fill(7), ...digits('b', 50) },
    30_232,
  ],
  ['hidden members', { row: { cache: 'x'.repeat(300_000), toJSON: () => 'abc' } }, 6],
])('structured content with many %s has about its true size', async (_what, structuredContent, size) => {
  const get = () => text('See', { structuredContent });
  await call(await connect(v1, instrumentMcpServer(serverWith(v1, { get }))), 'get');
  const [{ attributes }] = await otel.calls();
  expect(attributes['mcp.tool.result.size'] / size).toBeCloseTo(1, 2);
  expect(attributes['mcp.tool.result.oversized'] ?? false).toBe(size > 100_000);
});

test('a result that cannot be measured still ends its span', async () => {
  const row = Object.defineProperty({}, 'lazy', { enumerable: true, get: () => JSON.parse('') });
  await call(
    await connect(v1, instrumentMcpServer(serverWith(v1, { get: () => text('ok', { structuredContent: { row } }) }))),
    'get',
  );
  expect((await otel.calls()).map(({ attributes }) => attributes['mcp.request.outcome'])).toEqual(['success']);
  expect(await otel.total('mcp.server.requests.active')).toBe(0);
});

test("a tracker's option may be a getter of a class", async () => {
  class Options {
    get maxResultSize() {
      return 5;
    }
  }
  await call(
    await connect(v1, instrumentMcpServer(serverWith(v1, { get: () => text('Too long') }), new Options())),
    'get',
  );
  expect((await otel.calls())[0].attributes['mcp.tool.result.oversized']).toBe(true);
});

test('an exporter that edits the labels of a metric changes no later span or log event', async () => {
  const client = await connect(v1, instrumentMcpServer(serverWith(v1, { get: () => text('ok') })));
  await call(client, 'get');
  for (const name of ['mcp.server.requests.active', 'mcp.server.operation.duration'])
    for (const { labels } of await otel.series(name)) labels['exporter.added'] = true;
  await call(client, 'get');
  const signals = [...(await otel.calls()), ...(await otel.events())];
  expect(signals.filter(({ attributes }) => 'exporter.added' in attributes)).toEqual([]);
});
