// What a real process leaves in Redis when it ends.
import IoRedis from 'ioredis';
import { describeWith } from '../../../test/kit/programs.js';
import { REDIS, startRedis, startRelay } from '../../../test/kit/redis.js';
import { until } from '../../../test/kit/until.js';
import { launch } from './export/kit/host.js';

describeWith(REDIS, 'a process with a store', () => {
  let redis, relay, admin;
  beforeEach(async () => {
    redis = await startRedis();
    relay = await startRelay(() => redis.port);
    admin = new IoRedis(redis.url);
  });
  afterEach(async () => {
    admin.disconnect();
    relay.stop();
    await redis.stop();
  });

  /** Runs `work` in a process where `pay(ok)` makes a call that costs a dollar. */
  function run(library: string, work: string) {
    const client = library === 'redis' ? `await lib.createClient({ url }).connect()` : `new lib.default(url)`;
    const code = `
      import { Client, InMemoryTransport } from '@modelcontextprotocol/client';
      import { McpServer } from '@modelcontextprotocol/server';
      import { createRedisStore, flush, instrumentMcpServer } from '@x/mcp-instrument';
      import * as lib from '${library}';
      const url = '${relay.url}', redis = ${client};
      await redis.ping();
      const server = instrumentMcpServer(new McpServer({ name: 'shop', version: '1' }), {
        instanceKey: 'shop', store: createRedisStore(redis), assumeSingleSession: true,
        costTracking: { pricing: { house: { inputPer1M: 1e6, outputPer1M: 0 } }, budget: { perToolUsd: 100 } },
      });
      let succeeds;
      const usage = { input_tokens: 1, output_tokens: 0, model: 'house' };
      server.registerTool('pay', {}, () => ({ content: [], isError: !succeeds, usage }));
      const agent = new Client({ name: 'agent', version: '1' }), [near, far] = InMemoryTransport.createLinkedPair();
      await server.connect(far);
      await agent.connect(near);
      const pay = (ok) => ((succeeds = ok), agent.callTool({ name: 'pay' }));
      const turn = () => new Promise(setImmediate);
      ${work}`;
    return launch(['--no-warnings', '--input-type=module', '-e', code]).exited;
  }
  const dollars = async () => Number(await admin.get((await admin.keys('*:budget-tool:*'))[0] ?? '')) / 1e9;

  test.each([
    ['ioredis', 40, ''],
    ['iovalkey', 40, ''],
    ['redis', 10, 'await turn(); await turn();'],
  ])('with %s, stores the spend of %i calls that Redis has not answered', async (library, calls, pause) => {
    relay.delayMs = 200;
    const work = `for (let n = 0; n < ${calls}; n++) { await pay(true); await turn(); } ${pause} process.exit(7);`;
    expect(await run(library, work)).toMatchObject({ code: 7, stderr: '' });
    await until(async () => (await dollars()) >= calls);
    expect(await dollars()).toBe(calls);
  });

  test('does not leave failures to count on past a success that was still waiting', async () => {
    const twoFailures = 'await pay(false); await pay(false); await flush();';
    await run('ioredis', `${twoFailures} redis.stream.pause(); await pay(true); await turn(); process.exit();`);
    await until(async () => (await dollars()) === 3);
    const next = `${twoFailures} console.log(server.getThrashSummary().totalLoopsDetected); process.exit();`;
    expect((await run('ioredis', next)).stdout).toEqual(['0']);
  });

  test('ends by itself while spend and gaps are held', async () => {
    const work = `redis.disconnect(); await pay(false); await flush(); console.log(server.getObservationState().reasons);`;
    expect(await run('ioredis', work)).toMatchObject({ code: 0, stdout: [expect.stringContaining('store_down')] });
  });
});
