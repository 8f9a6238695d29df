import { SpanStatusCode } from '@opentelemetry/api';
import { instrumentMcpServer } from '../src/index.js';
import { jobs } from './kit/jobs.js';
import { ask, connect, failed, INFO, SDKS, text } from './kit/sdks.js';
import { useTelemetry } from './kit/telemetry.js';

const otel = useTelemetry();

test.each([[['get']], [['result']], [['get', 'result']]])(
  'three failed tasks that are polled by %j are one loop',
  async (polls) => {
    const { run, server } = await jobs(() => failed('Disk full'));
    for (let n = 0; n < 3; n++) await run(...polls);
    expect(await otel.total('mcp.tool.loop.detected')).toBe(1);
    expect((await otel.total('mcp.tool.errors')) + (await otel.total('mcp.tool.silent_failures'))).toBe(3);
    expect(server.getObservationState().toolOutcome).toEqual({ success: 0, failure: 3, unknown: 0 });
  },
);

test('tasks that fail differently share no fingerprint and make no loop', async () => {
  const causes = ['401 Unauthorized', 'ECONNREFUSED', 'Disk full'];
  const { run } = await jobs(() => failed(causes.pop()));
  for (let n = 0; n < 3; n++) await run('get', 'result');
  const fingerprints = (await otel.spans()).flatMap(({ attributes }) => attributes['mcp.failure.fingerprint'] ?? []);
  expect([fingerprints.length, new Set(fingerprints).size, await otel.total('mcp.tool.loop.detected')]).toEqual([
    4, 4, 0,
  ]);
});

test('a task that succeeds ends the episode, and tasks that run side by side are no loop', async () => {
  const results = [failed('No'), failed('No'), text('ok')];
  const { run, start, client } = await jobs(() => results.shift() ?? failed('No'));
  for (let n = 0; n < 4; n++) await run('result');
  for (const taskId of [await start(), await start(), await start()]) await ask(client, 'tasks/result', { taskId });
  expect(await otel.total('mcp.tool.loop.detected')).toBe(0);
});

const verdicts = async () =>
  (await otel.spans())
    .slice(1)
    .map(({ status, attributes }) => [status.code, attributes['rpc.status_code'], attributes['mcp.failure.channel']]);

test("a task that doesn't exist is the caller's mistake", async () => {
  const { client } = await jobs(() => text('ok'));
  for (const poll of ['get', 'result', 'cancel']) await ask(client, `tasks/${poll}`, { taskId: poll });
  expect(await verdicts()).toEqual(Array(3).fill([SpanStatusCode.UNSET, '-32602', 'protocol.not_found']));
});

test.each(SDKS)('on $name, so is a resource that its handler refuses with -32602', async (sdk) => {
  const server = instrumentMcpServer(new sdk.McpServer(INFO));
  const errors = [
    new sdk.ProtocolError(-32602, 'No such note: 7'),
    new sdk.ProtocolError(-32602, 'Give a page'),
    new Error('Note not found'),
  ];
  server.registerResource('note', 'note://7', {}, () => Promise.reject(errors.shift()));
  const client = await connect(sdk, server);
  for (let n = 0; n < 3; n++) await ask(client, 'resources/read', { uri: 'note://7' });
  expect(await verdicts()).toEqual([
    [SpanStatusCode.UNSET, '-32602', 'protocol.not_found'],
    [SpanStatusCode.UNSET, '-32602', 'protocol.other'],
    [SpanStatusCode.ERROR, '-32603', 'execution'],
  ]);
});
