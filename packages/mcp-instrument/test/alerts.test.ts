import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { metrics } from '@opentelemetry/api';
import { PrometheusExporter } from '@opentelemetry/exporter-prometheus';
import { MeterProvider } from '@opentelemetry/sdk-metrics';
import { FINDINGS } from '@x/otel-attributes';
import { emptyFolder, read, ROOT } from '../../../test/kit/folders.js';
import { describeWith } from '../../../test/kit/programs.js';
import { ATTRIBUTE_KEYS as A, flush, instrumentMcpClient, instrumentMcpServer } from '../src/index.js';
import { ask, call, connect, failed, INFO, lowLevelWith, serverWith, text, v1 } from './kit/sdks.js';
import { useTelemetry } from './kit/telemetry.js';

useTelemetry();

const fail = () => {
  throw new Error('no');
};
const spend = (input_tokens) => () => text('ok', { usage: { model: 'gpt-4o', input_tokens } });

async function failuresAndSpend() {
  const tools = {
    stuck: () => failed('no'),
    broken: fail,
    mostlyFine: ({ n }) => (n < 3 ? failed('no') : n < 6 ? fail() : text('ok')),
    dear: spend(6e6),
    cheap: spend(66_000),
  };
  const server = instrumentMcpServer(serverWith(v1, tools));
  const gone = server.registerTool('gone', {}, () => text('ok'));
  const client = await connect(v1, server);
  await ask(client, 'tools/list');
  for (const tool of ['stuck', 'stuck', 'stuck', 'broken', 'dear', 'cheap']) await call(client, tool);
  await call(client, 'broken', { n: 1 });
  for (let n = 0; n < 30; n++) await call(client, 'mostlyFine', { n });
  await call(client, 'missing');
  gone.remove();
  server.registerTool('added', {}, () => text('ok'));
  await ask(client, 'tools/list');
}

async function findingsOfSuccesses() {
  const tools = {
    unflagged: ({ n }) => text(`Error: could not open record ${n}`),
    huge: () => text('word '.repeat(30_000)),
    onceHuge: ({ n }) => text('word '.repeat(n === 0 ? 30_000 : 1)),
    leaky: () => text(`ghp_${'aB3x'.repeat(9)}`),
    hanging: () => new Promise(() => {}),
    same: () => text('same'),
    ping: () => text('ping'),
    pong: () => text('pong'),
  };
  const client = await connect(v1, instrumentMcpServer(serverWith(v1, tools), { secretDetection: true }));
  for (const tool of ['unflagged', 'huge']) for (const n of [1, 2]) await call(client, tool, { n });
  for (let n = 0; n < 10; n++) await call(client, 'onceHuge', { n });
  await call(client, 'leaky');
  for (let n = 0; n < 3; n++) await ask(client, 'tools/call', { name: 'hanging' }, { timeout: 5 }).catch(() => {});
  for (let n = 0; n < 5; n++) await call(client, 'same');
  for (let n = 0; n < 6; n++) await call(client, n % 2 ? 'pong' : 'ping');
  const invalid = lowLevelWith(v1, { 'tools/list': () => ({ tools: [{ name: 'untyped', inputSchema: {} }] }) });
  await ask(await connect(v1, instrumentMcpServer(invalid)), 'tools/list');
  const pins = { lockVersion: 1, era: 'legacy', tools: [] };
  const pinned = instrumentMcpServer(serverWith(v1, { unpinned: () => text('ok') }), { pins });
  await ask(await connect(v1, pinned), 'tools/list');
}

/** Both ends are in one process, as in a gateway. Twice as much of any of this would be an alarm. */
async function bothSides() {
  const tools = {
    flaky: ({ n }) => (n < 3 ? failed('no') : text('ok')),
    cheap: spend(66_000),
    down: () => failed('no'),
  };
  const watched = () => instrumentMcpClient(new v1.Client(INFO));
  const client = await connect(v1, instrumentMcpServer(serverWith(v1, tools)), watched());
  for (let n = 0; n < 20; n++) await call(client, 'flaky', { n }, { threadId: `t${n}` });
  await call(client, 'cheap');
  const upstream = await connect(v1, serverWith(v1, tools), watched());
  for (const n of [1, 2]) await call(upstream, 'down', { n });
}

/** The series and values that Prometheus would read after some traffic. */
async function scrape(traffic) {
  const exporter = new PrometheusExporter({ preventServerStart: true });
  metrics.disable();
  metrics.setGlobalMeterProvider(new MeterProvider({ readers: [exporter] }));
  await traffic();
  await flush();

  const http = createServer((req, res) => exporter.getMetricsRequestHandler(req, res)).listen(0, '127.0.0.1');
  await once(http, 'listening');
  const page = await (await fetch(`http://127.0.0.1:${(http.address() as any).port}/metrics`)).text();
  http.close().closeAllConnections();
  return [...page.matchAll(/^(mcp_\S+\}) (\S+)$/gm)]
    .filter(([, series]) => !series.includes('_bucket{'))
    .map(([, series, value]) => ({ series, value: Number(value) }));
}

describeWith('promtool', 'the Prometheus rules, on a real scrape', () => {
  const RATES = ['McpToolErrorRate broken', 'McpSilentFailureRate stuck'];
  const AT_ONCE = ['McpIdenticalRetryLoop stuck', 'McpBreakingSchemaDrift gone'];
  const SPEND = 'McpHighSpend dear';
  const ALL = [...RATES, ...AT_ONCE, SPEND];

  let scraped;
  beforeEach(async () => (scraped ??= await scrape(failuresAndSpend)));

  /** A process whose counters take `values`, in promtool's notation with a sample a minute, given one minute's worth. */
  const server = (instance, values, minute = scraped) =>
    minute.map(({ series, value }) => ({
      series: series.replace('{', `{job="shop",instance="${instance}",`),
      values: values(value),
    }));
  const up = (instance, values, job = 'shop') => ({ series: `up{job="${job}",instance="${instance}"}`, values });

  /** Checks all that fire at each of the given minutes. */
  async function expectFiring(input_series, byMinute: Record<number, string[]>) {
    const promql_expr_test = Object.entries(byMinute).map(([minute, firing]) => ({
      expr: 'count by (alertname, gen_ai_tool_name) (ALERTS{alertstate="firing"})',
      eval_time: `${minute}m`,
      exp_samples: firing.map((alert) => ({
        labels: alert.replace(/(.+) (.+)/, '{alertname="$1", gen_ai_tool_name="$2"}'),
        value: 1,
      })),
    }));
    const tests = [{ interval: '1m', input_series, promql_expr_test }];
    const folder = emptyFolder({
      'test.yml': JSON.stringify({ rule_files: [join(ROOT, 'alerts/prometheus-rules.yml')], tests }),
    });
    expect(await folder.run('promtool', 'test', 'rules', 'test.yml')).toContain('SUCCESS');
  }

  test('each fires for the tool that is in trouble and for no other, and stops when the trouble does', () =>
    // `cheap` spends $9.90 an hour.
    expectFiring([...server('a', (v) => `0+${v}x70 ${v * 70}x70`), up('a', '1x140')], {
      20: ALL,
      70: ALL,
      85: [SPEND],
      135: [],
    }));

  test('findings about calls that did not fail wake someone only where they should', async () => {
    const minute = await scrape(findingsOfSuccesses);
    // One report is enough for these.
    const single = [
      'McpSecretInResult leaky',
      'McpAbandonedCallLoop hanging',
      'McpInvalidToolDefinition untyped',
      'McpPinMismatch unpinned',
    ];
    const lasting = [
      'McpUnflaggedFailureRate unflagged',
      'McpOversizedResults huge',
      'McpNoProgressLoop same',
      'McpNoProgressLoop pong',
    ];
    await expectFiring(
      server('a', (v) => `_x5 ${v}x20`, minute),
      { 12: single, 20: [] },
    );
    await expectFiring(
      server('a', (v) => `0+${v}x20`, minute),
      { 20: [...single, ...lasting] },
    );
  });

  test("a client's calls are judged too, and apart from the server's", async () => {
    const minute = await scrape(bothSides);
    await expectFiring(
      server('a', (v) => `0+${v}x70`, minute),
      { 70: ['McpSilentFailureRate down'] },
    );
  });

  test("a Collector's names work too", () =>
    expectFiring(
      server('a', (v) => `0+${v}x20`).map((input) => ({
        ...input,
        series: input.series.replace('_duration_', '_duration_seconds_'),
      })),
      { 20: ALL },
    ));

  test('a first sample counts, and counts once', () =>
    expectFiring([...server('a', (v) => `_x20 ${v}x70`), up('a', '1x90')], {
      19: [],
      22: [...AT_ONCE, SPEND],
      40: [SPEND],
      85: [],
    }));

  test('short-lived processes add up, though each is seen only once', () =>
    expectFiring(
      [10, 11, 12, 13, 14].flatMap((minute) => server(`p${minute}`, (v) => `_x${minute} ${v} stale`)),
      { 19: ALL, 30: [SPEND], 80: [] },
    ));

  test('a tool with few calls that throws or fails on each is reported', () =>
    expectFiring(
      server('a', (v) => Array.from({ length: 60 }, (_, minute) => v * Math.floor(minute / 8)).join(' ')).filter(
        ({ series }) => /"(broken|stuck)"/.test(series) && !series.includes('loop'),
      ),
      { 30: [], 50: RATES },
    ));

  test('a restart loses nothing, also where a counter comes back with its old value', async () => {
    const steady = up('a', '1x100');
    await expectFiring([...server('a', (v) => `${v * 50}x20 ${v}x20`), steady], { 15: [], 23: [...AT_ONCE, SPEND] });
    await expectFiring([...server('a', (v) => `${v}x20 stale _x20 ${v}x20`), steady], {
      35: [],
      45: [...AT_ONCE, SPEND],
    });
  });

  test('old counts raise nothing when Prometheus starts, or is given a new job', async () => {
    const old = (v) => `${v * 1000}x30`;
    const silent = { 1: [], 8: [], 21: [], 28: [] };
    await expectFiring([...server('a', old), up('collector', '1x30', 'collector')], silent);
    await expectFiring(
      [...server('a', (v) => `_x20 ${old(v)}`), up('a', '_x20 1x30'), up('b', '1x50', 'other')],
      silent,
    );
  });

  test('a gap in the scrapes raises nothing', async () => {
    const gap = up('a', '1x10 0x119 1x20');
    const silent = { 132: [], 140: [] };
    await expectFiring([...server('a', (v) => `${v * 1000}x10 stale _x119 ${v * 1000}x20`), gap], silent);
    const cheap = server('a', (v) => `0+${v}x10 stale _x119 ${v * 131}+${v}x20`);
    await expectFiring([...cheap.filter(({ series }) => series.includes('"cheap"')), gap], silent);
  });
});

test('the tail-sampling example keeps each kind of finding that marks a span, and unflagged failures', () => {
  const flags = Object.values(FINDINGS).flatMap((names: any) => names.flag ?? []);
  const keys = read('alerts/collector-tail-sampling.yml').match(/(?<=key: )[\w.]+/g);
  expect(keys.sort()).toEqual([...flags, A.CHANNEL].sort());
});
