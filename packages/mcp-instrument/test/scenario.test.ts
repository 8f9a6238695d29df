// One broad scenario, with all that it emits pinned. A difference here is one that users can see.
import { SpanKind } from '@opentelemetry/api';
import IoRedis from 'ioredis';
import { z } from 'zod';
import { describeWith } from '../../../test/kit/programs.js';
import { REDIS, startRedis } from '../../../test/kit/redis.js';
import { createRedisStore, flush, instrumentMcpClient, instrumentMcpServer } from '../src/index.js';
import { ask, call, connect, failed, INFO, lowLevelWith, SDKS, text, v1 } from './kit/sdks.js';
import { until, useTelemetry } from './kit/telemetry.js';
import { serve, topology } from './kit/topologies.js';

const otel = useTelemetry();

const COSTS = { pricing: { house: { inputPer1M: 1e6, outputPer1M: 0 } }, budget: { perSessionUsd: 1, perToolUsd: 2 } };
const PAID = { _meta: { model: 'house', usage: { input_tokens: 1, output_tokens: 4 } } };
const TRACEPARENT = `00-${'ab'.repeat(16)}-${'cd'.repeat(8)}-01`;

function loadOrder() {
  throw new TypeError('Order 7 is locked', { cause: new Error('ECONNRESET') });
}

function shop(sdk, version, entered = () => {}) {
  const server = new sdk.McpServer(INFO);
  const inputSchema = z.object(version === 1 ? { card: z.string() } : { iban: z.string() });
  server.registerTool('pay', { inputSchema }, () => failed('Card declined', PAID));
  server.registerTool('ask', { description: `Version ${version}.` }, () => text('ok', PAID));
  server.registerTool('load', {}, loadOrder);
  server.registerTool('count', { outputSchema: z.object({ n: z.number() }) }, () => text('none'));
  server.registerTool('hang', {}, () => new Promise(() => entered()));
  server.registerPrompt('greet', {}, () => ({ messages: [] }));
  server.registerResource('note', 'note://one', {}, (uri) => ({ contents: [{ uri: uri.href, text: 'note' }] }));
  return server;
}

async function useShop(client) {
  const meta = { threadId: 'ann', callId: 'call-1' };
  await ask(client, 'tools/list');
  for (let n = 0; n < 3; n++) await call(client, 'pay', { card: 'visa' }, meta);
  await call(client, 'pay', { card: 4 }, { traceparent: TRACEPARENT });
  for (const name of ['ask', 'load', 'count', 'missing']) await call(client, name, {}, meta);
  await ask(client, 'prompts/get', { name: 'greet' });
  await ask(client, 'resources/read', { uri: 'note://one' });
  await ask(client, 'resources/read', { uri: 'note://two' });
  await ask(client, 'made/up');
}

const UNSTEADY = /duration_ms|first_(trace|span)_id|session\.id|server\.port|stacktrace/;

/** Attributes on one line, in order of their names, without times, random ids and line numbers. */
const shown = (attributes = {}) =>
  Object.entries(attributes)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${key}=${UNSTEADY.test(key) ? '_' : String(value).replace(/(@[\w.$<>-]+):\d+$/, '$1')}`)
    .sort()
    .join(' ');

async function emitted() {
  const spans = [...(await otel.spans()), ...(await otel.spans(undefined, SpanKind.CLIENT))];
  return {
    spans: spans.flatMap(({ name, kind, status, attributes, events, parentSpanContext }) => [
      `${SpanKind[kind]} ${name} status=${status.code} ${status.message ?? ''} remote=${!!parentSpanContext?.isRemote} ${shown(attributes)}`,
      ...events.map((event) => `  ${event.name} ${shown(event.attributes)}`),
    ]),
    events: (await otel.events()).map((it) => `${it.severityText} ${it.eventName} ${shown(it.attributes)}`),
    metrics: (await otel.allMetrics())
      .flatMap(({ descriptor: { name, unit }, dataPoints }) =>
        dataPoints.map(({ attributes, value }) => `${name} ${unit} ${shown(attributes)} ${value.count ?? value}`),
      )
      .sort(),
    warnings: otel.warnings().map(({ code }) => code),
  };
}

test.each(['v1 stateless HTTP', 'v2 stateless HTTP, modern'])('a server on %s, across a deploy', async (name) => {
  const served = topology(name);
  const make = () => instrumentMcpServer(shop(served.sdk, version), { instanceKey: 'shop', costTracking: COSTS });
  let version = 1;
  const client = await (await serve(served, make)).connect({ auth: { extra: { sub: 'user-1' } } });
  await useShop(client);
  version = 2;
  await ask(client, 'tools/list');
  expect(await emitted()).toMatchSnapshot();
  expect([make().getThrashSummary(), make().getObservationState()]).toMatchSnapshot();
});

test.each(SDKS)('a $name server that records content, with a cancelled call', async (sdk) => {
  const options = { errorRecording: 'full', capture: { arguments: true, results: true, resourceUris: true } } as const;
  const cancel = new AbortController();
  const server = shop(sdk, 1, () => cancel.abort());
  const client = await connect(sdk, instrumentMcpServer(server, options));
  await useShop(client);
  await ask(client, 'tools/call', { name: 'hang' }, { signal: cancel.signal });
  await until(() => otel.openSpans().length === 0);
  await client.close();
  expect(await emitted()).toMatchSnapshot();
});

test.each(['v1 stateful HTTP', 'v2 serveStdio, modern'])('a client on %s', async (name) => {
  const served = topology(name);
  const prepare = (client) => instrumentMcpClient(client, { costTracking: COSTS, errorRecording: 'normalized' });
  const client = await (await serve(served, () => shop(served.sdk, 1))).connect({ prepare });
  await useShop(client);
  await client.close();
  expect(await emitted()).toMatchSnapshot();
});

test('a low-level server with a task', async () => {
  const task = { taskId: 't', status: 'working', ttl: null, createdAt: '2027-01-01', lastUpdatedAt: '2027-01-01' };
  const server = new v1.Server(INFO, { capabilities: { tools: {}, tasks: { requests: { tools: { call: {} } } } } });
  server.fallbackRequestHandler = async ({ method }) => (method === 'tools/call' ? { task } : failed('No room', PAID));
  const client = await connect(v1, instrumentMcpServer(server, { costTracking: COSTS }));
  await ask(client, 'tools/call', { name: 'book', task: {} });
  await ask(client, 'tasks/result', { taskId: 't' });
  expect(await emitted()).toMatchSnapshot();
});

describeWith(REDIS, 'on Redis', () => {
  test('a server and a client write these keys', async () => {
    const redis = await startRedis();
    const admin = new IoRedis(redis.url);
    try {
      await admin.ping();
      const options = { instanceKey: 'shop', store: createRedisStore(admin), costTracking: COSTS };
      let version = 0;
      const server = lowLevelWith(v1, {
        'tools/list': () => ({ tools: [{ name: 'pay', title: `${version++}`, inputSchema: { type: 'object' } }] }),
        'tools/call': () => failed('Card declined', PAID),
      });
      const agent = instrumentMcpClient(new v1.Client(INFO), { ...options, callerId: () => 'bob' });
      const client = await connect(v1, instrumentMcpServer(server, options), agent);
      for (const method of ['tools/list', 'tools/list']) await ask(client, method);
      await call(client, 'pay', { card: 'visa' }, { threadId: 'ann' });
      await flush();
      expect((await admin.keys('*')).filter((key) => !key.includes(':receipt:')).sort()).toMatchSnapshot();
    } finally {
      admin.disconnect();
      await redis.stop();
    }
  });
});
