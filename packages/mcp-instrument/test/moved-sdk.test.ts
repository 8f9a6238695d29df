import { Client } from 'mcp-sdk-middle/client/index.js';
import { InMemoryTransport } from 'mcp-sdk-middle/inMemory.js';
import { McpServer } from 'mcp-sdk-middle/server/mcp.js';
import { z } from 'zod3';
import { SpanKind } from '@opentelemetry/api';
import { instrumentMcpClient, instrumentMcpServer } from '../src/index.js';
import { call, connect, INFO, SDKS, serverWith, text } from './kit/sdks.js';
import { useTelemetry } from './kit/telemetry.js';

const otel = useTelemetry();

test('on SDK 1.17, a result that fails its schema is protocol.output, and bad arguments are named', async () => {
  const server: any = instrumentMcpServer(new McpServer(INFO));
  const schemas = {
    inputSchema: { rows: z.array(z.object({ age: z.number() })).optional() },
    outputSchema: { n: z.number() },
  };
  server.registerTool('none', schemas, () => text('ok'));
  server.registerTool('wrong', schemas, () => text('ok', { structuredContent: { n: 'x' } }));
  const client = await connect({ InMemoryTransport }, server, instrumentMcpClient(new Client(INFO)));
  for (const [name, rows] of [['none'], ['wrong'], ['none', [{}]]])
    await client.callTool({ name, arguments: { rows } }).catch(() => {});
  for (const kind of [SpanKind.SERVER, SpanKind.CLIENT]) {
    const channels = (await otel.calls(kind)).map(({ attributes }) => attributes['mcp.failure.channel']);
    expect(channels).toEqual(['protocol.output', 'protocol.output', 'protocol.input']);
  }
  expect((await otel.calls())[2].attributes['mcp.failure.validation_paths']).toEqual(['rows[].age']);
  expect(otel.warnings()).toEqual([]);
});

describe.each(SDKS)('a $name server', (sdk) => {
  test.each([
    ['executeToolHandler', (server) => server],
    ['_requestHandlers', (server) => server.server],
  ])('whose SDK has moved %s says so, and is degraded', async (member, holderOf) => {
    const server = serverWith(sdk, { ok: () => text('ok') });
    const holder = holderOf(server);
    const real = holder[member];
    // The SDK's own code still finds the member, as it would under its new name.
    const calledBySdk = () => new Error().stack.split('\n')[3].includes('node_modules');
    Object.defineProperty(holder, member, { get: () => (calledBySdk() ? real : undefined) });
    const ours = instrumentMcpServer(server);
    expect(await call(await connect(sdk, server), 'ok')).toEqual(text('ok'));
    expect(otel.warnings()).toEqual([{ code: 'OTEL_MCP_SDK_UNSUPPORTED', message: expect.stringContaining(member) }]);
    expect(ours.getObservationState()).toMatchObject({
      observationIntegrity: 'DEGRADED',
      reasons: ['sdk_unsupported'],
    });
  });
});
