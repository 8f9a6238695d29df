import { once } from 'node:events';
import { createServer } from 'node:net';
import { ONLY_BUDGET_ENDS, PATIENT, startCollector } from './kit/collector.js';
import { bundledScript, connect, eventually } from './kit/host.js';

const START = `
  import { flush, instrumentMcpServer } from '@x/mcp-instrument';
  import { startTelemetry } from '@x/mcp-instrument/telemetry';
  await startTelemetry();
  const server = instrumentMcpServer(createServer());`;
const WITH_STATE = `${START}
  server.registerTool('state', {}, async () => {
    await flush();
    return { content: [{ type: 'text', text: server.getObservationState().observationIntegrity }] };
  });
  await serve(server);`;

async function integrity(host: Awaited<ReturnType<typeof connect>>) {
  return (await host.call('state')).result.content[0].text;
}

/** Resets every connection. The port stays ours, as that of a closed listener would not. */
async function startRefusing() {
  const server = createServer((socket) => socket.resetAndDestroy()).unref();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { env: { OTEL_MCP_ENABLED: 'true', OTEL_MCP_ENDPOINT: `127.0.0.1:${(server.address() as any).port}` } };
}

test('a collector that accepts makes the state HEALTHY', async () => {
  const host = await connect(bundledScript(WITH_STATE), (await startCollector()).env);
  expect(await integrity(host)).toBe('HEALTHY');
});

/** For failures that show only when the time is up. */
const HASTY = { OTEL_MCP_TIMEOUT: '0.7' };

test.each([
  ['refuses', startRefusing, HASTY, /ECONNRESET|EPIPE/],
  ['answers 500', () => startCollector({ answer: 'error', text: 'REPLY' }), PATIENT, /HTTP status 500/],
  [
    'fails over gRPC',
    () => startCollector({ protocol: 'grpc', answer: 'error', text: 'REPLY' }),
    PATIENT,
    /gRPC status 13/,
  ],
  [
    'rejects some records',
    () => startCollector({ answer: 'partial', text: 'REPLY' }),
    PATIENT,
    /some records were rejected/,
  ],
  ['never answers', () => startCollector({ answer: 'never' }), HASTY, /not accepted in time/],
])(
  'a collector that %s fails no call, makes the state DEGRADED and is not quoted',
  async (_, start, limits, reason) => {
    const host = await connect(bundledScript(WITH_STATE), { ...(await start()).env, ...limits });
    expect(await integrity(host)).toBe('DEGRADED');
    expect((await host.call('echo', { message: 'hello' })).result.content[0].text).toBe('hello');
    const { code, stderr } = await host.stop();
    expect(code).toBe(0);
    expect(stderr).toMatch(reason);
    expect(stderr).not.toContain('REPLY');
  },
);

test.each([
  ['http/protobuf', 'stdin'],
  ['http/protobuf', 'SIGTERM'],
  ['grpc', 'stdin'],
] as const)('a hanging %s export cannot hold the process after %s', async (protocol, how) => {
  const collector = await startCollector({ protocol, answer: 'never' });
  const env = { ...collector.env, ...ONLY_BUDGET_ENDS, OTEL_MCP_METRIC_EXPORT_INTERVAL: '20' };
  const host = await connect(bundledScript(WITH_STATE), env);
  await eventually(() => collector.requests.length);
  const { code, signal, stderr } = await host.stop(how);
  expect(signal ?? code).toBe(how === 'stdin' ? 0 : how);
  expect(stderr).toContain('not accepted within the shutdown budget');
});

test('a collector that is down is warned of before the client loses patience and kills the server', async () => {
  const closed = createServer().listen(0, '127.0.0.1');
  await once(closed, 'listening');
  const OTEL_MCP_ENDPOINT = `http://127.0.0.1:${(closed.address() as any).port}`;
  await new Promise((resolve) => closed.close(resolve));
  const forEver = { OTEL_MCP_TIMEOUT: '3600', OTEL_MCP_SHUTDOWN_TIMEOUT_MS: '3600000' };
  const host = await connect(bundledScript(WITH_STATE), { OTEL_MCP_ENABLED: 'true', OTEL_MCP_ENDPOINT, ...forEver });
  const stopped = host.stop('stdin');
  await eventually(() => host.output.stderr.includes('ECONNREFUSED), so telemetry may be lost'));
  host.child.kill('SIGKILL');
  expect((await stopped).signal).toBe('SIGKILL');
});
