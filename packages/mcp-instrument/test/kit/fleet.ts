import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import IoRedis from 'ioredis';
import { startRedis } from '../../../../test/kit/redis.js';

/** Gives each test its own `shared.redis`, with the client `shared.admin`, and starts server processes on it. */
export function useFleet() {
  const shared: any = {};
  let children;
  beforeEach(async () => {
    shared.redis = await startRedis();
    shared.admin = new IoRedis(shared.redis.url).on('error', () => {});
    children = [];
  });
  afterEach(async () => {
    for (const child of children) child.kill();
    shared.admin.disconnect();
    await shared.redis.stop();
  });

  async function member(...args) {
    const child = fork(join(__dirname, '../fixtures/fleet-member.mjs'), [shared.redis.url, ...args], {
      execArgv: ['--expose-gc', '--no-warnings'],
    });
    children.push(child);
    const [url] = await once(child, 'message');
    const order = async (message = {}) => {
      child.send(message);
      return (await once(child, 'message'))[0];
    };
    async function post(method, params) {
      const headers = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
      await (
        await fetch(url, { method: 'POST', headers, body: JSON.stringify({ jsonrpc: '2.0', id: 1, method, params }) })
      ).text();
      return (await order()).findings;
    }
    return {
      child,
      order,
      post,
      fail: (threadId, card = 'SECRET', name = 'pay') =>
        post('tools/call', { name, arguments: { card }, _meta: { threadId } }),
    };
  }
  const fleet = (...libraries) => Promise.all(libraries.map((library) => member(library)));

  return { shared, member, fleet };
}
