import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { trace } from '@opentelemetry/api';
import { instrumentMcpServer } from '../../src/index.js';
import { call, serverWith, text } from './sdks.js';
import { serve, TOPOLOGIES } from './topologies.js';

/** Declares the tests in which `count` requests run at once, and each has to keep its own trace context. */
export function testConcurrentContexts(count: number) {
  test.each(TOPOLOGIES)(`on $name, none of ${count} concurrent requests sees the context of another`, async (on) => {
    const whoami = async () => {
      await new Promise((resolve) => setImmediate(resolve));
      return text(trace.getActiveSpan().spanContext().traceId);
    };
    const client = await (await serve(on, () => instrumentMcpServer(serverWith(on.sdk, { whoami })))).connect();
    const ids = Array.from({ length: count }, (_, n) => String(n + 1).padStart(32, '0'));
    const replies = await Promise.all(
      ids.map((id, n) => call(client, 'whoami', {}, n % 2 ? { traceparent: `00-${id}-${'1'.repeat(16)}-01` } : {})),
    );
    const seen = replies.map((reply) => reply.content[0].text);
    expect(seen.filter((_, n) => n % 2)).toEqual(ids.filter((_, n) => n % 2));
    expect(new Set(seen).size).toBe(count);
  });

  test.each(['v1', 'v2'])(
    "under the host's HTTP instrumentation on %s, its span is the parent or a link",
    async (sdk) => {
      const { stdout } = await promisify(execFile)(process.execPath, [
        join(__dirname, '../fixtures/http-host.cjs'),
        sdk,
        String(count),
      ]);
      expect(JSON.parse(stdout)).toEqual({
        nothing: { parent: 'http', links: [] },
        header: { parent: 'http', links: [] },
        malformed: { parent: 'http', links: [] },
        meta: { parent: 'meta', links: ['http'] },
        both: { parent: 'http', links: ['meta'] },
        preferMeta: { parent: 'meta', links: ['header', 'http'] },
        unsampled: null,
        concurrent: count,
      });
    },
  );
}
