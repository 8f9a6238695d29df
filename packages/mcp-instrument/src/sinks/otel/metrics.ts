import { ATTRIBUTE_KEYS as A } from '@x/otel-attributes';
import type { Addendum, RequestRecord, SessionRecord } from '../../record.js';
import type { Instruments } from './instruments.js';
import { addConnectionLabels, type OperationLabels } from './labels.js';

const BY_SIDE = {
  server: { duration: 'mcp.server.operation.duration', requests: 'mcp.server.requests' },
  client: { duration: 'mcp.client.operation.duration', requests: 'mcp.client.requests' },
} as const;

/** Records all that is measured of one ended request, except its findings. */
export function measureRequest(instruments: Instruments, record: RequestRecord, labels: OperationLabels): void {
  const { request, outcome, tool, failure } = record;
  const { duration, requests } = BY_SIDE[request.side];
  instruments.count(requests, 1, {
    [A.METHOD]: request.method,
    [A.TRANSPORT]: request.connection.transport,
    [A.OUTCOME]: outcome,
  });
  if (tool !== undefined && failure && !failure.kind.callersMistake) {
    const { origin } = failure.kind;
    instruments.count(origin === 'tool_error' ? 'mcp.tool.silent_failures' : 'mcp.tool.errors', 1, {
      [A.TOOL_NAME]: tool,
      [A.CATEGORY]: failure.identity?.category ?? 'unknown',
      [A.ORIGIN]: origin,
    });
  }
  measureSpend(instruments, record);
  if (!request.stream) instruments.record(duration, record.durationMs / 1000, labels);
}

export function measureSpend(instruments: Instruments, { tool, spend }: Addendum): void {
  if (!spend) return;
  const labels = { [A.TOOL_NAME]: tool, [A.MODEL]: spend.modelLabel };
  instruments.count('mcp.tool.tokens.total', spend.inputTokens + spend.outputTokens, labels);
  if (spend.usd !== undefined) instruments.count('mcp.tool.cost.total', spend.usd, labels);
}

export function measureSession(instruments: Instruments, { side, connection, durationMs }: SessionRecord): void {
  instruments.record(`mcp.${side}.session.duration`, durationMs / 1000, addConnectionLabels({}, connection));
}
