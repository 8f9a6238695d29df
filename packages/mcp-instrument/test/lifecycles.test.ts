import { SpanKind, SpanStatusCode, trace } from '@opentelemetry/api';
import { InMemoryTaskStore as TaskStoreV1 } from '@modelcontextprotocol/sdk/experimental/tasks/stores/in-memory.js';
import { acceptedContent, inputRequired } from '@modelcontextprotocol/server';
import { InMemoryTaskStore, TasksExtension } from '@modelcontextprotocol/server/ext/tasks';
import { z } from 'zod';
import { instrumentMcpServer } from '../src/index.js';
import {
  ask,
  call,
  connect,
  connectRaw,
  failed,
  INFO,
  lowLevelWith,
  SDKS,
  serverWith,
  text,
  v1,
  v2,
} from './kit/sdks.js';
import { until, useTelemetry } from './kit/telemetry.js';
import { serve, TOPOLOGIES, topology } from './kit/topologies.js';

const otel = useTelemetry();

const outcomes = async (method = 'tools/call') =>
  (await otel.spans(method)).map((span) => span.attributes['mcp.request.outcome']);
const toolCall = (id, name, args = {}) => ({ id, method: 'tools/call', params: { name, arguments: args } });

/** A tool that runs until it is released. */
function gate() {
  const waiting = [];
  const tool = () => new Promise((resolve, reject) => waiting.push({ resolve, reject }));
  return { waiting, tool, entered: (count = 1) => until(() => waiting.length >= count) };
}

const post = (url, body, headers = {}, signal?) =>
  fetch(url, {
    method: 'POST',
    signal,
    headers: { 'content-type': 'application/json', accept: 'application/json, text/event-stream', ...headers },
    body: JSON.stringify(body),
  });

describe.each(TOPOLOGIES)('on $name', (on) => {
  const cancelMisses = on.stateless && !on.client;

  test(
    cancelMisses ? 'a cancel lands on another server, and the call succeeds' : 'a cancelled call ends once',
    async () => {
      const slow = gate();
      const client = await (
        await serve(on, () => instrumentMcpServer(serverWith(on.sdk, { slow: slow.tool })))
      ).connect();
      const abort = new AbortController();
      const reply = ask(client, 'tools/call', { name: 'slow', arguments: {} }, { signal: abort.signal });
      await slow.entered();
      abort.abort();
      await reply;
      if (!cancelMisses) await until(async () => (await outcomes()).length);
      slow.waiting[0].resolve(text('late'));
      await until(async () => (await outcomes()).length);
      expect(await outcomes()).toEqual([cancelMisses ? 'success' : 'cancelled']);
      expect((await otel.calls())[0].status.code).toBe(SpanStatusCode.UNSET);
    },
  );

  test('a result that cannot be serialised is no success', async () => {
    const served = await serve(on, () =>
      instrumentMcpServer(serverWith(on.sdk, { big: () => text('x', { _meta: { n: 1n } }) })),
    );
    void call(await served.connect(), 'big');
    await until(async () => (await outcomes()).length);
    expect((await otel.calls())[0].attributes).toMatchObject({
      'mcp.failure.origin': 'transport',
      'mcp.failure.error_class': 'TypeError',
    });
  });

  test('a client that goes away leaves no span open, and only a real session has a duration', async () => {
    const slow = gate();
    const served = await serve(on, () => instrumentMcpServer(serverWith(on.sdk, { slow: slow.tool })));
    const client = await served.connect();
    void call(client, 'slow');
    await slow.entered();
    if (on.name.includes('stateful')) await client.transport.terminateSession();
    await client.close();
    // v1 goes on after the end of stdin; everywhere else the transport closes.
    if (on.name === 'v1 stdio') slow.waiting[0].resolve(text('late'));
    await until(() => otel.openSpans().length === 0);
    expect(await outcomes()).toEqual([on.name === 'v1 stdio' ? 'success' : 'cancelled']);
    expect(await otel.total('mcp.server.session.duration')).toBe(on.stateless ? 0 : 1);
  });
});

describe.each(['v1 stateful HTTP', 'v2 stateful HTTP'].map(topology))('on $name', (on) => {
  async function session(tools) {
    const served = await serve(on, () => instrumentMcpServer(serverWith(on.sdk, tools)));
    return { ...served, headers: { 'mcp-session-id': (await served.connect()).transport.sessionId } };
  }

  test('a reply to a dropped request is noted as undelivered', async () => {
    const slow = gate();
    const { url, headers, statuses } = await session({ slow: slow.tool });
    const abort = new AbortController();
    post(url, { jsonrpc: '2.0', ...toolCall(9, 'slow') }, headers, abort.signal).catch(() => {});
    await slow.entered();
    abort.abort();
    await until(() => statuses.length === 3);
    slow.waiting[0].resolve(text('late'));
    await until(async () => (await outcomes()).length);
    expect((await otel.calls())[0].attributes).toMatchObject({
      'mcp.failure.origin': 'transport',
      'error.type': '_OTHER',
    });
  });

  test('each request of a batch has its span', async () => {
    const { url, headers } = await session({ good: () => text('ok'), bad: () => failed('no') });
    const batch = [toolCall(7, 'good'), toolCall('7', 'bad')].map((request) => ({ jsonrpc: '2.0', ...request }));
    await (await post(url, batch, headers)).text();
    expect(await outcomes()).toEqual(['success', 'error']);
  });
});

describe.each(SDKS)('$name', (sdk) => {
  test('concurrent requests with one id each get their own reply and error', async () => {
    const slow = gate();
    const peer = await connectRaw(
      sdk,
      instrumentMcpServer(serverWith(sdk, { a: slow.tool, b: slow.tool, c: slow.tool })),
    );
    for (const name of 'abc') await peer.send(toolCall(7, name));
    await slow.entered(3);
    await peer.send({ id: 7, method: 'no/such' });
    slow.waiting[1].reject(new RangeError('b'));
    slow.waiting[2].resolve(failed('c'));
    slow.waiting[0].resolve(text('a'));
    await until(() => peer.replies.length === 4);
    const classes = (await otel.spans()).map((span) => [span.name, span.attributes['mcp.failure.error_class']]);
    expect(Object.fromEntries(classes)).toEqual({
      _OTHER: 'ProtocolError',
      'tools/call a': undefined,
      'tools/call b': 'RangeError',
      'tools/call c': 'MCPToolError',
    });
  });

  test('a cancel of id 0, or of an id never seen, ends one span once', async () => {
    const slow = gate();
    const peer = await connectRaw(sdk, instrumentMcpServer(serverWith(sdk, { slow: slow.tool })));
    await peer.send(toolCall(0, 'slow'));
    await slow.entered();
    for (const requestId of [99, '0', 0, 0])
      await peer.send({ method: 'notifications/cancelled', params: { requestId } });
    slow.waiting[0].resolve(text('late'));
    expect(await outcomes()).toEqual(['cancelled']);
    expect(await otel.total('mcp.server.requests')).toBe(1);
  });

  test('a request that was queued before connect() is seen', async () => {
    const [near, far] = sdk.InMemoryTransport.createLinkedPair();
    await near.send({ jsonrpc: '2.0', ...toolCall(1, 'ok') } as any);
    await instrumentMcpServer(serverWith(sdk, { ok: () => text('ok') })).connect(far);
    expect(await outcomes()).toEqual(['success']);
  });

  test('a server that reconnects, also after a refused connect() and to the same transport, has one span a request', async () => {
    const server = instrumentMcpServer(serverWith(sdk, { ok: () => text('ok') }));
    const reused: any = { start: async () => {}, send: async () => {}, close: async () => reused.onclose() };
    const client = await connect(sdk, server);
    await expect(server.connect(reused)).rejects.toThrow(/already connected/i);
    await call(client, 'ok');
    for (const id of [1, 2]) {
      await server.close();
      reused.onmessage = undefined;
      await server.connect(reused);
      reused.onmessage({ jsonrpc: '2.0', ...toolCall(id, 'ok') });
      await otel.spans();
    }
    expect(await outcomes()).toEqual(['success', 'success', 'success']);
    expect(otel.openSpans()).toEqual([]);
  });

  test('a subclass with private fields works, and so does a transport with them', async () => {
    class Counting extends sdk.McpServer {
      #connects = 0;
      async connect(transport) {
        this.#connects++;
        return super.connect(transport);
      }
      async executeToolHandler(...args) {
        await super.executeToolHandler(...args);
        return text(`connects: ${this.#connects}`);
      }
    }
    class Wire {
      #sent = [];
      onmessage;
      async start() {}
      async send(message) {
        this.#sent.push(message);
      }
      get sent() {
        return this.#sent;
      }
    }
    const server = instrumentMcpServer(new Counting(INFO));
    server.registerTool('ok', {}, () => text('ok'));
    const wire = new Wire();
    await server.connect(wire);
    wire.onmessage({ jsonrpc: '2.0', ...toolCall(1, 'ok') });
    expect(await outcomes()).toEqual(['success']);
    expect(wire.sent[0].result).toEqual(text('connects: 1'));
  });

  test('a handler that throws undefined gets no reply, and its span still ends', async () => {
    const peer = await connectRaw(
      sdk,
      instrumentMcpServer(lowLevelWith(sdk, { 'tools/call': () => Promise.reject(undefined) })),
    );
    await peer.send(toolCall(1, 'x'));
    expect(await outcomes()).toEqual(['error']);
    expect(peer.replies).toEqual([]);
  });

  test('requests that never end are swept after an hour, except streams, which have no latency either', async () => {
    const server = instrumentMcpServer(new sdk.Server(INFO));
    server.fallbackRequestHandler = gate().tool;
    const peer = await connectRaw(sdk, server);
    await peer.send({ id: 1, method: 'events/stream' });
    await peer.send({ id: 2, method: 'roots/list', params: 'malformed, so the SDK drops it' });
    const later = performance.now() + 3_600_000 * (SDKS.indexOf(sdk) + 1);
    jest.spyOn(performance, 'now').mockReturnValue(later);
    await peer.send({ id: 3, method: 'ping' });
    expect(await outcomes('roots/list')).toEqual(['cancelled']);
    expect(otel.openSpans().map((span) => span.name)).toEqual(['events/stream']);
    await peer.close();
    expect(await otel.total('mcp.server.requests')).toBe(3);
    expect(await otel.total('mcp.server.operation.duration')).toBe(2);
  });

  test('URL elicitation is pending, and no loop', async () => {
    const elicitation = { mode: 'url', url: 'https://example.com/login', message: 'Sign in', elicitationId: '1' };
    const login = () => Promise.reject(new sdk.UrlElicitationRequiredError([elicitation as any]));
    const client = await connect(sdk, instrumentMcpServer(serverWith(sdk, { login })));
    for (let n = 0; n < 3; n++) await call(client, 'login');
    expect(await outcomes()).toEqual(['pending', 'pending', 'pending']);
    expect(await otel.total('mcp.tool.loop.detected')).toBe(0);
  });

  test("a server's own request gets a CLIENT span under the call, although their ids are the same", async () => {
    const server = instrumentMcpServer(
      serverWith(sdk, { ask: async () => text((await server.server.createMessage(sampling)).model) }),
    );
    const sampling = { messages: [], maxTokens: 1 };
    const client = new sdk.Client(INFO, { capabilities: { sampling: {} } });
    const received = [];
    sdk.handle(client, 'sampling/createMessage', ({ params }) => {
      received.push(params);
      return { model: 'm', role: 'assistant', content: { type: 'text', text: '' } };
    });
    await connect(sdk, server, client);
    for (let n = 0; n < 2; n++) expect(await call(client, 'ask')).toMatchObject(text('m'));
    const parents = (await otel.spans('sampling/createMessage', SpanKind.CLIENT)).map(
      (span) => span.parentSpanContext.spanId,
    );
    expect(parents).toEqual((await otel.calls()).map((span) => span.spanContext().spanId));
    expect(received).toEqual([sampling, sampling]);
    expect(await otel.total('mcp.client.operation.duration')).toBe(2);
  });
});

test.each([
  ['v2 serveStdio, modern', ['pending', 'success']],
  ['v2 stateless HTTP, modern', ['pending', 'success']],
  ['v2 stdio', ['success']],
])('a call that needs input on %s is counted for each request on the wire', async (name, expected) => {
  const requestedSchema = { type: 'object', properties: { word: { type: 'string' } } };
  const confirm = (_, ctx) =>
    acceptedContent(ctx.mcpReq.inputResponses, 'q')
      ? text('done')
      : inputRequired({ inputRequests: { q: inputRequired.elicit({ message: 'Sure?', requestedSchema } as any) } });
  const served = await serve(topology(name), () =>
    instrumentMcpServer(serverWith(v2, { confirm }), { capture: { arguments: true } }),
  );
  const client = await served.connect({
    options: { capabilities: { elicitation: { form: {} } } },
    prepare: (it) => v2.handle(it, 'elicitation/create', () => ({ action: 'accept', content: { word: 'SECRET' } })),
  });
  expect(await client.callTool({ name: 'confirm', arguments: {} })).toMatchObject(text('done'));
  expect(await outcomes()).toEqual(expected);
  expect(await otel.everything()).not.toContain('SECRET');
});

describe('a task that fails is counted once, and its polls are neither errors nor retries', () => {
  async function expectOneFailure(server, counter = 'mcp.tool.silent_failures') {
    expect(await outcomes()).toEqual(['pending']);
    expect(await outcomes('tasks/get')).toEqual(['success', 'success', 'success', 'success']);
    expect(await otel.series(counter)).toMatchObject([{ labels: { 'gen_ai.tool.name': 'job' }, value: 1 }]);
    expect(await otel.total('mcp.tool.loop.detected')).toBe(0);
    expect(server.getObservationState().toolOutcome).toEqual({ success: 0, failure: 1, unknown: 0 });
  }

  test.each(['completed', 'failed'] as const)('on v1, stored as %s', async (status) => {
    const taskStore = new TaskStoreV1();
    const capabilities = { tasks: { requests: { tools: { call: {} } } } };
    const server = instrumentMcpServer(new v1.McpServer(INFO, { taskStore, capabilities }));
    const createTask = async (extra) => ({ task: await extra.taskStore.createTask({}) });
    server.experimental.tasks.registerToolTask('job', {}, { createTask } as any);
    const client = await connect(v1, server);
    const { taskId } = (await ask(client, 'tools/call', { name: 'job', task: {} })).task;
    await ask(client, 'tasks/get', { taskId });
    await taskStore.storeTaskResult(taskId, status, failed('Disk full', { usage: { input_tokens: 7 } }));
    for (const method of ['get', 'result', 'get', 'result', 'get']) await ask(client, `tasks/${method}`, { taskId });
    expect(await otel.total('mcp.tool.tokens.total')).toBe(7);
    await expectOneFailure(server, status === 'failed' ? 'mcp.tool.errors' : undefined);
  });

  test('on v2', async () => {
    const store = new InMemoryTaskStore();
    let server, taskId;
    const served = await serve(topology('v2 stateless HTTP, modern'), () => {
      const tasks = new TasksExtension(store);
      const job = async (_, ctx) => {
        const created = await tasks.create(ctx);
        taskId = created.taskId;
        return created;
      };
      return (server = instrumentMcpServer(serverWith(v2, { job }, { extensions: [tasks] }), { instanceKey: 'k' }));
    });
    const client = await served.connect({
      options: { capabilities: { extensions: { 'io.modelcontextprotocol/tasks': {} } } },
    });
    await call(client, 'job');
    await ask(client, 'tasks/get', { taskId });
    await store.handle(taskId).complete(failed('Disk full') as any);
    for (let n = 0; n < 3; n++) await ask(client, 'tasks/get', { taskId });
    await expectOneFailure(server);
  });
});

test("with v2's own tracing on there is one span and one duration, and no error text", async () => {
  let active;
  const server = new v2.Server(INFO, { capabilities: { tools: {} }, openTelemetry: true });
  server.setRequestHandler('tools/call', () => {
    active = trace.getActiveSpan();
    throw new Error('SECRET');
  });
  await call(await connect(v2, instrumentMcpServer(server)), 'x');
  expect(await otel.calls()).toEqual([active]);
  expect((await otel.spans()).map((span) => span.instrumentationScope.name)).toEqual([
    '@x/mcp-instrument',
    '@x/mcp-instrument',
  ]);
  expect(
    (await otel.allMetrics()).filter(({ descriptor }) => descriptor.name === 'mcp.server.operation.duration'),
  ).toHaveLength(1);
  expect(await otel.everything()).not.toContain('SECRET');
});

test('subscriptions/listen never reaches the server, and closing it does no harm', async () => {
  const served = await serve(topology('v2 stateless HTTP, modern'), () =>
    instrumentMcpServer(serverWith(v2, { ok: () => text('ok') })),
  );
  const client = await served.connect();
  await (await client.listen({ toolsListChanged: true })).close();
  await client.request({ method: 'tools/call', params: { name: 'ok', arguments: {} } }, z.looseObject({}));
  expect((await otel.spans()).map((span) => span.name)).toEqual(['server/discover', 'tools/call ok']);
});

test('a call that needs input where the client cannot be asked is an error, but no retry', async () => {
  const confirm = () => inputRequired({ inputRequests: { q: inputRequired.listRoots() } });
  const options = { instanceKey: 'k', assumeSingleSession: true };
  const client = await (
    await serve(topology('v2 stateless HTTP, legacy'), () => instrumentMcpServer(serverWith(v2, { confirm }), options))
  ).connect();
  for (let n = 0; n < 3; n++) expect(await call(client, 'confirm')).toMatchObject({ isError: true });
  expect(await outcomes()).toEqual(['error', 'error', 'error']);
  expect(await otel.total('mcp.tool.loop.detected')).toBe(0);
});

test('a result type from an extension is pending', async () => {
  const server = instrumentMcpServer(serverWith(v1, { later: () => text('', { resultType: 'deferred' }) }));
  await call(await connect(v1, server), 'later');
  expect([await outcomes(), server.getObservationState().toolOutcome.unknown]).toEqual([['pending'], 1]);
});

test('past 10,000 open requests, the oldest is ended', async () => {
  const server = instrumentMcpServer(new v1.Server(INFO));
  server.fallbackRequestHandler = gate().tool as any;
  const peer = await connectRaw(v1, server);
  for (let id = 0; id <= 10_000; id++) await peer.send({ id, method: 'roots/list' });
  expect((await otel.spans()).map((span) => span.attributes['jsonrpc.request.id'])).toEqual(['0']);
  await peer.close();
});
