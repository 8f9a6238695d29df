import { ATTRIBUTE_KEYS as A, type Labels } from '@x/otel-attributes';
import type { ConnectionFacts, RequestFacts, RequestRecord } from '../../record.js';

export type OperationLabels = Labels<'mcp.server.operation.duration'>;
type ConnectionLabels = Labels<'mcp.server.session.duration'>;

/** What a request is: the attributes that a sampler sees. */
export function namingLabels({ targetKind, method, target }: RequestFacts): Labels<'mcp.server.requests.active'> {
  if (targetKind === 'tool') return { [A.METHOD]: method, [A.TOOL_NAME]: target };
  return targetKind ? { [A.METHOD]: method, [A.PROMPT_NAME]: target } : { [A.METHOD]: method };
}

export function addConnectionLabels<Into extends OperationLabels | ConnectionLabels>(
  labels: Into,
  { transport, protocolVersion, serverAddress, serverPort }: ConnectionFacts,
): Into {
  labels[A.TRANSPORT] = transport;
  if (protocolVersion) labels[A.PROTOCOL_VERSION] = protocolVersion;
  if (transport === 'stdio') labels[A.NETWORK_TRANSPORT] = 'pipe';
  if (transport !== 'http') return labels;
  labels[A.NETWORK_TRANSPORT] = 'tcp';
  labels[A.NETWORK_PROTOCOL_NAME] = 'http';
  if (serverAddress) {
    labels[A.SERVER_ADDRESS] = serverAddress;
    labels[A.SERVER_PORT] = serverPort;
  }
  return labels;
}

/** The labels that are known as a request opens. */
export function openingLabels(request: RequestFacts): OperationLabels {
  const labels = addConnectionLabels<OperationLabels>(namingLabels(request), request.connection);
  if (request.targetKind === 'tool') labels[A.OPERATION_NAME] = 'execute_tool';
  return labels;
}

/** The labels of a request's duration. Its span and its last log event have them too. */
export function operationLabels({ request, outcome, statusCode, errorType }: RequestRecord): OperationLabels {
  const labels = openingLabels(request);
  labels[A.OUTCOME] = outcome;
  if (statusCode) labels[A.STATUS_CODE] = statusCode;
  if (errorType) labels[A.ERROR_TYPE] = errorType;
  return labels;
}

/** In a gateway, a server and a client count the same call. The label tells their counts apart. */
export const withSide = <Into extends object>(labels: Into, { side }: RequestFacts): Into =>
  side === 'client' ? { ...labels, [A.SIDE]: side } : labels;
