import { context, trace } from '@opentelemetry/api';
import { instrumentMcpServer } from '../src/index.js';
import { testConcurrentContexts } from './kit/concurrent-contexts.js';
import { call, connect, SDKS, serverWith, text } from './kit/sdks.js';
import { useTelemetry } from './kit/telemetry.js';
import { serve, STATELESS, TOPOLOGIES } from './kit/topologies.js';

const otel = useTelemetry();

const parent = (digit: string, flags = '01') => `00-${digit.repeat(32)}-${digit.repeat(16)}-${flags}`;
const tools = { ok: () => text('ok') };
const placeOf = (span) => ({
  parent: span.parentSpanContext?.spanId[0],
  links: span.links.map((link) => link.context.spanId[0]),
  state: span.spanContext().traceState?.serialize(),
});

describe.each(STATELESS)('on $name', (on) => {
  async function send(headers, meta, options?) {
    const served = await serve(on, () => instrumentMcpServer(serverWith(on.sdk, tools), options));
    await call(await served.connect({ headers }), 'ok', {}, meta);
    return (await otel.calls()).map(placeOf);
  }
  const [header, meta] = [
    { traceparent: parent('a'), tracestate: 'h=1' },
    { traceparent: parent('b'), tracestate: 'm=2,n=3' },
  ];

  test.each([
    ['the header wins, and _meta is a link', header, meta, {}, { parent: 'a', links: ['b'], state: 'h=1' }],
    ['_meta wins on request', header, meta, { traceParent: 'meta' }, { parent: 'b', links: ['a'], state: 'm=2,n=3' }],
    [
      'the header stands in for a missing _meta',
      header,
      {},
      { traceParent: 'meta' },
      { parent: 'a', links: [], state: 'h=1' },
    ],
    [
      '_meta stands in for a bad header',
      { ...header, traceparent: 'x' },
      meta,
      {},
      { parent: 'b', links: [], state: 'm=2,n=3' },
    ],
    ['one context in both is no link', header, header, {}, { parent: 'a', links: [], state: 'h=1' }],
    ['a bad tracestate is dropped', { ...header, tracestate: '?' }, {}, {}, { parent: 'a', links: [] }],
    ['nothing sent is a new root', {}, {}, {}, { links: [] }],
  ])('%s', async (_, headers, _meta, options, expected) => {
    expect(await send(headers, _meta, options)).toEqual([expected]);
  });

  test('an unsampled parent gives no span, but events in its trace', async () => {
    expect(await send({ traceparent: parent('a', '00') }, meta)).toEqual([]);
    expect((await otel.events('mcp.request.finished')).at(-1).spanContext.traceId).toBe('a'.repeat(32));
  });
});

test.each([
  [parent('0'), undefined],
  [`00-${'a'.repeat(32)}-${'0'.repeat(16)}-01`, undefined],
  [`ff${parent('a').slice(2)}`, undefined],
  [`${parent('a')}-more`, undefined],
  [parent('a').slice(0, -1), undefined],
  [{ not: 'text' }, undefined],
  [`01${parent('a').slice(2)}-more`, 'a'],
  [` ${parent('a')} `, 'a'],
])('the traceparent %j gives the parent %s', async (traceparent, expected) => {
  await call(await connect(SDKS[0], instrumentMcpServer(serverWith(SDKS[0], tools))), 'ok', {}, { traceparent });
  expect(placeOf((await otel.calls())[0]).parent).toBe(expected);
});

test.each(TOPOLOGIES)('on $name, a span in which the host started is no parent', async (on) => {
  const startUp = trace.getTracer('host').startSpan('start-up');
  const served = await context.with(trace.setSpan(context.active(), startUp), () =>
    serve(on, () => instrumentMcpServer(serverWith(on.sdk, tools))),
  );
  startUp.end();
  await call(await served.connect(), 'ok');
  expect(placeOf((await otel.calls())[0])).toEqual({ links: [] });
});

testConcurrentContexts(10);

describe.each(SDKS)('on $name, client ids', (sdk) => {
  const idsOf = async (meta) => {
    await call(await connect(sdk, instrumentMcpServer(serverWith(sdk, tools))), 'ok', {}, meta);
    const all = Object.entries((await otel.calls())[0].attributes);
    return Object.fromEntries(
      all.filter(([key]) => /^(mcp\.(client|correlation)\.(?!name|version)|gen_ai.tool.call)/.test(key)),
    );
  };

  test.each([
    [{ 'claudecode/toolUseId': 't1' }, { 'gen_ai.tool.call.id': 't1' }],
    [{ callId: 't1', 'claudecode/toolUseId': 't1' }, { 'gen_ai.tool.call.id': 't1' }],
    [{ callId: 't1', 'claudecode/toolUseId': 't2' }, { 'mcp.correlation.conflict': true }],
    [{ callId: { no: 'text' }, threadId: 'top', other: 'free-form' }, { 'mcp.client.thread.id': 'top' }],
    [
      { threadId: 'top', itemId: 'i', 'x-codex-turn-metadata': { session_id: 's', thread_id: 'th', turn_id: 'tu' } },
      {
        'mcp.client.session.id': 's',
        'mcp.client.thread.id': 'th',
        'mcp.client.turn.id': 'tu',
        'mcp.client.item.id': 'i',
      },
    ],
    [{ callId: `a\u001b[31m\nb${'c'.repeat(200)}` }, { 'gen_ai.tool.call.id': `a?[31m?b${'c'.repeat(120)}` }],
  ])('%#', async (meta, expected) => {
    expect(await idsOf(meta)).toEqual(expected);
  });
});
