import { ONLY_BUDGET_ENDS, startCollector } from './kit/collector.js';
import { bundledScript, launch } from './kit/host.js';

test('memory stays bounded over 100,000 calls that no collector takes', async () => {
  const collector = await startCollector({ answer: 'never' });
  const code = `
    import { instrumentMcpServer } from '@x/mcp-instrument';
    import { startTelemetry } from '@x/mcp-instrument/telemetry';
    await startTelemetry();
    const server = instrumentMcpServer(createServer());
    let answered;
    const transport = { start: async () => {}, close: async () => {}, send: async (reply) => answered(reply) };
    await server.connect(transport);
    const used = () => (gc(), process.memoryUsage().heapUsed + process.memoryUsage().arrayBuffers);
    let early, succeeded = 0;
    for (let id = 1; id <= 100000; id++) {
      const reply = new Promise((resolve) => (answered = resolve));
      transport.onmessage({ jsonrpc: '2.0', id, method: 'tools/call', params: { name: 'echo', arguments: { message: 'a' } } });
      if ((await reply).result.content[0].text === 'a') succeeded++;
      if (id % 1000 === 0) await new Promise(setImmediate);
      if (id === 10000) early = used();
    }
    console.log(JSON.stringify({ succeeded, growth: used() - early, ...server.getObservationState() }));`;
  const { stdout, stderr } = await launch(['--expose-gc', ...bundledScript(code)], {
    ...collector.env,
    ...ONLY_BUDGET_ENDS,
  }).exited;
  const result = JSON.parse(stdout[0]);
  expect(result).toMatchObject({ succeeded: 100_000, observationIntegrity: 'DEGRADED' });
  expect(result.growth).toBeLessThan(3_000_000);
  expect(stderr).toContain('OTEL_MCP_BSP_MAX_QUEUE_SIZE');
});
