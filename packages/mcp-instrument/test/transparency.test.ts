import { SpanKind, trace } from '@opentelemetry/api';
import { z } from 'zod';
import { instrumentMcpServer } from '../src/index.js';
import { ask, call, failed, INFO, text } from './kit/sdks.js';
import { until, useTelemetry } from './kit/telemetry.js';
import { serve, TOPOLOGIES } from './kit/topologies.js';

const otel = useTelemetry();

const TOOLS = {
  echo: async ({ id }) => text(`order ${id}`),
  soft: () => failed('Order 7 not found'),
  hard: () => {
    throw new RangeError('no such page');
  },
  malformed: () => ({ content: 'not a list' }),
  offSchema: () => text('x', { structuredContent: { total: 'many' } }),
};

/** All that a handler is given, with functions and signals reduced to their kind. */
const describeArguments = (args) =>
  JSON.stringify(args, (key, value) => {
    if (/^(host|mcp-session-id|sessionId|url|cookie)$/.test(key)) return typeof value;
    return typeof value === 'function' || value instanceof AbortSignal ? typeof value : value;
  });

function fill(sdk, server, seen) {
  const spied = (run) =>
    async function (...args) {
      seen.arguments.push(describeArguments(args));
      await new Promise((resolve) => setImmediate(resolve));
      seen.active.push((trace.getActiveSpan() as any)?.spanContext().spanId);
      return run(...args);
    };
  if (server instanceof sdk.McpServer) {
    for (const [name, run] of Object.entries(TOOLS)) {
      const outputSchema = name === 'offSchema' ? z.object({ total: z.number() }) : undefined;
      server.registerTool(name, { inputSchema: z.object({ id: z.number().optional() }), outputSchema }, spied(run));
    }
    server.registerPrompt(
      'greet',
      {},
      spied(() => ({ messages: [] })),
    );
    return;
  }
  const tools = Object.keys(TOOLS).map((name) => ({ name, inputSchema: { type: 'object' } }));
  sdk.handle(
    server,
    'tools/list',
    spied(() => ({ tools })),
  );
  sdk.handle(
    server,
    'prompts/get',
    spied(() => ({ messages: [] })),
  );
  sdk.handle(
    server,
    'tools/call',
    spied(({ params }) => {
      if (!Object.hasOwn(TOOLS, params.name)) throw new Error(`Unknown tool: ${params.name}`);
      return TOOLS[params.name](params.arguments);
    }),
  );
}

const TRAFFIC = [
  (client) => ask(client, 'tools/list'),
  (client) => call(client, 'echo', { id: 1 }, { callId: 'c1', progressToken: 5 }),
  (client) => call(client, 'echo', { id: 'one' }),
  ...['soft', 'hard', 'malformed', 'offSchema', 'missing', 'constructor'].map((name) => (client) => call(client, name)),
  (client) => ask(client, 'tools/call', { name: 'echo', arguments: 'not an object' }),
  (client) => ask(client, 'prompts/get', { name: 'greet' }),
  (client) => ask(client, 'no/such/method', {}),
];

async function run(topology, Class, order) {
  const seen = { arguments: [], active: [] };
  const at = (moment) => (server) => void (order === moment && instrumentMcpServer(server));
  const make = () => {
    const server = new topology.sdk[Class](
      INFO,
      Class === 'Server' ? { capabilities: { tools: {}, prompts: {} } } : {},
    );
    at('before registering')(server);
    fill(topology.sdk, server, seen);
    at('after registering')(server);
    return server;
  };
  const served = await serve(topology, make, at('after connecting'));
  const client = await served.connect();
  const replies = [];
  for (const send of TRAFFIC) replies.push(await send(client));
  if (served.statuses) await until(() => served.statuses.length > TRAFFIC.length + (topology.client ? 0 : 1));
  return { replies, statuses: served.statuses?.toSorted(), ...seen };
}

describe.each(TOPOLOGIES)('$name', (topology) => {
  const orders = ['before registering', 'after registering', ...(topology.ownsConnect ? [] : ['after connecting'])];
  const cases = ['McpServer', 'Server'].flatMap((Class) => orders.map((order) => [Class, order]));
  const bareRuns = {};

  test.each(cases)('%s instrumented %s answers like a bare one, with one span a request', async (Class, order) => {
    const bare = (bareRuns[Class] ??= await run(topology, Class, 'never'));
    expect(await otel.spans()).toEqual([]);
    const { active, ...instrumented } = await run(topology, Class, order);
    expect({ ...instrumented, active: bare.active }).toEqual(bare);

    const spans = await otel.spans(undefined, SpanKind.SERVER);
    // The first request is `initialize` or `server/discover`.
    expect(spans).toHaveLength(TRAFFIC.length + 1);
    expect(otel.openSpans()).toEqual([]);
    expect(new Set(spans.map((span) => span.attributes['mcp.transport']))).toEqual(new Set([topology.kind]));
    expect(new Set(active).size).toBe(active.length);
    expect(spans.map((span) => span.spanContext().spanId)).toEqual(expect.arrayContaining(active));
    expect(spans.slice(1).map((span) => span.attributes['mcp.protocol.version'])).toEqual(
      TRAFFIC.map(() => (topology.client ? '2026-07-28' : '2025-11-25')),
    );
    const thrown = spans.find((span) => span.name === 'tools/call hard');
    expect(thrown.attributes['mcp.failure.error_class']).toBe('RangeError');
    expect(otel.warnings('OTEL_MCP_FAULT')).toEqual([]);
  });
});
