import { once } from 'node:events';
import { Agent, createServer, request, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { z } from 'zod';
import type { Contender } from './contenders.js';
import type { Sdk, Server } from './sdks.js';

/** Makes one request and waits for its reply. */
export type Operation = () => Promise<unknown>;

const INFO = { name: 'bench', version: '1.0.0' };
const SCHEMA = z.object({
  query: z.string().describe('What to look for.'),
  limit: z.number().optional(),
  order: z.enum(['newest', 'oldest']).optional(),
});
const MEGABYTE = 'x'.repeat(1 << 20);

const text = (value: string) => ({ content: [{ type: 'text', text: value }] });
// No two failures have the same text.
let serial = 100_000;
// No two calls have the same arguments. `join` gives a flat string, as parsing a message does and a template doesn't.
const callOf = (name: string) => ({ name, arguments: { query: ['blue kettle', serial++].join(' '), limit: 10 } });

function loadOrder(): never {
  throw new Error(`Order ${serial++} is locked by session ${(serial * 7919).toString(16)}a1f0`);
}

const TOOLS: Record<string, () => unknown> = {
  ok: () => text('ok'),
  isError: () => ({ content: text(`Order ${serial++} not found in warehouse 12`).content, isError: true }),
  thrown: () => loadOrder(),
  large: () => text(MEGABYTE),
  priced: () => ({
    content: [],
    _meta: { usage: { model: 'gpt-4o', input_tokens: serial++ % 5000, output_tokens: 90 } },
  }),
};

function makeServer(sdk: Sdk, contender: Contender, toolCount = 10): Server {
  const bare = new sdk.McpServer(INFO, contender.serverOptions);
  const server = contender.server?.(bare) ?? bare;
  const tools = Object.entries(TOOLS);
  for (let n = 0; n < toolCount; n++) {
    const [name, run] = tools[n] ?? [`tool_${n}`, () => text('ok')];
    const config = {
      description: `Searches the catalogue of shop ${n}, and gives the best matches.`,
      inputSchema: SCHEMA,
    };
    server.registerTool(name, config, contender.tool?.(name, run) ?? run);
  }
  return server;
}

/** Connects in memory with no client, whose own work would only add noise. */
async function connect(sdk: Sdk, server: Server) {
  const [near, far] = sdk.InMemoryTransport.createLinkedPair();
  let id = 0;
  let answered: () => void;
  near.onmessage = ({ error }) => {
    if (error) throw new Error(`A request was refused: ${JSON.stringify(error)}`);
    answered();
  };
  await server.connect(far);
  const ask = (method: string, params: object) =>
    new Promise<void>((resolve) => {
      answered = resolve;
      void near.send({ jsonrpc: '2.0', id: id++, method, params });
    });
  return { ask, close: () => near.close() };
}

const session =
  (method: string, params: () => object, toolCount?: number) => async (sdk: Sdk, contender: Contender) => {
    const { ask } = await connect(sdk, makeServer(sdk, contender, toolCount));
    await ask('initialize', { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: INFO });
    return () => ask(method, params());
  };
const toolCall = (name: string) => session('tools/call', () => callOf(name));

const fresh = (sdk: Sdk, contender: Contender) => async () => {
  const { ask, close } = await connect(sdk, makeServer(sdk, contender));
  await ask('tools/call', callOf('ok'));
  await close();
};

async function client(sdk: Sdk, contender: Contender) {
  const [near, far] = sdk.InMemoryTransport.createLinkedPair();
  const agent = new sdk.Client(INFO, contender.serverOptions);
  contender.client?.(agent);
  await makeServer(sdk, {}).connect(far);
  await agent.connect(near);
  const call = () => agent.callTool(callOf('ok'));
  return contender.tool?.('ok', call) ?? call;
}

/** Stateless HTTP on loopback, with the client in the same process. */
async function http(sdk: Sdk, contender: Contender) {
  const handle = sdk.statelessHandler(() => makeServer(sdk, contender));
  const server = createServer((req, res) => void handle(req, res));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const headers = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
  const { port } = server.address() as AddressInfo;
  const options = { host: '127.0.0.1', port, method: 'POST', headers, agent: new Agent({ keepAlive: true }) };
  return async () => {
    const params = { ...callOf('ok'), _meta: { threadId: 'a' } };
    const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params });
    const [response] = (await once(request(options).end(body), 'response')) as [IncomingMessage];
    if (response.statusCode !== 200) throw new Error(`HTTP status ${String(response.statusCode)}`);
    await once(response.resume(), 'end');
  };
}

/** Each sets a server up, and gives the operation to repeat. */
export const CASES = {
  success: toolCall('ok'),
  isError: toolCall('isError'),
  thrown: toolCall('thrown'),
  'fresh server': fresh,
  '1 MB result': toolCall('large'),
  'list of 50': session('tools/list', () => ({}), 50),
  'list of 500': session('tools/list', () => ({}), 500),
  priced: toolCall('priced'),
  client,
  'stateless HTTP': http,
} satisfies Record<string, (sdk: Sdk, contender: Contender) => Operation | Promise<Operation>>;

export type CaseName = keyof typeof CASES;
