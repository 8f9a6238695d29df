import IoRedis from 'ioredis';
import IoValkey from 'iovalkey';
import { createClient, createCluster } from 'redis';

export const LIBRARIES = ['ioredis', 'iovalkey', 'redis'];

/** A connected client with its library's default settings. More than one port makes a cluster client. */
export async function connectClient(library: string, ports: number[], { keyPrefix = undefined, ...login } = {}) {
  const nodes = ports.map((port) => ({ host: '127.0.0.1', port }));
  if (library === 'redis') {
    const client: any =
      nodes.length > 1
        ? createCluster({ rootNodes: nodes.map((socket) => ({ socket })), keyPrefix, defaults: login })
        : createClient({ socket: nodes[0], keyPrefix, ...login });
    await client.on('error', () => {}).connect();
    return client;
  }
  const Client: any = library === 'ioredis' ? IoRedis : IoValkey;
  const options = { ...login, ...(keyPrefix && { keyPrefix }) };
  const client =
    nodes.length > 1 ? new Client.Cluster(nodes, { redisOptions: options }) : new Client({ ...nodes[0], ...options });
  await client.on('error', () => {}).ping();
  return client;
}

export const closeClient = (client) => (client.destroy ?? client.disconnect).call(client);
