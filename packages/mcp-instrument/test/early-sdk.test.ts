import { Client } from 'mcp-sdk-early/client/index.js';
import { InMemoryTransport } from 'mcp-sdk-early/inMemory.js';
import { McpServer } from 'mcp-sdk-early/server/mcp.js';
import { z } from 'zod3';
import { instrumentMcpClient, instrumentMcpServer } from '../src/index.js';
import { connect, failed, INFO, text } from './kit/sdks.js';
import { useTelemetry } from './kit/telemetry.js';

const otel = useTelemetry();

async function run(instrumented: boolean) {
  const [server, client] = [new McpServer(INFO), new Client(INFO)];
  if (instrumented) instrumentMcpServer(server);
  if (instrumented) instrumentMcpClient(client);
  server.tool('ok', { n: z.number() }, ({ n }) => text(`n=${n}`));
  server.tool('soft', () => failed('no'));
  server.tool('hard', () => Promise.reject(new RangeError('no')));
  await connect({ InMemoryTransport }, server, client);
  const replies = [await client.listTools()];
  for (const [name, n] of [['ok', 1], ['ok', 'one'], ['soft'], ['hard'], ['hard'], ['hard'], ['missing']]) {
    replies.push(await client.callTool({ name, arguments: { n } }).catch(String));
  }
  return replies;
}

test('SDK 1.10 answers as it does bare, and its failures fall into the same rows', async () => {
  expect(await run(true)).toEqual(await run(false));
  const rows = (await otel.calls()).map(({ attributes: a }) => [
    a['mcp.failure.channel'],
    a['mcp.failure.error_class'],
  ]);
  expect(rows).toEqual([
    [undefined, undefined],
    ['protocol.input', 'MCPToolError'],
    ['execution', 'MCPToolError'],
    ...Array(3).fill(['execution', 'RangeError']),
    ['protocol.not_found', 'ProtocolError'],
  ]);
  expect(await otel.total('mcp.tool.loop.detected')).toBe(2);
});
