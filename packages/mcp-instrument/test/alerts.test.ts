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

describeWith('promtool', 'the Prometheus rules, on a real scrape', () => {
  /** One minute of traffic, as the series and values that Prometheus would read. */
  async function scrapeAMinute() {
    const exporter = new PrometheusExporter({ preventServerStart: true });
    metrics.disable();
    metrics.setGlobalMeterProvider(new MeterProvider({ readers: [exporter] }));
    const spend = (input_tokens) => () => text('ok', { usage: { model: 'gpt-4o', input_tokens } });
    const tools = {
      stuck: () => failed('no'),
      mostlyFine: ({ n }) => (n < 3 ? failed('no') : text('ok')),
      dear: spend(1e6),
      cheap: spend(10),
    };
    const server = instrumentMcpServer(serverWith(v1, tools));
    const gone = server.registerTool('gone', {}, () => text('ok'));
    const client = await connect(v1, server);
    await ask(client, 'tools/list');
    for (const tool of ['stuck', 'stuck', 'stuck', 'dear', 'cheap']) await call(client, tool);
    for (let n = 0; n < 30; n++) await call(client, 'mostlyFine', { n });
    gone.remove();
    server.registerTool('added', {}, () => text('ok'));
    await ask(client, 'tools/list');
    await flush();

    const http = createServer((req, res) => exporter.getMetricsRequestHandler(req, res)).listen(0, '127.0.0.1');
    await once(http, 'listening');
    const page = await (await fetch(`http://127.0.0.1:${(http.address() as any).port}/metrics`)).text();
    http.close().closeAllConnections();
    return [...page.matchAll(/^(mcp_\S+\}) (\S+)$/gm)].map(([, series, value]) => ({ series, value }));
  }

  test('each fires for the tool that is in trouble and for no other, and stops when the trouble does', async () => {
    const firing = [
      ['McpSilentFailureRate', 'stuck', 'stuck returns isError on over a fifth of its calls'],
      ['McpIdenticalRetryLoop', 'stuck', 'An agent keeps retrying stuck with the same arguments'],
      ['McpBreakingSchemaDrift', 'gone', 'gone changed in a way that breaks its callers'],
      ['McpHighSpend', 'dear', 'dear cost over $10 in the last hour'],
    ];
    const at = (eval_time, alerts, fires = true) =>
      alerts.map(([alertname, tool, summary]) => ({
        eval_time,
        alertname,
        exp_alerts: fires ? [{ exp_labels: { gen_ai_tool_name: tool }, exp_annotations: { summary } }] : [],
      }));
    const scraped = await scrapeAMinute();
    const over = (values) => scraped.map(({ series, value }) => ({ series, values: values(value) }));
    const tests = [
      {
        interval: '1m',
        input_series: over((v) => `0+${v}x20 ${v * 20}x100`),
        alert_rule_test: [...at('20m', firing), ...at('100m', firing, false)],
      },
      {
        interval: '1m',
        input_series: over((v) => `_x20 ${v}x30`),
        alert_rule_test: [...at('22m', firing.slice(1, 3)), ...at('40m', firing, false)],
      },
    ];
    const folder = emptyFolder({
      'test.yml': JSON.stringify({ rule_files: [join(ROOT, 'alerts/prometheus-rules.yml')], tests }),
    });
    expect(await folder.run('promtool', 'test', 'rules', 'test.yml')).toContain('SUCCESS');
  });
});

test('the tail-sampling example names our boolean attributes', () => {
  expect(read('alerts/collector-tail-sampling.yml').match(/(?<=key: )[\w.]+/g)).toEqual([
    A.THRASH_DETECTED,
    A.BUDGET_EXCEEDED,
    A.DRIFT_DETECTED,
  ]);
});
