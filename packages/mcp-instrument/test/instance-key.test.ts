import { createRegistry, instrumentMcpServer } from '../src/index.js';
import { processState } from '../src/process-state.js';
import { ask, call, connect, failed, serverWith, text, v1 } from './kit/sdks.js';
import { useTelemetry } from './kit/telemetry.js';
import { serve, STATELESS } from './kit/topologies.js';

const otel = useTelemetry();

const usage = { input_tokens: 1_000_000, output_tokens: 0, model: 'house' };
const costTracking = { pricing: { house: { inputPer1M: 1, outputPer1M: 1 } }, budget: { perToolUsd: 2.5 } };
const tools = { pay: () => failed('Card declined', { _meta: { usage } }) };
const flags = async (attribute) => (await otel.calls()).map((span) => span.attributes[attribute] === true);
const NEVER = [false, false, false, false, false];

describe.each(STATELESS)('five failures over five POSTs on $name', (topology) => {
  async function fiveFailures(options, metaOf: (n: number) => any) {
    const servers = [];
    let deployed = false;
    const served = await serve(topology, () => {
      const server = serverWith(topology.sdk, { ...tools, ...(deployed && { refund: () => text('ok') }) });
      servers.push(instrumentMcpServer(server, { costTracking, ...options }));
      return server;
    });
    const client = await served.connect();
    await ask(client, 'tools/list');
    for (let n = 0; n < 5; n++) await call(client, 'pay', { card: 1 }, metaOf(n));
    deployed = true;
    await ask(client, 'tools/list');
    expect(servers.length).toBeGreaterThan(7);
    return {
      loop: await flags('mcp.tool.thrash_detected'),
      overBudget: await flags('mcp.tool.cost.budget_exceeded'),
      drifts: await otel.total('mcp.tool.schema_drift.detected'),
      failures: Math.max(...servers.map((server) => server.getObservationState().toolOutcome.failure)),
      unidentified: servers.at(-1).getObservationState().unidentifiedCalls,
      warnings: otel.warnings().map(({ code }) => code),
    };
  }
  const kept = { overBudget: [false, false, true, true, true], drifts: 1, failures: 5 };

  test('with a key and a caller, the loop fires on the third and all state survives', async () => {
    const seen = await fiveFailures({ instanceKey: 'shop' }, () => ({ threadId: 'a' }));
    expect(seen).toEqual({ ...kept, loop: [false, false, true, false, false], unidentified: 0, warnings: [] });
  });

  test('without a key nothing accumulates, and that is said once', async () => {
    const seen = await fiveFailures({}, () => ({ threadId: 'a' }));
    expect(seen).toMatchObject({ loop: NEVER, overBudget: NEVER, drifts: 0, failures: 1 });
    expect(seen.warnings).toEqual(['OTEL_MCP_NO_INSTANCE_KEY']);
  });

  test('five strangers are no loop', async () => {
    expect(await fiveFailures({ instanceKey: 'shop' }, (n) => ({ threadId: `t${n}` }))).toMatchObject({
      ...kept,
      loop: NEVER,
    });
  });

  test('callers with no identity get no verdict, and that is said once', async () => {
    const seen = await fiveFailures({ instanceKey: 'shop' }, () => undefined);
    expect(seen).toEqual({ ...kept, loop: NEVER, unidentified: 5, warnings: ['OTEL_MCP_NO_CALLER'] });
  });
});

/** Fails once on a fresh server, and gives how many failures its state then holds. */
async function failOnce(options) {
  const server = instrumentMcpServer(serverWith(v1, tools), options);
  await call(await connect(v1, server), 'pay');
  return server.getObservationState().toolOutcome.failure;
}

test.each([undefined, '', '  '])('with the key %j the registry is never touched', async (instanceKey) => {
  process.env.OTEL_MCP_INSTANCE_KEY = ' \t';
  const registry = createRegistry();
  const spies = ['use', 'peek', 'wasPushedOut'].map((method) => jest.spyOn(registry, method as any));
  expect([await failOnce({ instanceKey, registry }), await failOnce({ instanceKey, registry })]).toEqual([1, 1]);
  expect(await failOnce({ instanceKey })).toBe(1);
  expect(spies.flatMap((spy) => spy.mock.calls)).toEqual([]);
  expect(processState.registry).toBeUndefined();
});

test('the option beats the variable, and a blank option yields to it', async () => {
  process.env.OTEL_MCP_INSTANCE_KEY = 'from-env ';
  expect(await failOnce({})).toBe(1);
  expect(await failOnce({ instanceKey: 'own' })).toBe(1);
  expect(await failOnce({ instanceKey: ' ' })).toBe(2);
  expect(await failOnce({ instanceKey: 'from-env' })).toBe(3);
});

test('a key shares the fallback caller, while options stay with each call', async () => {
  await failOnce({ instanceKey: 'k' });
  await failOnce({ instanceKey: 'k', thrashDetection: { threshold: 2 } });
  expect(await flags('mcp.tool.thrash_detected')).toEqual([false, true]);
});

test('instrumenting and serving renew a key, reading does not, and an idle key starts afresh', async () => {
  let time = 0;
  const options = { instanceKey: 'k', registry: createRegistry({ ttlMs: 100, now: () => time }) };
  const server = instrumentMcpServer(serverWith(v1, tools), options);
  const client = await connect(v1, server);
  time = 90;
  await call(client, 'pay');
  time = 180;
  instrumentMcpServer(serverWith(v1, tools), options);
  time = 270;
  expect(server.getObservationState().toolOutcome.failure).toBe(1);
  time = 280;
  await call(client, 'pay');
  expect(server.getObservationState()).toMatchObject({ toolOutcome: { failure: 1 }, reasons: [] });
  expect(await otel.series('mcp.registry.evictions')).toEqual([
    { labels: { 'mcp.registry.eviction.reason': 'ttl' }, value: 1 },
  ]);
  expect(otel.warnings()).toEqual([]);
});

test('the cap pushes out the least recently used key, which is counted, warned about and degraded', async () => {
  const registry = createRegistry({ maxKeys: 2 });
  const counts = [];
  for (const instanceKey of 'abacab') counts.push(await failOnce({ instanceKey, registry }));
  expect(counts).toEqual([1, 1, 2, 1, 3, 1]);
  const stateOf = (instanceKey) =>
    instrumentMcpServer(serverWith(v1, tools), { instanceKey, registry }).getObservationState();
  expect(stateOf('b')).toMatchObject({ observationIntegrity: 'DEGRADED', reasons: ['state_evicted'] });
  expect(stateOf('a').reasons).toEqual([]);
  expect(await otel.series('mcp.registry.evictions')).toEqual([
    { labels: { 'mcp.registry.eviction.reason': 'cap' }, value: 2 },
  ]);
  expect(otel.warnings().map(({ code }) => code)).toEqual(['OTEL_MCP_KEY_EVICTED']);
});
