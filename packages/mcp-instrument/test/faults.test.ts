import { setTimeout as sleep } from 'node:timers/promises';
import { context, metrics, ROOT_CONTEXT, trace } from '@opentelemetry/api';
import { logs } from '@opentelemetry/api-logs';
import fc from 'fast-check';
import { flush, instrumentMcpClient, instrumentMcpServer } from '../src/index.js';
import { ask, call, connect, connectRaw, failed, INFO, lowLevelWith, SDKS, serverWith, text, v1 } from './kit/sdks.js';
import { useTelemetry } from './kit/telemetry.js';

const otel = useTelemetry();

const usage = { input_tokens: 5, output_tokens: 5, model: 'gpt-4o' };
const tools = {
  ok: () => text('ok', { usage }),
  soft: () => failed('no'),
  hard: () => Promise.reject(new Error('no')),
};

async function traffic(sdk, options?) {
  const [server, client] = [serverWith(sdk, tools), new sdk.Client(INFO)];
  if (options) instrumentMcpServer(server, options);
  if (options) instrumentMcpClient(client, options);
  await connect(sdk, server, client);
  const replies = [await ask(client, 'tools/list')];
  for (const tool of ['ok', 'soft', 'soft', 'soft', 'hard']) replies.push(await call(client, tool));
  await client.close();
  await flush();
  if (options) expect(server.getObservationState().toolOutcome).toEqual({ success: 1, failure: 4, unknown: 0 });
  return replies;
}

// A rejection of these that nobody handles would end a host's process.
let unhandled;
class Rejection extends Promise<never> {
  static get [Symbol.species]() {
    return Promise;
  }
  then(onValue, onError) {
    unhandled.delete(this);
    return super.then(onValue, onError);
  }
}
beforeEach(() => (unhandled = new Set()));

const BREAKS = {
  throws: () => {
    throw new Error('SECRET');
  },
  'returns nothing': () => undefined,
  'returns a number': () => 42,
  'returns junk': () => [{ junk: null }, 7],
  rejects: () => {
    const rejection = new Rejection((_, reject) => reject(new Error('SECRET')));
    Promise.prototype.then.call(rejection, undefined, () => {});
    unhandled.add(rejection);
    return rejection;
  },
};

/** An object all of whose methods do the same. */
const all = (behave, own = {}) =>
  new Proxy(own, { get: (target, key) => target[key] ?? (key === 'then' ? undefined : behave) }) as any;

function replace(api, setter, provider) {
  api.disable();
  api[setter](provider);
  return {};
}
const ids = { traceId: 'a'.repeat(32), spanId: 'a'.repeat(16), traceFlags: 1 };
const tracing = (provider) => replace(trace, 'setGlobalTracerProvider', provider);
const metering = (provider) => replace(metrics, 'setGlobalMeterProvider', provider);

const PROVIDERS = {
  'tracer provider': (bad) => tracing(all(bad)),
  tracer: (bad) => tracing({ getTracer: () => all(bad) }),
  span: (bad) => tracing({ getTracer: () => all(() => all(bad, { spanContext: () => ids, isRecording: () => true })) }),
  'context manager': (bad) =>
    replace(context, 'setGlobalContextManager', all(bad, { active: () => ROOT_CONTEXT, disable() {} })),
  'meter provider': (bad) => metering(all(bad)),
  instrument: (bad) => metering({ getMeter: () => all(() => all(bad, { addCallback() {} })) }),
  'logger provider': (bad) => ({ loggerProvider: all(bad) }),
  logger: (bad) => replace(logs, 'setGlobalLoggerProvider', { getLogger: () => all(bad) }),
};
const CALLBACKS = {
  store: (bad) => ({ store: all(bad) }),
  classifier: (bad) => ({ fingerprinting: { classifiers: [{ name: 'x', match: bad }] } }),
  extractor: (bad) => ({ costTracking: { extractor: bad } }),
  callerId: (bad) => ({ callerId: bad }),
  scope: (bad) => ({ schemaDrift: { scope: bad } }),
};
const cases = (parts, breaks) => Object.keys(parts).flatMap((part) => breaks.map((how) => [part, how, parts[part]]));
const SYNCHRONOUS = Object.keys(BREAKS).filter((how) => how !== 'rejects');

describe.each(SDKS)('on $name', (sdk) => {
  test.each([
    ...cases(PROVIDERS, SYNCHRONOUS),
    ['logger', 'rejects', PROVIDERS.logger],
    ...cases(CALLBACKS, Object.keys(BREAKS)),
  ])('a %s that %s changes no reply', async (_, how, breakIt) => {
    const bare = await traffic(sdk);
    const options = { instanceKey: 'k', costTracking: { budget: { perToolUsd: 1 } }, ...breakIt(BREAKS[how]) };
    expect(await traffic(sdk, options)).toEqual(bare);
    expect(unhandled.size).toBe(0);
    expect(otel.openSpans()).toEqual([]);
    expect(JSON.stringify(otel.warnings())).not.toContain('SECRET');
    expect(new Set(otel.warnings().map(({ message }) => message)).size).toBe(otel.warnings().length);
  });

  test('random messages get the replies of a bare server', async () => {
    const methods = [
      'tools/call',
      'tools/list',
      'prompts/get',
      'resources/read',
      'initialize',
      'tasks/get',
      'notifications/cancelled',
    ];
    const any = fc.jsonValue({ maxDepth: 2 });
    const some = (members) => fc.record(members, { requiredKeys: [] });
    const id = fc.oneof({ weight: 5, arbitrary: fc.integer({ min: 0, max: 3 }) }, any);
    const _meta = fc.oneof(any, some({ traceparent: any, callId: any, threadId: any, 'x-codex-turn-metadata': any }));
    const name = fc.oneof(fc.constantFrom('ok', 'soft', 'hard', '__proto__'), any);
    const params = fc.oneof(
      { weight: 5, arbitrary: some({ name, arguments: any, _meta, requestId: id, taskId: any }) },
      any,
    );
    const method = fc.oneof({ weight: 5, arbitrary: fc.constantFrom(...methods) }, any);
    const message = fc.oneof(
      { weight: 5, arbitrary: fc.record({ id, method, params }) },
      some({ id, method, params, result: any, error: any }),
    );

    const repliesTo = async (server, messages) => {
      const peer = await connectRaw(sdk, server);
      for (const each of messages) await peer.send(structuredClone(each));
      await flush();
      await peer.close();
      return peer.replies;
    };
    await fc.assert(
      fc.asyncProperty(fc.array(message, { maxLength: 12 }), async (messages) => {
        const options = {
          capture: { arguments: true, results: true, resourceUris: true },
          errorRecording: 'full',
        } as const;
        const instrumented = await repliesTo(instrumentMcpServer(serverWith(sdk, tools), options), messages);
        expect(instrumented).toEqual(await repliesTo(serverWith(sdk, tools), messages));
      }),
      { seed: 7, numRuns: 150 },
    );
    expect((await otel.calls()).length).toBeGreaterThan(20);
    expect([otel.openSpans(), otel.warnings()]).toEqual([[], []]);
  });

  test('10 MB arguments, and arguments nested 50,000 deep, still make a loop', async () => {
    const client = await connect(sdk, instrumentMcpServer(serverWith(sdk, tools)));
    let deep = {};
    for (let n = 0; n < 50_000; n++) deep = { deep };
    for (const args of [{ big: 'x'.repeat(1e7) }, { deep }, { wide: Array(1e6).fill(1) }])
      await sleep(300).then(() => call(client, 'soft', args));
    expect([await otel.total('mcp.tool.loop.detected'), otel.warnings()]).toEqual([1, []]);
  });

  test('deep and cyclic schemas do not hide the drift of another tool', async () => {
    const cyclic: any = { type: 'object', properties: {} };
    cyclic.properties.self = cyclic;
    let deep = {};
    for (let n = 0; n < 50_000; n++) deep = { type: 'object', properties: { deep } };
    const plain = { name: 'plain', description: 'one', inputSchema: { type: 'object' } };
    const listing = { tools: [{ name: 'cyclic', inputSchema: cyclic }, { name: 'deep', inputSchema: deep }, plain] };
    const peer = await connectRaw(sdk, instrumentMcpServer(lowLevelWith(sdk, { 'tools/list': () => listing })));
    for (const id of [1, 2]) {
      plain.description = `version ${id}`;
      await peer.send({ id, method: 'tools/list' });
      await flush();
    }
    expect(await otel.series('mcp.tool.schema_drift.detected')).toMatchObject([
      { labels: { 'gen_ai.tool.name': 'plain' }, value: 1 },
    ]);
    expect(otel.warnings()).toEqual([]);
  });
});

test('a broken tracer leaves metrics and events whole, and is named once', async () => {
  PROVIDERS.tracer(BREAKS.throws);
  await traffic(v1, { instanceKey: 'k' });
  expect([await otel.total('mcp.tool.loop.detected'), (await otel.events('mcp.loop.detected')).length]).toEqual([2, 2]);
  expect(otel.warnings()).toEqual([
    { code: 'OTEL_MCP_FAULT', message: expect.stringMatching(/^The tracer provider failed/) },
  ]);
});

test.each(['throws', 'rejects'])('a classifier that %s is named once, and the next one is asked', async (how) => {
  const classifiers = [
    { name: 'broken', match: BREAKS[how] },
    { name: 'billing', match: () => true },
  ];
  const client = await connect(v1, instrumentMcpServer(serverWith(v1, tools), { fingerprinting: { classifiers } }));
  for (let n = 0; n < 2; n++) await call(client, 'soft');
  expect((await otel.calls()).map(({ attributes }) => attributes['mcp.failure.category'])).toEqual([
    'billing',
    'billing',
  ]);
  expect(otel.warnings()).toEqual([
    { code: 'OTEL_MCP_FAULT', message: expect.stringMatching(/^options.fingerprinting.classifiers failed/) },
  ]);
});

test('a broken store shows as degraded', async () => {
  const server = instrumentMcpServer(serverWith(v1, tools), { instanceKey: 'k', store: all(BREAKS.throws) });
  await call(await connect(v1, server), 'soft');
  expect(server.getObservationState()).toMatchObject({ observationIntegrity: 'DEGRADED', reasons: ['store_down'] });
});

test('with a store that is late, the reply comes first, then the span with its true end, then the finding', async () => {
  const answers = [];
  const store = {
    step: (_pool, _key, step) => new Promise((resolve) => answers.push(() => resolve(step(undefined).findings))),
    add() {},
    trouble() {},
  };
  const server = instrumentMcpServer(serverWith(v1, tools), {
    instanceKey: 'k',
    store: store as any,
    thrashDetection: { threshold: 1 },
  });
  await call(await connect(v1, server), 'soft');
  const repliedAt = Date.now();
  const [span] = otel.openSpans();
  while (!span.ended) await new Promise((resolve) => setTimeout(resolve, 20));
  expect(span.endTime[0] * 1e3 + span.endTime[1] / 1e6).toBeLessThanOrEqual(repliedAt + 1);
  for (const answer of answers) answer();
  expect([await otel.total('mcp.tool.loop.detected'), (await otel.events('mcp.loop.detected')).length]).toEqual([1, 1]);
});

test('a span waits 250 ms for a store that hangs', async () => {
  const store: any = { step: () => new Promise(() => {}), add() {}, trouble() {} };
  const client = await connect(v1, instrumentMcpServer(serverWith(v1, tools), { instanceKey: 'k', store }));
  jest.useFakeTimers({ doNotFake: ['performance', 'nextTick', 'queueMicrotask', 'setImmediate'] });
  try {
    await call(client, 'soft');
    await jest.advanceTimersByTimeAsync(249);
    expect(otel.openSpans()).toHaveLength(1);
    await jest.advanceTimersByTimeAsync(1);
    expect(otel.openSpans()).toEqual([]);
    await jest.advanceTimersByTimeAsync(5000);
  } finally {
    jest.useRealTimers();
  }
});
