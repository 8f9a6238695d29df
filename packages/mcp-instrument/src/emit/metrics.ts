import { ATTRIBUTE_KEYS as A, OTHER } from '@x/otel-attributes';
import type { Analysis, Subject } from '../analyse/analysis.js';
import { isStream } from '../tap/methods.js';
import type { Ending } from '../tap/record.js';
import type { Instruments } from './instruments.js';
import type { OperationLabels } from './labels.js';

const BY_SIDE = {
  server: { duration: 'mcp.server.operation.duration', requests: 'mcp.server.requests' },
  client: { duration: 'mcp.client.operation.duration', requests: 'mcp.client.requests' },
} as const;

/** Records all that is measured of one ended request, except its findings. */
export function measure(
  instruments: Instruments,
  { request, method, names }: Subject,
  { outcome, endedAt }: Ending,
  { tool, failure, fingerprint, cost }: Analysis,
  labels: OperationLabels,
): void {
  const { duration, requests } = BY_SIDE[request.side];
  instruments.count(requests, 1, {
    [A.METHOD]: method,
    [A.TRANSPORT]: request.channel.transport,
    [A.OUTCOME]: outcome,
  });
  if (tool !== undefined && failure?.kind.counter) {
    const { counter, origin } = failure.kind;
    instruments.count(counter, 1, {
      [A.TOOL_NAME]: tool,
      [A.CATEGORY]: fingerprint?.category ?? 'unknown',
      [A.ORIGIN]: origin,
    });
  }
  if (cost) {
    const { inputTokens, outputTokens, model } = cost.usage;
    const usage = { [A.TOOL_NAME]: tool, [A.MODEL]: model === undefined ? OTHER : names.admit('model', model) };
    instruments.count('mcp.tool.tokens.total', inputTokens + outputTokens, usage);
    if (cost.price.usd !== undefined) instruments.count('mcp.tool.cost.total', cost.price.usd, usage);
  }
  if (!isStream(method)) instruments.record(duration, (endedAt - request.startedAt) / 1000, labels);
}
