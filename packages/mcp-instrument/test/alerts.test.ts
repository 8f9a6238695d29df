import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { metrics } from '@opentelemetry/api';
import { PrometheusExporter } from '@opentelemetry/exporter-prometheus';
import { MeterProvider } from '@opentelemetry/sdk-metrics';
import { emptyFolder, read, ROOT } from '../../../test/kit/folders.js';
import { describeWith } from '../../../test/kit/programs.js';
import { ATTRIBUTE_KEYS as A, flush, instrumentMcpServer } from '../src/index.js';
import { ask, call, connect, failed, serverWith, text, v1 } from './kit/sdks.js';
import { useTelemetry } from './kit/telemetry.js';

useTelemetry();

/** One minute of traffic, as the series and values that Prometheus would read. */
async function scrapeAMinute() {
  const exporter = new PrometheusExporter({ preventServerStart: true });
  metrics.disable();
  metrics.setGlobalMeterProvider(new MeterProvider({ readers: [exporter] }));
  const spend = (input_tokens) => () => text('ok', { usage: { model: 'gpt-4o', input_tokens } });
  const fail = () => {
    throw new Error('no');
  };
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
  const FINDINGS = ['McpIdenticalRetryLoop stuck', 'McpBreakingSchemaDrift gone'];
  const SPEND = 'McpHighSpend dear';
  const ALL = [...RATES, ...FINDINGS, SPEND];

  let scraped;
  beforeEach(async () => (scraped ??= await scrapeAMinute()));

  /** A process whose counters take `values`, in promtool's notation with a sample a minute, given one minute's worth. */
  const server = (instance, values, job = 'shop') =>
    scraped.map(({ series, value }) => ({
      series: series.replace('{', `{job="${job}",instance="${instance}",`),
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
      22: [...FINDINGS, SPEND],
      40: [SPEND],
      85: [],
    }));

  test('short-lived processes add up, though each is seen only once', () =>
    expectFiring(
      [10, 11, 12, 13, 14].flatMap((minute) => server(`p${minute}`, (v) => `_x${minute} ${v} stale`)),
      { 19: ALL, 30: [SPEND], 80: [] },
    ));

  test('a tool with few calls that throws on each is reported', () =>
    expectFiring(
      server('a', (v) => Array.from({ length: 60 }, (_, minute) => v * Math.floor(minute / 8)).join(' ')).filter(
        ({ series }) => series.includes('"broken"'),
      ),
      { 30: [], 50: ['McpToolErrorRate broken'] },
    ));

  test('a restart loses nothing, also where a counter comes back with its old value', async () => {
    const steady = up('a', '1x100');
    await expectFiring([...server('a', (v) => `${v * 50}x20 ${v}x20`), steady], { 15: [], 23: [...FINDINGS, SPEND] });
    await expectFiring([...server('a', (v) => `${v}x20 stale _x20 ${v}x20`), steady], {
      35: [],
      45: [...FINDINGS, SPEND],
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

test('the tail-sampling example names our boolean attributes', () => {
  expect(read('alerts/collector-tail-sampling.yml').match(/(?<=key: )[\w.]+/g)).toEqual([
    A.THRASH_DETECTED,
    A.BUDGET_EXCEEDED,
    A.DRIFT_DETECTED,
  ]);
});
