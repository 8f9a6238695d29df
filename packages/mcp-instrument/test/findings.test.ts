import { setTimeout as sleep } from 'node:timers/promises';
import { TraceFlags } from '@opentelemetry/api';
import { AlwaysOffSampler } from '@opentelemetry/sdk-trace';
import { z } from 'zod';
import { instrumentMcpServer } from '../src/index.js';
import { ask, call, connect, failed, lowLevelWith, SDKS, serverWith, text, v1 } from './kit/sdks.js';
import { unregisterProviders, useTelemetry } from './kit/telemetry.js';
import { serve, STATELESS, topology } from './kit/topologies.js';

const otel = useTelemetry();

const usage = { input_tokens: 1000, output_tokens: 500, model: 'House' };
const pricing = { ' house': { inputPer1M: 1000, outputPer1M: 2000 } };
const flagged = async (mark = 'mcp.tool.thrash_detected') =>
  (await otel.calls()).flatMap((span, n) => (span.attributes[mark] ? [n + 1] : []));

async function start(sdk, options?) {
  const server = serverWith(sdk, {
    pay: async ({ ok, wait, card }) => {
      if (wait) await new Promise((resolve) => setTimeout(resolve, wait));
      return ok ? text('paid') : failed(`Card ${card ?? 1} declined`, { _meta: { usage } });
    },
    report: ({ result }) => result,
  });
  server.registerTool('typed', { inputSchema: z.object({ n: z.number() }) }, () => text('ok'));
  server.registerTool('offSchema', { outputSchema: z.object({ n: z.number() }) }, () => text('x'));
  return { server: instrumentMcpServer(server, options), client: await connect(sdk, server) };
}

describe.each(SDKS)('a retry loop on $name', (sdk) => {
  test('becomes a span event, a span attribute, a count and a log event, at 3 and again at 6', async () => {
    const { server, client } = await start(sdk, { costTracking: { pricing } });
    for (let n = 0; n < 7; n++) await call(client, 'pay', n % 2 ? { card: 1, b: 2 } : { b: 2, card: 1 });
    expect(await flagged()).toEqual([3, 6]);
    const [first, , third] = await otel.calls();
    const fingerprint = first.attributes['mcp.failure.fingerprint'];
    expect(third.events.map(({ name }) => name)).toEqual(['mcp.loop.detected']);
    expect(third.events[0].attributes).toMatchObject({
      'gen_ai.tool.name': 'pay',
      'mcp.failure.fingerprint': fingerprint,
      'mcp.loop.kind': 'identical',
      'mcp.loop.length': 3,
      'mcp.loop.duration_ms': expect.any(Number),
      'mcp.loop.wasted_tokens': 4500,
      'mcp.loop.wasted_cost_usd': 6,
      'mcp.loop.first_trace_id': first.spanContext().traceId,
      'mcp.loop.first_span_id': first.spanContext().spanId,
    });
    const events = await otel.events('mcp.loop.detected');
    expect(events.map((event) => event.attributes['mcp.loop.length'])).toEqual([3, 6]);
    expect(events[0].spanContext.spanId).toBe(third.spanContext().spanId);
    expect(await otel.series('mcp.tool.loop.detected')).toMatchObject([
      { labels: { 'mcp.loop.kind': 'identical' }, value: 2 },
    ]);
    expect(server.getThrashSummary()).toEqual({
      activeLoops: 1,
      totalLoopsDetected: 1,
      totalWastedTokens: 10_500,
      totalWastedCostUsd: 14,
      topOffenders: [{ toolName: 'pay', fingerprint, loops: 1, wastedTokens: 10_500, wastedCostUsd: 14 }],
    });
    await call(client, 'pay', { ok: true });
    expect(server.getThrashSummary()).toMatchObject({ activeLoops: 0, totalLoopsDetected: 1 });
  });

  test('with other arguments after each pause is varied', async () => {
    const { client } = await start(sdk);
    for (const card of [41, 42, 43]) await sleep(300).then(() => call(client, 'pay', { card }));
    expect((await otel.calls())[2].attributes['mcp.loop.kind']).toBe('varied');
  });

  test.each([
    ['bad arguments take five', 'typed', [5]],
    ['an unknown tool takes three', 'missing', [3]],
    ['a broken output schema is neutral', 'offSchema', []],
  ])('%s', async (_, tool, expected) => {
    const { client } = await start(sdk);
    for (let n = 0; n < 5; n++) await call(client, tool);
    expect(await flagged()).toEqual(expected);
  });

  test('is not made of three different unknown tools, nor of fan-out, nor across a success', async () => {
    const { client } = await start(sdk);
    for (const tool of ['a', 'b', 'c']) await call(client, tool);
    await Promise.all([1, 2, 3, 4, 5].map(() => call(client, 'pay')));
    for (const ok of [false, true, false, false]) await call(client, 'pay', { ok });
    expect(await flagged()).toEqual([]);
  });

  test('goes on across a cancelled call and a success with another tool', async () => {
    const { client } = await start(sdk);
    await call(client, 'pay');
    await ask(client, 'tools/call', { name: 'pay', arguments: { ok: true, wait: 200 } }, { timeout: 1 });
    await call(client, 'typed', { n: 1 });
    await call(client, 'pay');
    await call(client, 'pay');
    expect(await flagged()).toEqual([5]);
  });
});

test('a loop lapses when the clock moves on, as after the machine has slept', async () => {
  const { server, client } = await start(v1);
  for (let n = 0; n < 5; n++) await call(client, 'pay');
  const now = Date.now;
  jest.spyOn(Date, 'now').mockImplementation(() => now() + 61_000);
  expect(server.getThrashSummary().activeLoops).toBe(0);
  await call(client, 'pay');
  expect(await flagged()).toEqual([3]);
});

test('sampling drops spans only', async () => {
  otel.register({ sampler: new AlwaysOffSampler() });
  const { client } = await start(v1);
  for (let n = 0; n < 3; n++) await call(client, 'pay');
  expect(await otel.spans()).toEqual([]);
  expect(await otel.total('mcp.tool.loop.detected')).toBe(1);
  const [loop] = await otel.events('mcp.loop.detected');
  const finished = (await otel.events('mcp.request.finished')).at(-1);
  expect(loop.spanContext).toMatchObject({
    traceId: expect.stringMatching(/^(?!0+$)\w{32}$/),
    traceFlags: TraceFlags.NONE,
  });
  expect(finished.spanContext).toEqual(loop.spanContext);
  expect(finished.attributes['mcp.failure.fingerprint']).toBe(loop.attributes['mcp.failure.fingerprint']);
});

describe('cost', () => {
  const costOf = async (result, costTracking?) => {
    await call((await start(v1, { costTracking })).client, 'report', { result });
    return Object.fromEntries(
      Object.entries((await otel.calls()).at(-1).attributes).filter(([key]) => /^mcp\.tool\.(?!result)/.test(key)),
    );
  };

  test('is read from a result, priced and counted', async () => {
    const reported = { prompt_tokens: 1000, completion_tokens: 100, prompt_tokens_details: { cached_tokens: 200 } };
    expect(await costOf(text('ok', { usage: reported, model: 'gpt-4o' }))).toEqual({
      'mcp.tool.tokens.input': 1000,
      'mcp.tool.tokens.output': 100,
      'mcp.tool.tokens.total': 1100,
      'mcp.tool.model': 'gpt-4o',
      'mcp.tool.cost.usd': expect.closeTo(0.00325, 9),
      'mcp.tool.pricing_status': 'known',
    });
    const labels = { 'gen_ai.tool.name': 'report', 'mcp.tool.model': 'gpt-4o' };
    expect(await otel.series('mcp.tool.tokens.total')).toEqual([{ labels, value: 1100 }]);
    expect(await otel.series('mcp.tool.cost.total')).toEqual([{ labels, value: expect.closeTo(0.00325, 9) }]);
  });

  test('of an unknown model is absent, not zero, and a model that is free text is not exported', async () => {
    const cost = await costOf(text('ok', { _meta: { usage: { ...usage, model: 'a secret sentence' } } }));
    expect(cost).toMatchObject({ 'mcp.tool.pricing_status': 'unknown', 'mcp.tool.model': '_OTHER' });
    expect(cost).not.toHaveProperty(['mcp.tool.cost.usd']);
    expect(await otel.series('mcp.tool.cost.total')).toEqual([]);
  });

  test('of an unknown model is warned about only where a budget would miss it', async () => {
    await costOf(text('ok', { usage }));
    expect(otel.warnings()).toEqual([]);
    await costOf(text('ok', { usage }), { budget: { perToolUsd: 1 } });
    expect(otel.warnings()).toMatchObject([{ code: 'OTEL_MCP_NO_PRICE' }]);
  });

  test('in content is read only for the tools that are listed', async () => {
    const result = text(JSON.stringify({ usage }));
    expect(await costOf(result, { pricing, usageInContent: ['other'] })).toEqual({});
    expect(await costOf(result, { pricing, usageInContent: ['report'] })).toMatchObject({
      'mcp.tool.cost.usd': 2,
      'mcp.tool.pricing_status': 'user_override',
    });
  });

  test('can come from an extractor, and can be turned off', async () => {
    const extractor = (result, { toolName }) => ({ inputTokens: result.spent, outputTokens: toolName.length });
    expect(await costOf(text('ok', { spent: 10 }), { extractor })).toMatchObject({ 'mcp.tool.tokens.total': 16 });
    expect(await costOf(text('ok', { usage }), { enabled: false })).toEqual({});
  });

  test('past a budget marks each call, session before tool, and is reported once for each', async () => {
    const { client } = await start(v1, { costTracking: { pricing, budget: { perSessionUsd: 4, perToolUsd: 5 } } });
    for (const threadId of 'aaba') await call(client, 'pay', {}, { threadId });
    await call(client, 'pay', { ok: true }, { threadId: 'a' });
    await call(client, 'typed', { n: 1 }, { threadId: 'b' });
    const scopes = (await otel.calls()).map((span) => span.attributes['mcp.tool.cost.budget_scope']);
    expect(scopes).toEqual([undefined, undefined, 'tool', 'session', 'session', undefined]);
    expect(await flagged('mcp.tool.cost.budget_exceeded')).toEqual([3, 4, 5]);
    expect((await otel.events('mcp.tool.budget.exceeded')).map((event) => event.attributes)).toMatchObject([
      {
        'mcp.tool.cost.budget_scope': 'tool',
        'mcp.tool.cost.budget_limit_usd': 5,
        'mcp.tool.cost.budget_spent_usd': 6,
      },
      { 'mcp.tool.cost.budget_scope': 'session', 'mcp.tool.cost.budget_limit_usd': 4 },
    ]);
    expect(await otel.total('mcp.tool.budget.exceeded')).toBe(2);
  });
});

describe('schema drift', () => {
  const drifts = async () => (await otel.events('mcp.tool.schema_drift.detected')).map((event) => event.attributes);
  const tool = (name) => ({ name, inputSchema: { type: 'object' } });

  test.each(SDKS)('on $name names what changed, and whether it breaks callers', async (sdk) => {
    const server = instrumentMcpServer(serverWith(sdk, {}));
    const register = (zip) =>
      server.registerTool('ship', { inputSchema: z.object({ to: z.object({ zip }) }) }, () => text('ok'));
    const first = register(z.string().optional());
    const client = await connect(sdk, server);
    await ask(client, 'tools/list');
    await ask(client, 'tools/list');
    first.remove();
    register(z.string());
    await ask(client, 'tools/list');
    expect(await drifts()).toEqual([
      {
        'gen_ai.tool.name': 'ship',
        'mcp.tool.schema_drift.type': 'required_changed',
        'mcp.tool.schema_drift.breaking': true,
        'mcp.tool.schema_drift.changed_paths': ['input.to.zip'],
        'mcp.tool.schema_drift.previous_hash': expect.stringMatching(/^\w{16}$/),
        'mcp.tool.schema_drift.current_hash': expect.stringMatching(/^\w{16}$/),
      },
    ]);
    const span = (await otel.spans('tools/list'))[2];
    expect(span.attributes).toMatchObject({
      'mcp.tool.schema_drift_detected': true,
      'mcp.tool.schema_drift.breaking': true,
    });
    expect(span.events).toHaveLength(1);
  });

  test.each(STATELESS)('on $name keeps users, scopes and tenants apart, and sees no removal in pages', async (on) => {
    let listing;
    const schemaDrift = { scope: ({ headers }) => headers['x-tenant'] };
    const make = () =>
      instrumentMcpServer(lowLevelWith(on.sdk, { 'tools/list': () => listing }), { instanceKey: 'k', schemaDrift });
    const served = await serve(on, make);
    const viewers = [
      {},
      { auth: { extra: { sub: 'ann' } } },
      { auth: { scopes: ['a', 'b'] } },
      { headers: { 'x-tenant': 't' } },
    ];
    for (const [n, viewer] of [...viewers.entries(), [2, { auth: { scopes: ['b', 'a'] } }] as any]) {
      listing = { tools: [tool('shared'), tool(`own${n}`)] };
      await ask(await served.connect(viewer), 'tools/list');
    }
    const client = await served.connect();
    listing = { tools: [tool('shared')], nextCursor: '2' };
    await ask(client, 'tools/list');
    listing = { tools: [tool('own0')] };
    await ask(client, 'tools/list', { cursor: '2' });
    expect(await drifts()).toEqual([]);
    await ask(client, 'tools/list');
    expect(await drifts()).toMatchObject([
      { 'gen_ai.tool.name': 'shared', 'mcp.tool.schema_drift.type': 'tool_removed' },
    ]);
  });

  test.each(['v1 stateful HTTP', 'v2 stateless HTTP, modern'].map(topology))(
    'on $name is not seen between clients that can do different things',
    async (on) => {
      let tools;
      const served = await serve(on, () =>
        instrumentMcpServer(lowLevelWith(on.sdk, { 'tools/list': () => ({ tools }) }), { instanceKey: 'k' }),
      );
      for (const capabilities of [{ sampling: {} }, {}]) {
        tools = ['echo', ...Object.keys(capabilities)].map(tool);
        await ask(await served.connect({ options: { capabilities } }), 'tools/list');
      }
      expect([(await otel.spans('tools/list')).length, await drifts()]).toEqual([2, []]);
    },
  );

  test('gives no verdict, and says so, where scope returns no name', async () => {
    let version = 0;
    const server = lowLevelWith(v1, { 'tools/list': () => ({ tools: [tool(`t${version++}`)] }) });
    const client = await connect(
      v1,
      instrumentMcpServer(server, { schemaDrift: { scope: () => ['tenant', 'plan'] as any } }),
    );
    for (let n = 0; n < 2; n++) await ask(client, 'tools/list');
    expect(await drifts()).toEqual([]);
    expect(otel.warnings()).toMatchObject([{ message: expect.stringContaining('options.schemaDrift.scope') }]);
  });

  test('is not seen between protocol eras, to which v2 lists one tool differently', async () => {
    const listings = [];
    for (const era of ['legacy', 'modern', 'legacy']) {
      const on = topology(`v2 stateless HTTP, ${era}`);
      const served = await serve(on, () => {
        const server = instrumentMcpServer(serverWith(on.sdk, {}), { instanceKey: 'k' });
        server.registerTool('ids', { outputSchema: z.array(z.number()) }, () => text('[]'));
        return server;
      });
      listings.push((await ask(await served.connect(), 'tools/list')).tools[0].outputSchema.type);
    }
    expect(listings).toEqual(['object', 'array', 'object']);
    expect(await drifts()).toEqual([]);
  });
});

test('outcomes are counted with everything else off and without OpenTelemetry', async () => {
  unregisterProviders();
  const off = {
    enableMetrics: false,
    fingerprinting: false,
    thrashDetection: false,
    costTracking: false,
    schemaDrift: false,
  };
  const { server, client } = await start(v1, off);
  for (const ok of [true, true, false]) await call(client, 'pay', { ok });
  await ask(client, 'tools/call', { name: 'pay', arguments: { wait: 200 } }, { timeout: 1 });
  expect(server.getObservationState()).toEqual({
    toolOutcome: { success: 2, failure: 1, unknown: 1 },
    observationIntegrity: 'DEGRADED',
    reasons: ['no_provider'],
    unflaggedFailures: 0,
    unidentifiedCalls: 0,
  });
  otel.register();
  expect(server.getObservationState()).toMatchObject({ observationIntegrity: 'UNKNOWN', reasons: [] });
});

test('dropping a live episode degrades the state', async () => {
  const { server, client } = await start(v1, { thrashDetection: { maxTrackedKeys: 2 } });
  for (const threadId of 'abc') await call(client, 'pay', {}, { threadId });
  expect(server.getObservationState().reasons).toEqual(['state_evicted']);
});
