import type { IncomingMessage, ServerResponse } from 'node:http';
import { Client as ClientV2 } from '@modelcontextprotocol/client';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import * as v2 from '@modelcontextprotocol/server';

interface Transport {
  onmessage?: (message: { error?: unknown }) => void;
  send(message: object): Promise<void>;
  close(): Promise<void>;
}

export interface Server {
  registerTool(name: string, config: object, run: () => unknown): unknown;
  connect(transport: object): Promise<void>;
}

/** The members that both SDKs have, which their own types do not let us treat alike. */
export interface Sdk {
  McpServer: new (info: object, options?: object) => Server;
  Client: new (
    info: object,
    options?: object,
  ) => { connect(transport: object): Promise<void>; callTool(params: object): Promise<unknown> };
  InMemoryTransport: { createLinkedPair(): [Transport, Transport] };
  statelessHandler(make: () => Server): (req: IncomingMessage, res: ServerResponse) => Promise<void>;
}

const statelessV1: Sdk['statelessHandler'] = (make) => async (req, res) => {
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
  res.on('close', () => void transport.close());
  await make().connect(transport);
  await transport.handleRequest(req, res);
};

const statelessV2 = (make: v2.McpServerFactory) => toNodeHandler(v2.createMcpHandler(make));

export const SDKS = {
  v1: { McpServer, Client, InMemoryTransport, statelessHandler: statelessV1 },
  v2: {
    McpServer: v2.McpServer,
    Client: ClientV2,
    InMemoryTransport: v2.InMemoryTransport,
    statelessHandler: statelessV2,
  },
} as unknown as Record<'v1' | 'v2', Sdk>;
