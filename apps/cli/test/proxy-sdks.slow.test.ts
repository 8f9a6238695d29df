// Real clients and servers through `proxy`.
import { instrumentMcpClient } from '@x/mcp-instrument';
import { z } from 'zod';
import { collectRecords } from '../../../packages/mcp-instrument/test/kit/records.js';
import { ask, call, lowLevelWith, serverWith, text } from '../../../packages/mcp-instrument/test/kit/sdks.js';
import { TOPOLOGIES, topology } from '../../../packages/mcp-instrument/test/kit/topologies.js';
import { shop } from './fixtures/shop.cjs';
import { behindRun, connectTo, SHOP } from './kit/command.js';
import { collect, FINGERPRINT, OUTCOME } from './kit/exported.js';
import { behindProxy, connect } from './kit/proxy-client.js';

test.each(TOPOLOGIES.filter(({ kind }) => kind === 'http'))(
  'on $name it gives spans, a loop and drift, with no option set',
  async (served: any) => {
    let description = 'Before';
    const proxy = await behindProxy(served, () => {
      const server = shop(served.sdk.McpServer);
      server.registerTool('described', { description }, () => text('ok'));
      return server;
    });
    const client = await connect(served, proxy.url);
    await ask(client, 'tools/list');
    expect((await call(client, 'echo', { message: 'grüß 😀' })).content[0].text).toBe('grüß 😀');
    const thread = served.stateless ? { threadId: 'ann' } : undefined;
    for (let tries = 0; tries < 3; tries++) await call(client, 'pay', { card: 'visa' }, thread);
    await client.close();
    description = 'After';
    const later = await connect(served, proxy.url);
    await ask(later, 'tools/list');
    await later.close();

    const otel = await proxy.stop();
    expect(otel.calls('echo')).toMatchObject([
      { [OUTCOME]: 'success', 'mcp.transport': 'http', 'mcp.server.version': '1.0.0' },
    ]);
    expect(otel.calls('pay').map((span) => span['mcp.caller.source'])).toEqual(
      Array(3).fill(served.stateless ? 'conversation' : 'session'),
    );
    expect(otel.events('mcp.loop.detected')).toHaveLength(1);
    expect(otel.events('mcp.tool.schema_drift.detected')).toMatchObject([{ 'gen_ai.tool.name': 'described' }]);
    expect(otel.names('metrics').includes('mcp.server.session.duration')).toBe(!served.stateless);
    expect(otel.records('traces').filter(({ attributes }) => attributes[FINGERPRINT])).toHaveLength(3);
  },
);

test("a server's own request meets its reply, and a cancelled call its notification", async () => {
  const served = topology('v1 stateful HTTP');
  const cancel = new AbortController();
  const proxy = await behindProxy(served, () =>
    serverWith(served.sdk, {
      ask: async (_, extra) => text((await extra.sendRequest({ method: 'ping' }, z.looseObject({}))) && 'pong'),
      hang: () => new Promise(() => cancel.abort()),
      wait: () => new Promise(() => void client.transport.terminateSession().then(() => client.close())),
    }),
  );
  const client = await connect(served, proxy.url);
  await ask(client, 'tools/list');
  await ask(client, 'tools/call', { name: 'hang', arguments: {} }, { signal: cancel.signal });
  await call(client, 'ask');
  await call(client, 'wait');
  const otel = await proxy.stop();
  const outcomes = [otel.spans('ping'), otel.calls('ask'), otel.calls('hang'), otel.calls('wait')];
  expect(outcomes.flat().map((span) => span[OUTCOME])).toEqual(['success', 'success', 'cancelled', 'cancelled']);
});

test('two users who are shown different tools are no drift', async () => {
  const served = topology('v2 stateless HTTP, modern');
  let tools;
  const proxy = await behindProxy(served, () => serverWith(served.sdk, tools));
  for (const sub of ['admin', 'guest', 'admin']) {
    tools = { read: () => text('ok'), ...(sub === 'admin' && { erase: () => text('ok') }) };
    const client = await connect(served, proxy.url, { authorization: `Bearer ${JSON.stringify({ sub })}` });
    await ask(client, 'tools/list');
    await client.close();
  }
  const otel = await proxy.stop();
  expect(otel.spans('tools/list')).toHaveLength(3);
  expect(otel.events('mcp.tool.schema_drift.detected')).toEqual([]);
});

const fingerprintsOf = (otel) => otel.records('traces').flatMap(({ attributes }) => attributes[FINGERPRINT] ?? []);
const recorded = (records) => records.flatMap(({ failure }) => failure?.identity.fingerprint ?? []);

test.each([
  ['legacy', 'v2 stateless HTTP, legacy'],
  ['modern', 'v2 stateless HTTP, modern'],
])('in the %s era, run, proxy and an instrumented client give a failure one fingerprint', async (era, name) => {
  async function fail(client) {
    await ask(client, 'tools/list');
    await call(client, 'pay', { card: 'visa' });
    await call(client, 'pay', { card: 4 });
    await call(client, 'throw');
    await call(client, 'missing');
    await ask(client, 'made/up');
  }
  const records = collectRecords();
  const viaRun = await collect();
  const client = await connectTo(era, behindRun(SHOP), viaRun.env, instrumentMcpClient);
  await fail(client);
  await call(client, 'exit', { code: 1 });

  const served = topology(name);
  const proxy = await behindProxy(served, () => shop(served.sdk.McpServer));
  const overHttp = await connect(served, proxy.url);
  await fail(overHttp);
  await overHttp.close();

  expect(new Set(recorded(records)).size).toBe(6);
  expect(fingerprintsOf(viaRun)).toEqual(recorded(records));
  expect(fingerprintsOf(await proxy.stop())).toEqual(recorded(records).slice(0, 5));
});

test('arguments that a server refuses with -32602, in its own words, are the same failure for its client', async () => {
  const served = topology('v2 stateless HTTP, legacy');
  const refuse = () => Promise.reject(new served.sdk.ProtocolError(-32602, 'city is wrong'));
  const proxy = await behindProxy(served, () => lowLevelWith(served.sdk, { 'tools/call': refuse }));
  const records = collectRecords();
  const client = instrumentMcpClient(await connect(served, proxy.url));
  await call(client, 'weather', { city: 4 });
  await client.close();
  expect((await proxy.stop()).calls('weather')).toMatchObject([
    { 'mcp.failure.channel': 'protocol.input', [FINGERPRINT]: recorded(records)[0] },
  ]);
});
