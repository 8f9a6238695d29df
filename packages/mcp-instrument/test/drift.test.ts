import { randomUUID } from 'node:crypto';
import IoRedis from 'ioredis';
import { z } from 'zod';
import { z as z3 } from 'zod3';
import { describeWith } from '../../../test/kit/programs.js';
import { REDIS, startRedis } from '../../../test/kit/redis.js';
import { createRedisStore, createRegistry, flush, instrumentMcpClient, instrumentMcpServer } from '../src/index.js';
import { ask, call, connect, lowLevelWith, SDKS, serverWith, text, v1 } from './kit/sdks.js';
import { useTelemetry } from './kit/telemetry.js';
import { serve, STATELESS, topology } from './kit/topologies.js';

const otel = useTelemetry();

async function drifts() {
  await flush();
  return (await otel.events('mcp.tool.schema_drift.detected')).map(({ attributes: it }) =>
    [it['gen_ai.tool.name'], it['mcp.tool.schema_drift.type'], it['mcp.tool.schema_drift.breaking'] ? 'breaking' : []]
      .flat()
      .join(' '),
  );
}

const list = (client, params?) => ask(client, 'tools/list', params);
const tool = (name, type = 'string') => ({ name, inputSchema: { type: 'object', properties: { id: { type } } } });

function serverOf(sdk, tools, options) {
  const server = instrumentMcpServer(serverWith(sdk, {}), options);
  for (const [name, config] of Object.entries(tools)) server.registerTool(name, config, () => text('ok'));
  return server;
}

/** Each page is one tool, and the second page's cursor is empty. */
function paged(names: string, { params }) {
  const at = params?.cursor === undefined ? 0 : params.cursor.length + 1;
  return { tools: [tool(names[at])], nextCursor: at + 1 < names.length ? '.'.repeat(at) : undefined };
}

async function listAllPages(...clients) {
  for (let n = 0, cursor; n === 0 || cursor !== undefined; n++) {
    cursor = (await list(clients[n % clients.length], { cursor })).nextCursor;
    await flush();
  }
}

test.each(SDKS)('on $name, a default that is computed for each listing is no drift', async (sdk) => {
  const inputSchema = z.object({
    key: z.string().default(randomUUID),
    at: z.number().default(() => performance.now()),
  });
  const client = await connect(sdk, serverOf(sdk, { pay: { inputSchema } }, {}));
  expect(await list(client)).not.toEqual(await list(client));
  expect(await drifts()).toEqual([]);
});

test('moving from zod 3 to zod 4 is no drift, and a new output field breaks clients that hold the old schema', async () => {
  const options = { instanceKey: 'k' };
  const version = (zod, more = {}) => ({
    find: {
      inputSchema: zod
        .object({ to: zod.string().email(), n: zod.number().int(), tags: zod.record(zod.string(), zod.any()) })
        .strict(),
      outputSchema: zod.object({ id: zod.string().uuid(), ...more }),
    },
  });
  for (const zod of [z3, z]) await list(await connect(v1, serverOf(v1, version(zod), options)));
  expect(await drifts()).toEqual([]);
  await list(await connect(v1, serverOf(v1, version(z, { note: z.string().optional() }), options)));
  expect(await drifts()).toEqual(['find field_added breaking']);
});

describe.each(['v1 stateful HTTP', 'v2 stateful HTTP', 'v1 stdio'].map(topology))('on $name', (on) => {
  let options;
  beforeEach(() => (options = { instanceKey: 'k', registry: createRegistry() }));
  const session = async (names = ['basic']) => {
    const served = await serve(on, () => {
      const server = serverOf(on.sdk, Object.fromEntries(names.map((name) => [name, {}])), options);
      const extra = server.registerTool('extra', {}, () => text('ok'));
      extra.disable();
      server.registerTool('toggle', {}, () => (extra.update({ enabled: !extra.enabled }), text('ok')));
      const focus = server.registerTool('focus', {}, () => (focus.update({ description: 'Focused.' }), text('ok')));
      return server;
    });
    return served.connect();
  };

  test('a tool that one session enabled is no drift for the others, and a deploy still is', async () => {
    const [first, second, third] = [await session(), await session(), await session()];
    for (const client of [first, third]) await call(client, 'toggle');
    for (const client of [first, second, third, first, second]) await list(client);
    expect(await drifts()).toEqual([]);
    await list(await session([]));
    expect(await drifts()).toEqual(['basic tool_removed breaking']);
  });

  test.each([0, 1])(
    'a description that one session changed is no drift for another (%i lists first)',
    async (first) => {
      const clients = [await session(), await session()];
      await call(clients[0], 'focus');
      for (const n of [0, 1, 2, 3]) await list(clients[(first + n) % 2]);
      expect(await drifts()).toEqual([]);
    },
  );

  test('a tool that goes from under a session is drift', async () => {
    const client = await session();
    for (let n = 0; n < 2; n++) {
      await call(client, 'toggle');
      await list(client);
    }
    expect(await drifts()).toEqual(['extra tool_removed breaking']);
  });
});

test.each(STATELESS)('on $name, a client sees a tool go from a listing in pages', async (on) => {
  let names = 'abc';
  const served = await serve(on, () => lowLevelWith(on.sdk, { 'tools/list': (request) => paged(names, request) }));
  const client = await served.connect({ prepare: instrumentMcpClient });
  for (names of ['abc', 'abc', 'ac']) await listAllPages(client);
  expect(await drifts()).toEqual(['b tool_removed breaking']);
});

describeWith(REDIS, 'with Redis', () => {
  const on = topology('v2 stateless HTTP, modern');
  let redis, admin, connections;
  beforeEach(async () => {
    redis = await startRedis();
    connections = [(admin = new IoRedis(redis.url))];
  });
  afterEach(async () => {
    for (const connection of connections) connection.disconnect();
    await redis.stop();
  });

  /** Stands for a process: it has a registry and a connection of its own. */
  async function start(listing) {
    const connection = new IoRedis(redis.url);
    connections.push(connection);
    await connection.ping();
    const options = { instanceKey: 'k', registry: createRegistry(), store: createRedisStore(connection) };
    return serve(on, () => instrumentMcpServer(lowLevelWith(on.sdk, { 'tools/list': listing }), options));
  }

  async function visit(served, ...users) {
    for (const sub of users) {
      await list(await served.connect({ auth: { extra: { sub } } }));
      await flush();
    }
  }

  test('a deploy is seen when only new users list, beside tools that differ by user', async () => {
    const version = (type) => (_, context) => ({
      tools: [tool('find', type), tool(`own_${context.http.authInfo.extra.sub}`)],
    });
    await visit(await start(version('string')), 'ann', 'bob');
    await visit(await start(version('string')), 'cy', 'dee', 'eve');
    expect(await drifts()).toEqual([]);
    await visit(await start(version('number')), 'fay', 'gus', 'hal');
    expect(await drifts()).toEqual(['find type_changed breaking']);
  });

  test('a deploy is seen by sessions that call before they list', async () => {
    for (const type of ['string', 'number']) {
      const server = lowLevelWith(v1, { 'tools/list': () => ({ tools: [tool('find', type)] }) });
      const options = { instanceKey: 'k', registry: createRegistry(), store: createRedisStore(admin) };
      const client = await connect(v1, instrumentMcpServer(server, options));
      await call(client, 'find');
      await list(client);
      await flush();
    }
    expect(await drifts()).toEqual(['find type_changed breaking']);
  });

  test('pages that reach different processes are put together', async () => {
    let names;
    const member = async () => (await start((request) => paged(names, request))).connect();
    const clients = [await member(), await member()];
    for (names of ['abcd', 'abcd', 'abd']) await listAllPages(...clients);
    expect(await drifts()).toEqual(['c tool_removed breaking']);
  });

  test('an unchanged listing is one command, and made-up capabilities soon add no keys', async () => {
    const client = await (await start(() => ({ tools: [tool('a'), tool('b')] }))).connect();
    const listAs = async (name) => {
      await list(client, { _meta: { 'io.modelcontextprotocol/clientCapabilities': { [name]: {} } } });
      await flush();
    };
    for (let n = 0; n < 100; n++) await listAs(`made up ${n}`);
    const keys = await admin.keys('*:drift*');
    expect([keys.length > 10, keys.length < 20]).toEqual([true, true]);
    await admin.config('RESETSTAT');
    await listAs('made up 0');
    expect((await admin.info('commandstats')).match(/cmdstat_eval\w*:calls=\d+/g)).toEqual([
      expect.stringMatching(/=1$/),
    ]);
  });
});
