import { instrumentMcpServer } from '../src/index.js';
import { connectRaw, failed, lowLevelWith, v1 } from './kit/sdks.js';
import { unregisterProviders, until, useTelemetry } from './kit/telemetry.js';

useTelemetry();

test("a signed-in user with over 10,000 conversations pushes out no other user's budget, episode or loop", async () => {
  unregisterProviders();
  const usage = { input_tokens: 1, output_tokens: 0, model: 'house' };
  const found = [];
  const emit = ({ eventName }) => void (eventName.includes('budget') && found.push(eventName));
  const server = instrumentMcpServer(lowLevelWith(v1, { 'tools/call': () => failed('Locked', { usage }) }), {
    thrashDetection: { threshold: 1, windowMs: 3_600_000 },
    costTracking: { pricing: { house: { inputPer1M: 1e6, outputPer1M: 0 } }, budget: { perSessionUsd: 1 } },
    loggerProvider: { getLogger: () => ({ emit, enabled: () => true }) } as any,
  });
  const { transport } = await connectRaw(v1, server);
  let sent = 0;
  async function fail(sub: string, threads: string[]) {
    for (const threadId of threads) {
      const request = {
        jsonrpc: '2.0',
        id: ++sent,
        method: 'tools/call',
        params: { name: 'pay', _meta: { threadId } },
      };
      transport.onmessage(request, { authInfo: { extra: { sub } } });
    }
    await until(() => server.getObservationState().toolOutcome.failure === sent);
  }

  await fail('ann', ['only']);
  for (let round = 0; round < 21; round++)
    await fail(
      'mallory',
      Array.from({ length: 500 }, (_, n) => `${round} ${n}`),
    );
  const before = server.getThrashSummary();
  await fail('ann', ['only']);
  expect(found).toEqual(['mcp.tool.budget.exceeded']);
  expect(server.getThrashSummary().totalLoopsDetected).toBe(before.totalLoopsDetected);
});
