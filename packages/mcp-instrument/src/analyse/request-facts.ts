import { OTHER } from '@x/otel-attributes';
import type { InstrumentOptions } from '../options.js';
import type { CallerSource, ConnectionFacts, RequestFacts, TraceParent } from '../record.js';
import type { TransportTraits, WireRequest } from '../tap/wire/exchange.js';
import { isStream } from '../tap/wire/methods.js';
import { parseTraceParent } from '../tap/wire/trace-parent.js';
import { printable } from '../text.js';
import { clientIdsOf } from './client-ids.js';
import { argumentsContent, resourceUriContent } from './content.js';
import type { Names } from './names.js';

export const metaParentOf = ({ meta }: WireRequest): TraceParent | undefined =>
  meta && parseTraceParent(meta.traceparent, meta.tracestate);

/** What may be said of a request as it opens. Content is read now, before a handler can change it. */
export function requestFacts(
  request: WireRequest,
  metaParent: TraceParent | undefined,
  callerSource: CallerSource | undefined,
  { capture }: InstrumentOptions,
  names: Names,
): RequestFacts {
  const { side, method, id, sessionId, meta, headers } = request;
  return {
    side,
    method: request.methodKnown ? method : side === 'client' ? names.admit('method', method) : OTHER,
    targetKind: request.targetKind,
    target: targetLabel(request, names),
    stream: isStream(method),
    id: typeof id === 'number' ? String(id) : printable(id),
    sessionId: sessionId && printable(sessionId),
    connection: connectionFacts(request.transport, request.protocolVersion, names),
    callerSource,
    clientIds: meta && clientIdsOf(meta),
    headerParent: headers && parseTraceParent(headers.get('traceparent'), headers.get('tracestate')),
    metaParent,
    startedAt: Date.now(),
    arguments: argumentsContent(request, capture),
    resourceUri: resourceUriContent(request, capture),
  };
}

function targetLabel({ targetKind, target, targetKnown }: WireRequest, names: Names): string | undefined {
  if (!targetKind) return undefined;
  if (target === undefined || targetKnown === false) return OTHER;
  return targetKnown ? names.admit('declared', target) : names.known(targetKind, target);
}

export function connectionFacts(
  { kind, url }: TransportTraits,
  protocolVersion: string | undefined,
  names: Names,
): ConnectionFacts {
  const server = url && names.admit('host', url.host) !== OTHER ? url : undefined;
  return {
    transport: kind,
    protocolVersion: protocolVersion && names.admit('version', protocolVersion),
    serverAddress: server?.hostname,
    serverPort: server && (Number(server.port) || (server.protocol === 'https:' ? 443 : 80)),
  };
}
