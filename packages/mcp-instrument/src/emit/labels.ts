import { ATTRIBUTE_KEYS as A, OTHER, type Labels } from '@x/otel-attributes';
import type { Subject } from '../analyse/analysis.js';
import type { Names } from '../analyse/names.js';
import type { Channel, Ending } from '../tap/record.js';

export type OperationLabels = Labels<'mcp.server.operation.duration'>;
type ConnectionLabels = Labels<'mcp.server.session.duration'>;

/** What a request is: the attributes that a sampler sees. */
export function namingLabels({ request, method, target }: Subject): OperationLabels {
  if (request.targetKind === 'tool') return { [A.METHOD]: method, [A.TOOL_NAME]: target };
  return request.targetKind ? { [A.METHOD]: method, [A.PROMPT_NAME]: target } : { [A.METHOD]: method };
}

export function addConnectionLabels<Into extends OperationLabels | ConnectionLabels>(
  labels: Into,
  { transport, url }: Channel,
  protocolVersion: string | undefined,
  names: Names,
): Into {
  labels[A.TRANSPORT] = transport;
  if (protocolVersion) labels[A.PROTOCOL_VERSION] = names.admit('version', protocolVersion);
  if (transport === 'stdio') labels[A.NETWORK_TRANSPORT] = 'pipe';
  if (transport !== 'http') return labels;
  labels[A.NETWORK_TRANSPORT] = 'tcp';
  labels[A.NETWORK_PROTOCOL_NAME] = 'http';
  if (url && names.admit('host', url.host) !== OTHER) {
    labels[A.SERVER_ADDRESS] = url.hostname;
    labels[A.SERVER_PORT] = Number(url.port) || (url.protocol === 'https:' ? 443 : 80);
  }
  return labels;
}

/** The labels of a request's duration. Its span and events have them too. */
export function operationLabels(subject: Subject, ending?: Ending): OperationLabels {
  const { request, names } = subject;
  const labels = addConnectionLabels(namingLabels(subject), request.channel, request.protocolVersion, names);
  if (request.targetKind === 'tool') labels[A.OPERATION_NAME] = 'execute_tool';
  if (!ending) return labels;
  labels[A.OUTCOME] = ending.outcome;
  const code = ending.code === undefined ? undefined : names.admit('code', String(ending.code));
  if (code) labels[A.STATUS_CODE] = code;
  if (ending.errorType) labels[A.ERROR_TYPE] = code ?? ending.errorType;
  return labels;
}
