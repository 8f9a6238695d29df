import { Redis as Upstash } from '@upstash/redis';
import { createClient, createClientPool, createCluster } from 'redis';
import { createClient as createClient4 } from 'redis4';
import { createRedisStore } from '../src/index.js';

// None of these clients is ever connected.
const upstash = (options = {}) => new Upstash({ url: 'http://127.0.0.1:1', token: 'none', ...options });

test.each<[string, () => any, RegExp]>([
  ['nothing', () => undefined, /needs an ioredis, iovalkey or redis client/],
  ['a URL', () => 'redis://127.0.0.1', /not a URL/],
  ['a promise', () => Promise.resolve({}), /or a promise/],
  ["Upstash's client", upstash, /Upstash's REST client.*rediss:/],
  ["Upstash's client without pipelining", () => upstash({ enableAutoPipelining: false }), /Upstash/],
  ['legacyMode', () => createClient4({ legacyMode: true }), /legacyMode.*client\.v4/],
  ['legacy()', () => createClient().legacy(), /legacy\(\).*the client itself/],
])('%s is refused with the cause and the way out', (_, client, message) => {
  expect(() => createRedisStore(client())).toThrow(message);
});

test('the ways out, and the other kinds of redis client, are accepted', () => {
  const clients: any[] = [
    createClient4({ legacyMode: true }).v4,
    createClient4(),
    createClientPool(),
    createCluster({ rootNodes: [] }),
    createClient().withTypeMapping({}),
  ];
  for (const client of clients) expect(createRedisStore(client).trouble()).toBeUndefined();
});
