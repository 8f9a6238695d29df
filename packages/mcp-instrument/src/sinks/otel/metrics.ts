import { ATTRIBUTE_KEYS as A } from '@x/otel-attributes';
import type { Addendum, ConnectionFacts, FailureKind, RequestRecord, SessionRecord } from '../../record.js';
import { addTo, type Instruments } from './instruments.js';
import { addConnectionLabels, withSide } from './labels.js';
import type { OperationEnd } from './operations.js';

const BY_SIDE = {
  server: {
    duration: 'mcp.server.operation.duration',
    requests: 'mcp.server.requests',
    session: 'mcp.server.session.duration',
  },
  client: {
    duration: 'mcp.client.operation.duration',
    requests: 'mcp.client.requests',
    session: 'mcp.client.session.duration',
  },
} as const;

function counterOf({ channel, origin }: FailureKind) {
  if (channel === 'unflagged') return 'mcp.tool.unflagged_failures';
  return origin === 'tool_error' ? 'mcp.tool.silent_failures' : 'mcp.tool.errors';
}

export function countSession(instruments: Instruments, transport: ConnectionFacts['transport'], change: 1 | -1): void {
  instruments.count('mcp.server.sessions.active', change, { [A.TRANSPORT]: transport });
}

/** Records all that is measured of one ended request, except its findings. */
export function measureRequest(instruments: Instruments, record: RequestRecord, end: OperationEnd): void {
  const { request, outcome, tool, failure } = record;
  const { duration, requests } = BY_SIDE[request.side];
  end.count ??= instruments.series(requests, {
    [A.METHOD]: request.method,
    [A.TRANSPORT]: request.connection.transport,
    [A.OUTCOME]: outcome,
  });
  addTo(end.count, 1);
  if (tool !== undefined && failure && !failure.kind.callersMistake && !failure.countedBefore) {
    const { kind, identity } = failure;
    const which = { [A.TOOL_NAME]: tool, [A.CATEGORY]: identity?.category ?? 'unknown', [A.ORIGIN]: kind.origin };
    instruments.count(counterOf(kind), 1, withSide(which, request));
  }
  if (record.spend) measureSpend(instruments, record);
  if (!request.stream) instruments.record(duration, record.durationMs / 1000, end.labels);
}

export function measureSpend(instruments: Instruments, { request, tool, spend }: Addendum): void {
  if (!spend) return;
  const labels = withSide({ [A.TOOL_NAME]: tool, [A.MODEL]: spend.modelLabel }, request);
  instruments.count('mcp.tool.tokens.total', spend.inputTokens + spend.outputTokens, labels);
  if (spend.usd !== undefined) instruments.count('mcp.tool.cost.total', spend.usd, labels);
}

export function measureSession(instruments: Instruments, { side, connection, durationMs }: SessionRecord): void {
  instruments.record(BY_SIDE[side].session, durationMs / 1000, addConnectionLabels({}, connection));
}
