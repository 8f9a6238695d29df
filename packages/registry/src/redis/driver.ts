/** An `ioredis`, `iovalkey` or `redis` client, for one server or a cluster. It is only ever asked to run `EVAL`. */
export interface RedisClient {
  eval(...args: never[]): unknown;
}

/** What the store needs of a client, whichever library it comes from. */
export interface Driver {
  /** What the client puts before each key, with one character for each byte. */
  readonly keyPrefix: string;
  eval(script: string, keys: string[], args: string[]): Promise<unknown>;
  /** The address of the cluster node that serves a slot. It is empty without a cluster. */
  nodeOf(slot: number): string;
  /** Whether the client says that it has no connection to that node. */
  isDisconnected(slot: number): boolean;
}

interface ClusterNode {
  readonly address: string;
  readonly client?: { readonly isReady?: boolean };
}

/** The members that are read, of all three libraries. */
interface Members {
  eval(...args: unknown[]): Promise<unknown>;
  readonly options?: { readonly keyPrefix?: string | Uint8Array; readonly legacyMode?: boolean };
  /** The `redis` package shows the prefix of a cluster, pool or sentinel only here. */
  readonly _keyPrefix?: string | Uint8Array;
  readonly status?: string;
  readonly isReady?: boolean;
  /** Each slot's addresses in `ioredis`, or its nodes in `redis`. */
  readonly slots?: readonly ({ readonly 0?: string; readonly master?: ClusterNode } | undefined)[];
}

/** Clients that have an `eval` which takes other arguments, and what their users should do. */
const UNSUPPORTED: readonly (readonly [matches: (client: Members) => boolean, message: string])[] = [
  [
    (client) => 'createScript' in client && !('sendCommand' in client),
    "Upstash's REST client. Connect ioredis or redis to the database's rediss:// URL, and pass that client.",
  ],
  [
    (client) => client.options?.legacyMode === true,
    'a redis client in legacyMode, which answers by callback. Pass client.v4, or a client without legacyMode.',
  ],
  [
    (client) => Object.hasOwn(client, 'EVAL') && !Object.hasOwn(client, 'sendCommand'),
    'the result of client.legacy(), which answers by callback. Pass the client itself.',
  ],
];

/** Throws a `TypeError` for anything that is no supported client. */
export function driverOf(given: RedisClient): Driver {
  if (typeof (given as Partial<RedisClient> | undefined)?.eval !== 'function') {
    throw new TypeError('createRedisStore needs an ioredis, iovalkey or redis client, not a URL or a promise of one.');
  }
  const client = given as Members;
  for (const [matches, message] of UNSUPPORTED) {
    if (matches(client)) throw new TypeError(`createRedisStore cannot use ${message}`);
  }
  const prefix = client.options?.keyPrefix ?? client._keyPrefix ?? '';
  return {
    keyPrefix: String.fromCharCode(...(typeof prefix === 'string' ? new TextEncoder().encode(prefix) : prefix)),
    eval:
      'defineCommand' in client
        ? async (script, keys, args) => client.eval(script, keys.length, ...keys, ...args)
        : async (script, keys, args) => client.eval(script, { keys, arguments: args }),
    nodeOf: (slot) => client.slots?.[slot]?.[0] ?? client.slots?.[slot]?.master?.address ?? '',
    isDisconnected: (slot) =>
      (client.status ?? 'ready') !== 'ready' || (client.slots?.[slot]?.master?.client ?? client).isReady === false,
  };
}
