import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { createInterface } from 'node:readline';
import { PassThrough } from 'node:stream';
import { NodeStreamableHTTPServerTransport, toNodeHandler } from '@modelcontextprotocol/node';
import { SSEClientTransport } from '@modelcontextprotocol/sdk/client/sse.js';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { createMcpHandler } from '@modelcontextprotocol/server';
import * as stdio2 from '@modelcontextprotocol/server/stdio';
import { INFO, v1, v2 } from './sdks.js';

let cleanups = [];
afterEach(async () => {
  for (const cleanup of cleanups.reverse()) await cleanup();
  cleanups = [];
  // Lets servers see that their clients have gone, before the next test starts to record.
  await new Promise((resolve) => setTimeout(resolve, 5));
});

/** Serves HTTP on loopback. A bearer token stands in for auth middleware: it is the JSON of its own `authInfo`. */
async function listen(handle) {
  const statuses = [];
  const server = createServer((req: any, res) => {
    const token = req.headers.authorization?.slice('Bearer '.length);
    if (token) req.auth = { token, clientId: 'app', scopes: [], ...JSON.parse(token) };
    if (req.method === 'POST') res.on('close', () => statuses.push(res.statusCode));
    void handle(req, res);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const stop = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  cleanups.push(stop);
  return { url: new URL(`http://127.0.0.1:${(server.address() as any).port}/mcp`), statuses, stop };
}

/** The two ends of a stdio pipe in this process, and the lines that pass, each with who wrote it. */
function pipe(Transport) {
  const [stdin, stdout] = [new PassThrough(), new PassThrough()];
  const lines = [];
  createInterface(stdin).on('line', (line) => lines.push(['client', line]));
  createInterface(stdout).on('line', (line) => lines.push(['server', line]));
  const near: any = {
    start: async () => void createInterface(stdout).on('line', (line) => near.onmessage?.(JSON.parse(line))),
    send: async (message) => void stdin.write(`${JSON.stringify(message)}\n`),
    close: async () => {
      stdin.end();
      near.onclose?.();
    },
  };
  return { far: new Transport(stdin, stdout), near, lines };
}

const overHttp = (sdk, http) => ({
  ...http,
  transport: (headers) => new sdk.HttpClientTransport(http.url, { requestInit: { headers } }),
});

const stdio = (Transport) => async (_make, attach) => {
  const { far, near, lines } = pipe(Transport);
  await attach(far);
  return { transport: () => near, lines };
};

const stateful = (sdk, Transport) => async (_make, attach) => {
  const sessions = new Map();
  const http = await listen(async (req, res) => {
    let transport = sessions.get(req.headers['mcp-session-id']);
    if (!transport) {
      transport = new Transport({
        sessionIdGenerator: randomUUID,
        onsessioninitialized: (id) => sessions.set(id, transport),
      });
      cleanups.push(() => transport.close());
      await attach(transport);
    }
    await transport.handleRequest(req, res);
  });
  return overHttp(sdk, http);
};

const stateless = (sdk, Transport) => async (_make, attach) => {
  const http = await listen(async (req, res) => {
    if (req.method !== 'POST') return res.writeHead(405).end();
    const transport = new Transport({ sessionIdGenerator: undefined });
    res.on('close', () => transport.close());
    await attach(transport);
    await transport.handleRequest(req, res);
  });
  return overHttp(sdk, http);
};

async function oldSse(_make, attach) {
  let transport;
  const { url, statuses } = await listen((req, res) =>
    req.method === 'GET'
      ? attach((transport = new SSEServerTransport('/mcp', res)))
      : transport.handlePostMessage(req, res),
  );
  return { statuses, transport: (headers) => new SSEClientTransport(url, { requestInit: { headers } }) };
}

async function stdioEntry(make) {
  const { far, near, lines } = pipe(stdio2.StdioServerTransport);
  stdio2.serveStdio(make, { transport: far });
  return { transport: () => near, lines };
}

const httpEntry = async (make) => overHttp(v2, await listen(toNodeHandler(createMcpHandler(make))));

const MODERN = { versionNegotiation: { mode: { pin: '2026-07-28' } } };

/** Every way to serve. `ownsConnect` marks those where the SDK, not the host, calls `connect()`. */
export const TOPOLOGIES = [
  { name: 'v1 stdio', sdk: v1, kind: 'stdio', serve: stdio(StdioServerTransport) },
  { name: 'v1 stateful HTTP', sdk: v1, kind: 'http', serve: stateful(v1, StreamableHTTPServerTransport) },
  {
    name: 'v1 stateless HTTP',
    sdk: v1,
    kind: 'http',
    serve: stateless(v1, StreamableHTTPServerTransport),
    stateless: true,
  },
  { name: 'v1 HTTP+SSE', sdk: v1, kind: 'http', serve: oldSse },
  { name: 'v2 stdio', sdk: v2, kind: 'stdio', serve: stdio(stdio2.StdioServerTransport) },
  { name: 'v2 stateful HTTP', sdk: v2, kind: 'http', serve: stateful(v2, NodeStreamableHTTPServerTransport) },
  { name: 'v2 serveStdio, legacy', sdk: v2, kind: 'stdio', serve: stdioEntry, ownsConnect: true },
  { name: 'v2 serveStdio, modern', sdk: v2, kind: 'stdio', serve: stdioEntry, ownsConnect: true, client: MODERN },
  { name: 'v2 stateless HTTP, legacy', sdk: v2, kind: 'http', serve: httpEntry, ownsConnect: true, stateless: true },
  {
    name: 'v2 stateless HTTP, modern',
    sdk: v2,
    kind: 'http',
    serve: httpEntry,
    ownsConnect: true,
    stateless: true,
    client: MODERN,
  },
];

export const STATELESS = TOPOLOGIES.filter((topology) => topology.stateless);
export const topology = (name: string) => TOPOLOGIES.find((candidate) => candidate.name === name);

/** Serves what `make` builds. `connect()` gives a real client; `prepare` sees it before it connects. */
export async function serve({ sdk, serve: start, client: clientOptions }: any, make, afterConnect?) {
  const served = await start(make, async (transport) => {
    const server = make();
    await server.connect(transport);
    afterConnect?.(server);
  });
  return {
    ...served,
    async connect({ headers, auth, options, prepare }: any = {}) {
      const client = new sdk.Client(INFO, { ...clientOptions, ...options });
      prepare?.(client);
      await client.connect(
        served.transport({ ...headers, ...(auth && { authorization: `Bearer ${JSON.stringify(auth)}` }) }),
      );
      cleanups.push(() => client.close());
      return client;
    },
  };
}
