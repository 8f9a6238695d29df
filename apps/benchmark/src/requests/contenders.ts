import { createRequire } from 'node:module';
import { metrics, SpanKind, trace } from '@opentelemetry/api';
import {
  createRedisStore,
  flush,
  instrumentMcpClient,
  instrumentMcpServer,
  type InstrumentOptions,
} from '@x/mcp-instrument';
import { Redis } from 'ioredis';
import { registerOpenTelemetry, type Drain } from './sinks.js';

/** One way to instrument. Each member is absent where it does nothing. */
export interface Contender {
  readonly serverOptions?: object;
  readonly server?: <Server extends object>(server: Server) => Server;
  readonly client?: (client: object) => void;
  readonly tool?: <Result>(name: string, run: () => Result) => () => Result | Promise<Result>;
  readonly drain?: Drain;
}

const requirePeer = createRequire(new URL('../peers/', import.meta.url));

/** One active span with 8 attributes, and one histogram record with 5 labels. */
function floor(): Contender {
  const drain = registerOpenTelemetry();
  const tracer = trace.getTracer('floor');
  const histogram = metrics.getMeter('floor').createHistogram('mcp.server.operation.duration');
  let id = 0;
  return {
    drain,
    tool: (name, run) => () => {
      const labels = {
        'mcp.method.name': 'tools/call',
        'gen_ai.tool.name': name,
        'gen_ai.operation.name': 'execute_tool',
        'mcp.protocol.version': '2025-11-25',
        'network.transport': 'pipe',
      };
      const own = { 'mcp.transport': 'stdio', 'mcp.request.outcome': 'success', 'jsonrpc.request.id': String(id++) };
      const options = { kind: SpanKind.SERVER, attributes: Object.assign(own, labels) };
      return tracer.startActiveSpan(`tools/call ${name}`, options, async (span) => {
        const start = performance.now();
        try {
          return await run();
        } finally {
          span.end();
          histogram.record((performance.now() - start) / 1000, labels);
        }
      });
    },
  };
}

function ours(drain: Drain | undefined, options?: InstrumentOptions): Contender {
  return {
    server: (server) => instrumentMcpServer(server, { instanceKey: 'bench', ...options }),
    client: (client) => instrumentMcpClient(client),
    drain: drain && (() => flush().then(drain)),
  };
}

type Envelope = [unknown, [{ type: string; item_count?: number }, unknown][]];
interface Sentry {
  init(options: object): void;
  flush(): Promise<unknown>;
  wrapMcpServerWithSentry: <Server>(server: Server) => Server;
}

function sentry(): Contender {
  const Sentry = requirePeer('@sentry/node') as Sentry;
  let spans = 0;
  // With a transport of our own, nothing is sent anywhere.
  const transport = () => ({
    send([, items]: Envelope) {
      for (const [{ type, item_count = 1 }] of items)
        if (type === 'span' || type === 'transaction') spans += item_count;
      return Promise.resolve({});
    },
    flush: () => Promise.resolve(true),
  });
  Sentry.init({ dsn: 'http://key@127.0.0.1/1', tracesSampleRate: 1, transport });
  return { server: Sentry.wrapMcpServerWithSentry, drain: () => Sentry.flush().then(() => spans) };
}

function autotel(): Contender {
  const drain = registerOpenTelemetry();
  const peer = requirePeer('autotel-mcp-instrumentation/server') as { instrumentMcpServer: Contender['server'] };
  return { server: peer.instrumentMcpServer, drain };
}

/** Each sets up its whole process. */
export const CONTENDERS = {
  bare: (): Contender => ({}),
  floor,
  ours: () => ours(registerOpenTelemetry()),
  'built-in': (): Contender => ({ serverOptions: { openTelemetry: true }, drain: registerOpenTelemetry() }),
  autotel,
  Sentry: sentry,
  'no provider': () => ours(undefined),
  'log events': () => ours(registerOpenTelemetry({ withLogs: true })),
  Redis: (url = '') => ours(registerOpenTelemetry(), { store: createRedisStore(new Redis(url)) }),
};

export type ContenderName = keyof typeof CONTENDERS;
