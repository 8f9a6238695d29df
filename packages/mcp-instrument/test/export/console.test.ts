import { ConsoleSink } from '../../src/sinks/console/console-sink.js';
import { callOnce, connect, REGISTER, script } from './kit/host.js';

const ENV = { OTEL_MCP_ENABLED: 'true', OTEL_MCP_PROTOCOL: 'console' };

function call(tool: string, durationMs: number, more = {}): any {
  const request = { method: 'tools/call', targetKind: 'tool', target: tool, connection: {} };
  return { request, tool, outcome: 'success', durationMs, findings: [], ...more };
}

function print(records): string {
  let text = '';
  const write = (more: string) => void (text += more);
  const sink = new ConsoleSink({ coloured: false, congested: false, write, finish() {} });
  for (const record of records) sink.write(record);
  sink.finish(0);
  return text;
}

test('a real server shows its requests, its loop and the tables on stderr alone', async () => {
  const host = await connect([...REGISTER, ...script('await serve();')], ENV);
  await host.call('summarise');
  for (let turn = 0; turn < 3; turn++) await host.call('fetch_page', { message: 'a' });
  const { stdout, stderr } = await host.stop('SIGINT');

  expect(stdout.map((line) => JSON.parse(line).id)).toEqual([1, 2, 3, 4, 5]);
  expect(stderr).toMatch(/^\d\d:\d\d:\d\d ok +tools\/call summarise +[\d.]+ m?s {2}1500 tokens, \$0\.0060$/m);
  expect(
    stderr.match(/FAILED +tools\/call fetch_page .* [\da-f]{16} {2}timeout TypeError@fetchPage:\d+$/gm),
  ).toHaveLength(3);
  expect(stderr).toMatch(/>> LOOP +fetch_page failed the same way 3 times in .*, with identical arguments\n\nTool/);
  expect(stderr).toMatch(/^fetch_page +3 +100% .* -$/m);
  expect(stderr).toMatch(/^[\da-f]{16} +3 {2}fetch_page {2}timeout +TypeError@fetchPage:\d+$/m);
});

test('console for traces alone prints the report, whatever is sampled', async () => {
  const others = { OTEL_MCP_LOGS_ENABLED: 'false', OTEL_MCP_METRICS_ENABLED: 'false' };
  const env = { OTEL_MCP_ENABLED: 'true', OTEL_MCP_TRACES_PROTOCOL: 'console', OTEL_MCP_TRACES_SAMPLER: 'always_off' };
  expect((await callOnce({ ...env, ...others })).stderr).toMatch(/ok +tools\/call echo/);
});

test("the console works beside a host's own logger provider, which gets the log events", async () => {
  const own = `
    import { logs } from '@opentelemetry/api-logs';
    logs.setGlobalLoggerProvider({ getLogger: () => ({ emit: ({ eventName }) => console.error('host:', eventName) }) });
    await serve();`;
  const { stderr } = await callOnce(ENV, [...REGISTER, ...script(own)]);
  expect(stderr).toMatch(/host: mcp.request.finished\n.* ok +tools\/call echo[^]*\necho +1 +0% /);
  expect(stderr).not.toContain('Warning');
});

test('percentiles are by rank, and one failure in many does not round away', () => {
  const calls = Array.from({ length: 1000 }, (_, at) => call('a', at + 1, !at && { outcome: 'error' }));
  expect(print(calls)).toMatch(/^a +1000 +<1% +500 ms +950 ms +-$/m);
});

test('budget and drift findings say what changed', () => {
  const findings = [
    { kind: 'budget', tool: 'a', scope: 'session', limitUsd: 1, spentUsd: 1.25 },
    { kind: 'drift', tool: 'a', type: 'field_removed', breaking: true, paths: ['input.x', 'input.y'] },
  ];
  const text = print([call('a', 0, { findings })]);
  expect(text).toContain('>> BUDGET a passed the session budget of $1.00: $1.25 spent\n');
  expect(text).toContain('>> DRIFT  a changed in a way that can break callers (field removed): input.x, input.y\n');
});

test('control characters and format specifiers stay text', () => {
  const text = print([call('%s\x1b[2J\u202e', 1, { failure: { kind: {}, exception: { message: 'one\r\ntwo\x9b' } } })]);
  expect(text).toContain('%s\\u{1b}[2J\\u{202e}');
  expect(text).toContain('one\\u{d}\\u{a}two\\u{9b}');
  expect(text.replaceAll('\n', '')).toMatch(/^[ -~]+$/);
});

test('the tables stay short and still count everything', () => {
  const calls = Array.from({ length: 3000 }, (_, at) =>
    call(`t${at}`, 1, { failure: { kind: {}, identity: { fingerprint: `f${at}` } } }),
  );
  const text = print(calls);
  expect(text).toMatch(/^_OTHER +2800 /m);
  expect(text).toMatch(/^all others +2980$/m);
});
