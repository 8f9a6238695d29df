import { SIGNALS, startCollector } from './kit/collector.js';
import { launch } from './kit/host.js';

test.each(['grpc', 'http/protobuf'] as const)(
  'large batches arrive whole over %s, in small requests',
  async (protocol) => {
    const collector = await startCollector({ protocol });
    const code = `
    import { startTelemetry } from '@x/mcp-instrument/telemetry';
    import { metrics, trace } from '@opentelemetry/api';
    import { logs } from '@opentelemetry/api-logs';
    await startTelemetry();
    const counter = metrics.getMeter('host').createCounter('large');
    for (let n = 0; n < 600; n++) {
      const attributes = { text: String(n).padEnd(10000) };
      trace.getTracer('host').startSpan('large', { attributes }).end();
      logs.getLogger('host').emit({ eventName: 'large', attributes });
      counter.add(1, attributes);
    }`;
    expect((await launch(['--input-type=module', '-e', code], collector.env).exited).stderr).toBe('');
    const large = (signal: (typeof SIGNALS)[number]) =>
      collector.records(signal).filter(({ name }) => name === 'large');
    for (const records of [large('traces'), large('logs'), large('metrics').flatMap(({ sum }) => sum.points)]) {
      expect([records.length, new Set(records.map(({ attributes }) => attributes.text)).size]).toEqual([600, 600]);
    }
    expect(Math.max(...collector.requests.map(({ body }) => body.length))).toBeLessThan(2 ** 20);
  },
);
