import * as client2 from '@modelcontextprotocol/client';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import * as types from '@modelcontextprotocol/sdk/types.js';
import * as server2 from '@modelcontextprotocol/server';
import { z } from 'zod';

export const INFO = { name: 'shop', version: '1.0.0' };

const V1_SCHEMAS = {
  'tools/list': types.ListToolsRequestSchema,
  'tools/call': types.CallToolRequestSchema,
  'prompts/list': types.ListPromptsRequestSchema,
  'prompts/get': types.GetPromptRequestSchema,
  'elicitation/create': types.ElicitRequestSchema,
  'sampling/createMessage': types.CreateMessageRequestSchema,
};

/** The two SDK lines behind one face. */
export const v1 = {
  name: 'v1',
  McpServer,
  Server,
  Client,
  InMemoryTransport,
  HttpClientTransport: StreamableHTTPClientTransport,
  ProtocolError: types.McpError,
  UrlElicitationRequiredError: types.UrlElicitationRequiredError,
  handle: (endpoint, method, handler) => endpoint.setRequestHandler(V1_SCHEMAS[method], handler),
  call: (client, params, options?) => client.callTool(params, undefined, options),
  signalOf: (extra) => extra.signal,
};

export const v2 = {
  name: 'v2',
  McpServer: server2.McpServer,
  Server: server2.Server,
  Client: client2.Client,
  InMemoryTransport: server2.InMemoryTransport,
  HttpClientTransport: client2.StreamableHTTPClientTransport,
  ProtocolError: server2.ProtocolError,
  UrlElicitationRequiredError: server2.UrlElicitationRequiredError,
  handle: (endpoint, method, handler) => endpoint.setRequestHandler(method, handler),
  call: (client, params, options?) => client.callTool(params, options),
  signalOf: (ctx) => ctx.mcpReq.signal,
};

export const SDKS = [v1, v2];

export const text = (value: string, more = {}) => ({ content: [{ type: 'text', text: value }], ...more });
export const failed = (value: string, more = {}) => text(value, { isError: true, ...more });

/** Sends any request, and gives its result or the error that the client made of its reply. */
export const ask = (client, method, params?, options?) =>
  client.request({ method, params }, z.looseObject({}), options).catch(({ code, message }) => ({ code, message }));

export const call = (client, name, args = {}, _meta?) =>
  ask(client, 'tools/call', { name, arguments: args, ...(_meta && { _meta }) });

/** An `McpServer` whose tools take any arguments. */
export function serverWith(sdk, tools: Record<string, any>, options?) {
  const server = new sdk.McpServer(INFO, options);
  for (const [name, run] of Object.entries(tools)) server.registerTool(name, { inputSchema: z.looseObject({}) }, run);
  return server;
}

/** A low-level `Server` with the given request handlers. */
export function lowLevelWith(sdk, handlers: Record<string, any>) {
  const server = new sdk.Server(INFO, { capabilities: { tools: {}, prompts: {} } });
  for (const [method, handler] of Object.entries(handlers)) sdk.handle(server, method, handler);
  return server;
}

/** Connects a real client in memory. */
export async function connect(sdk, server, client = new sdk.Client(INFO)) {
  const [near, far] = sdk.InMemoryTransport.createLinkedPair();
  await server.connect(far);
  await client.connect(near);
  return client;
}

/** Connects a peer that sends messages exactly as given, and collects what comes back. */
export async function connectRaw(sdk, server) {
  const [near, far] = sdk.InMemoryTransport.createLinkedPair();
  const replies = [];
  near.onmessage = (message) => replies.push(message);
  await server.connect(far);
  await near.start();
  return {
    replies,
    transport: far,
    send: (message) => near.send({ jsonrpc: '2.0', ...message }),
    close: () => near.close(),
  };
}
