import { jobs } from './kit/jobs.js';
import { ask, text } from './kit/sdks.js';
import { useTelemetry } from './kit/telemetry.js';

const otel = useTelemetry();

test('each of 1,500 open tasks is priced', async () => {
  const { start, client } = await jobs(() => text('ok', { usage: { input_tokens: 1 } }));
  const ids = [];
  for (let n = 0; n < 1500; n++) ids.push(await start());
  for (const taskId of ids) await ask(client, 'tasks/result', { taskId });
  expect(await otel.total('mcp.tool.tokens.total')).toBe(1500);
});
