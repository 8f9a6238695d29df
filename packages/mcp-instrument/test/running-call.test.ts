import { context, SpanKind } from '@opentelemetry/api';
import {
  instrumentMcpClient,
  instrumentMcpServer,
  instrumentMcpTransport,
  recordError,
  recordUsage,
} from '../src/index.js';
import { ask, call, connect, failed, INFO, SDKS, serverWith, text, v1 } from './kit/sdks.js';
import { until, useTelemetry } from './kit/telemetry.js';

const otel = useTelemetry();

const costTracking = { pricing: { house: { inputPer1M: 1e6, outputPer1M: 0 } }, budget: { perSessionUsd: 2 } };
const DOLLAR = { model: 'house', usage: { input_tokens: 1, output_tokens: 0 } };
const turn = () => new Promise((resolve) => setTimeout(resolve, 1));
const of = async (key, kind?) => (await otel.calls(kind)).map(({ attributes }) => attributes[key]);

describe.each(SDKS)('on $name', (sdk) => {
  describe.each([true, false])('with a context manager: %s', (managed) => {
    beforeEach(() => managed || context.disable());

    test('recordError gives each of several running calls its own real error', async () => {
      async function work({ which, reply }) {
        await turn();
        recordError(new { range: RangeError, syntax: SyntaxError }[which]('Off'));
        recordError(new Error('Wrapped'));
        if (reply) return text('Sorry');
        throw new Error('Internal server error');
      }
      const client = await connect(sdk, instrumentMcpServer(serverWith(sdk, { work })));
      await Promise.all(
        [{ which: 'range' }, { which: 'syntax' }, { which: 'range', reply: true }].map((args) =>
          call(client, 'work', args),
        ),
      );
      expect(await of('mcp.failure.error_class')).toEqual(['RangeError', 'SyntaxError', 'RangeError']);
      expect(await of('mcp.failure.opaque')).toEqual([true, true, undefined]);
      expect(await of('mcp.failure.channel')).toEqual(['execution', 'execution', 'unflagged']);
    });

    test('recordUsage adds up, also on a call that throws, and the result does not count it again', async () => {
      const work = async ({ fail }) => {
        recordUsage(DOLLAR);
        await turn();
        recordUsage(DOLLAR);
        return fail ? Promise.reject(new Error('No')) : text('ok', { _meta: DOLLAR });
      };
      const client = await connect(sdk, instrumentMcpServer(serverWith(sdk, { work }), { costTracking }));
      for (const fail of [true, false]) await call(client, 'work', { fail });
      expect([await of('mcp.tool.cost.usd'), await otel.total('mcp.tool.cost.total')]).toEqual([[2, 2], 4]);
    });
  });

  test.each([
    ['in its result', () => text('ok', { _meta: DOLLAR })],
    ['by recordUsage', () => (recordUsage(DOLLAR), Promise.reject(new Error('Aborted')))],
    ['in both ways', () => (recordUsage(DOLLAR), text('ok', { _meta: DOLLAR }))],
  ])('what a cancelled call reports %s is counted once, and the retries are a loop', async (_, finish) => {
    let abort;
    let finished = 0;
    const slow = async () => {
      abort.abort();
      await until(() => otel.openSpans().length === 0);
      return (finished++, finish());
    };
    const client = await connect(sdk, instrumentMcpServer(serverWith(sdk, { slow }), { costTracking }));
    for (let n = 1; n <= 3; n++) {
      abort = new AbortController();
      await ask(client, 'tools/call', { name: 'slow', arguments: {} }, { signal: abort.signal });
      await until(() => finished === n);
    }
    expect([await otel.total('mcp.tool.cost.total'), await otel.total('mcp.tool.budget.exceeded')]).toEqual([3, 1]);
    const late = await otel.spans(undefined, SpanKind.INTERNAL);
    expect(
      late.map(({ attributes }) => attributes['mcp.tool.cost.usd'] ?? attributes['mcp.tool.cost.budget_exceeded']),
    ).toEqual([1, 1, 1, true]);
    expect(await of('mcp.loop.kind')).toEqual([undefined, undefined, 'abandoned']);
  });

  test('a client counts the spend in a reply that comes after its timeout', async () => {
    const [near, far] = sdk.InMemoryTransport.createLinkedPair();
    const client = instrumentMcpClient(new sdk.Client(INFO), { costTracking });
    await serverWith(sdk, { slow: () => new Promise(() => {}) }).connect(far);
    await client.connect(near);
    await ask(client, 'tools/call', { name: 'slow' }, { timeout: 5 });
    for (let n = 0; n < 2; n++) await far.send({ jsonrpc: '2.0', id: 1, result: text('ok', { _meta: DOLLAR }) });
    expect(await otel.total('mcp.tool.cost.total')).toBe(1);
  });

  test('an instrumented transport gives one span a request on each side, and the error that is recorded', async () => {
    const [near, far] = sdk.InMemoryTransport.createLinkedPair();
    const pay = () => (recordError(new RangeError('Too much')), failed('Declined'));
    const served = instrumentMcpTransport(far, { role: 'server' });
    await instrumentMcpServer(serverWith(sdk, { pay, hang: () => new Promise(() => {}) })).connect(served);
    const client = new sdk.Client(INFO);
    await client.connect(instrumentMcpTransport(instrumentMcpTransport(near, { role: 'client' }), { role: 'client' }));
    await call(client, 'pay');
    void call(client, 'hang');
    await client.close();
    expect(await of('mcp.failure.error_class')).toEqual(['RangeError', undefined]);
    expect(await of('mcp.request.outcome', SpanKind.CLIENT)).toEqual(['error', 'cancelled']);
    const [[sent], [received]] = [await otel.calls(SpanKind.CLIENT), await otel.calls()];
    expect(received.parentSpanContext.spanId).toBe(sent.spanContext().spanId);
    expect(served.getObservationState().toolOutcome.failure).toBe(1);
  });
});

test('outside a call, recordError and recordUsage do nothing', async () => {
  const client = await connect(v1, instrumentMcpServer(serverWith(v1, { ok: () => text('ok') }), { costTracking }));
  await call(client, 'ok');
  recordError(new Error('No'));
  recordUsage(DOLLAR);
  await call(client, 'ok');
  expect([await of('mcp.failure.channel'), await otel.total('mcp.tool.cost.total'), otel.warnings()]).toEqual([
    [undefined, undefined],
    0,
    [],
  ]);
});

test('instrumentMcpTransport names what is wrong', () => {
  const [transport] = v1.InMemoryTransport.createLinkedPair();
  expect(() => instrumentMcpTransport(transport, {} as any)).toThrow('options.role must be one of server, client.');
  expect(() => instrumentMcpTransport(new v1.Client(INFO), { role: 'client' })).toThrow(
    'transport must be an MCP transport',
  );
});
