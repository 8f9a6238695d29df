import { instrumentMcpServer } from '../src/index.js';
import { call, connect, failed, SDKS, serverWith, v1 } from './kit/sdks.js';
import { useTelemetry } from './kit/telemetry.js';
import { serve, STATELESS, TOPOLOGIES } from './kit/topologies.js';

const otel = useTelemetry();

const tools = { pay: () => failed('Card declined') };
const traceparent = (who) => `00-${(who === 'ann' ? 'a' : 'b').repeat(32)}-${'1'.repeat(16)}-01`;
const callerId = ({ headers }) => headers['x-user'];

/** Ann fails three times, and Bob twice in between. Gives each call's source, and which calls were flagged. */
async function annAndBob(topology, identify, options?) {
  const served = await serve(topology, () =>
    instrumentMcpServer(serverWith(topology.sdk, tools), { instanceKey: 'k', ...options }),
  );
  const clients = { ann: await served.connect(identify('ann')), bob: await served.connect(identify('bob')) };
  for (const who of ['ann', 'bob', 'ann', 'bob', 'ann']) await call(clients[who], 'pay', {}, identify(who).meta);
  const spans = await otel.calls();
  return {
    sources: [...new Set(spans.map((span) => span.attributes['mcp.caller.source']))],
    flagged: spans.flatMap((span, n) => (span.attributes['mcp.tool.thrash_detected'] ? [n] : [])),
  };
}

describe.each(STATELESS)('on $name', (topology) => {
  test.each([
    ['callerId', 'custom', (who) => ({ headers: { 'X-User': who }, meta: { threadId: 'same' } })],
    ['ChatGPT', 'conversation', (who) => ({ meta: { 'openai/session': who }, auth: { extra: { sub: 'same' } } })],
    ['ChatGPT by header', 'conversation', (who) => ({ headers: { 'X-OpenAI-Session': who } })],
    ['Codex', 'conversation', (who) => ({ meta: { threadId: who } })],
    [
      'Codex subagents',
      'conversation',
      (who) => ({ meta: { 'x-codex-turn-metadata': { thread_id: who, session_id: 's' } } }),
    ],
    ['VS Code', 'conversation', (who) => ({ meta: { 'vscode.conversationId': who, traceparent: traceparent('ann') } })],
    ['OpenCode', 'conversation', (who) => ({ meta: { 'ai.opencode/sessionID': who } })],
    ['early OpenCode', 'conversation', (who) => ({ meta: { sessionID: who } })],
    ['goose', 'conversation', (who) => ({ meta: { 'agent-session-id': who } })],
    ['Antigravity', 'conversation', (who) => ({ meta: { 'antigravity.google/conversation_id': who } })],
    ['OpenHands', 'conversation', (who) => ({ headers: { 'X-OpenHands-Conversation-ID': who } })],
    [
      'one conversation id under two users',
      'conversation',
      (who) => ({ meta: { threadId: '1' }, auth: { extra: { sub: who } } }),
    ],
    [
      'one id from two kinds of client',
      'conversation',
      (who) => ({ meta: { [who === 'ann' ? 'threadId' : 'sessionID']: '1' } }),
    ],
    ['a subject', 'subject', (who) => ({ auth: { extra: { sub: who } }, meta: { traceparent: traceparent('ann') } })],
    ['one subject in two apps', 'subject', (who) => ({ auth: { clientId: who, extra: { sub: '1' } } })],
    ['a trace', 'trace', (who) => ({ meta: { traceparent: traceparent(who) } })],
  ])('%s tells callers apart', async (_, source, identify) => {
    expect(await annAndBob(topology, identify, { callerId })).toEqual({ sources: [source], flagged: [4] });
  });

  test.each([
    ['an address and a User-Agent', { headers: { 'user-agent': 'same', 'x-forwarded-for': '127.0.0.1' } }],
    ['a bare token', { auth: {} }],
    ['a blank subject and conversation', { auth: { extra: { sub: ' ' } }, meta: { threadId: '' } }],
    ['a traceparent header', { headers: { traceparent: traceparent('ann') } }],
  ])('%s pools nobody', async (_, shared) => {
    expect(await annAndBob(topology, () => shared, { callerId })).toEqual({ sources: ['none'], flagged: [] });
  });

  test('assumeSingleSession makes all one caller', async () => {
    expect(await annAndBob(topology, () => ({}), { assumeSingleSession: true })).toEqual({
      sources: ['connection'],
      flagged: [2],
    });
  });
});

describe.each(TOPOLOGIES.filter(({ name }) => name.includes('stateful')))('on $name', (topology) => {
  test('the session wins over the subject', async () => {
    expect(await annAndBob(topology, () => ({ auth: { extra: { sub: 'same' } } }))).toEqual({
      sources: ['session'],
      flagged: [4],
    });
  });

  test('a conversation wins over the session', async () => {
    expect(await annAndBob(topology, () => ({ meta: { threadId: 'same' } }))).toEqual({
      sources: ['conversation'],
      flagged: [2],
    });
  });
});

test.each(TOPOLOGIES.filter(({ kind }) => kind === 'stdio'))('$name has one caller', async (topology) => {
  const client = await (await serve(topology, () => instrumentMcpServer(serverWith(topology.sdk, tools)))).connect();
  for (let n = 0; n < 3; n++) await call(client, 'pay');
  expect((await otel.calls())[2].attributes).toMatchObject({
    'mcp.caller.source': 'connection',
    'mcp.tool.thrash_detected': true,
  });
});

test.each(SDKS)('a $name in-memory pair has one caller', async (sdk) => {
  await call(await connect(sdk, instrumentMcpServer(serverWith(sdk, tools))), 'pay');
  expect((await otel.calls())[0].attributes).toMatchObject({
    'mcp.caller.source': 'connection',
    'mcp.transport': 'other',
  });
});

test.each([
  ['has no sessionId', {}, undefined, 'connection'],
  ['has an unset sessionId', { sessionId: undefined }, undefined, 'none'],
  ['hands over HTTP headers', {}, { requestInfo: { headers: {} } }, 'none'],
])('a custom transport that %s', async (_, members, extra, source) => {
  const transport: any = { ...members, start: async () => {}, send: async () => {}, close: async () => {} };
  await instrumentMcpServer(serverWith(v1, tools)).connect(transport);
  transport.onmessage({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'pay', arguments: {} } }, extra);
  expect((await otel.calls())[0].attributes['mcp.caller.source']).toBe(source);
});
