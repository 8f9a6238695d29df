import type { IncomingMessage, ServerResponse } from 'node:http';
import * as client2 from '@modelcontextprotocol/client';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import * as server2 from '@modelcontextprotocol/server';
import type { ZodObject } from 'zod';

/** What both SDKs' servers have in common. */
export interface ToolHost {
  registerTool(
    name: string,
    config: { description: string; inputSchema: ZodObject },
    run: () => { content: { type: 'text'; text: string }[]; isError?: boolean },
  ): unknown;
}

/** What both SDKs' clients have in common. */
export interface Agent {
  listTools(): Promise<unknown>;
  callTool(params: {
    name: string;
    arguments: Record<string, unknown>;
    _meta?: Record<string, unknown>;
  }): Promise<unknown>;
  close(): Promise<void>;
}

interface Sdk {
  /** Serves stateless HTTP: `prepare` is given a new server for every POST. */
  handler(prepare: (server: ToolHost) => void): (req: IncomingMessage, res: ServerResponse) => Promise<unknown>;
  connect(url: string): Promise<Agent>;
}

const INFO = { name: 'shop', version: '1.0.0' };

export const SDKS = {
  v1: {
    handler: (prepare) => async (req, res) => {
      if (req.method !== 'POST') return res.writeHead(405).end();
      const server = new McpServer(INFO);
      prepare(server);
      const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
      res.on('close', () => void server.close());
      await server.connect(transport);
      return transport.handleRequest(req, res);
    },
    async connect(url) {
      const client = new Client(INFO);
      await client.connect(new StreamableHTTPClientTransport(new URL(url)));
      return client;
    },
  },
  v2: {
    handler: (prepare) =>
      toNodeHandler(
        server2.createMcpHandler(() => {
          const server = new server2.McpServer(INFO);
          prepare(server);
          return server;
        }),
      ),
    async connect(url) {
      const client = new client2.Client(INFO, { versionNegotiation: { mode: 'auto' } });
      await client.connect(new client2.StreamableHTTPClientTransport(new URL(url)));
      return client;
    },
  },
} satisfies Record<string, Sdk>;

export type SdkName = keyof typeof SDKS;
