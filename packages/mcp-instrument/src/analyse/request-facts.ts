import { OTHER } from '@x/otel-attributes';
import { definitionHash, type Caller } from '@x/trackers';
import { guard } from '../diagnostics.js';
import type { InstrumentOptions } from '../options.js';
import type { CallerFacts, ConnectionFacts, RequestFacts, TraceParent } from '../record.js';
import type { Listed } from '../tap/wire/catalog.js';
import type { TransportTraits, WireRequest } from '../tap/wire/exchange.js';
import { parseTraceParent } from '../tap/wire/trace-parent.js';
import { printable } from '../text.js';
import type { Identity } from './caller.js';
import { clientIdsOf } from './client-ids.js';
import { argumentsContent, keepable, resourceUriContent } from './content.js';
import type { Names } from './names.js';

export const metaParentOf = ({ meta }: WireRequest): TraceParent | undefined =>
  meta && parseTraceParent(meta.traceparent, meta.tracestate);

/** What may be said of a request as it opens. Content is read now, before a handler can change it. */
export function requestFacts(
  request: WireRequest,
  metaParent: TraceParent | undefined,
  caller: CallerFacts | undefined,
  listed: Listed | undefined,
  options: InstrumentOptions,
  names: Names,
): RequestFacts {
  const { side, method, id, sessionId, meta, headers } = request;
  return {
    side,
    method: request.methodKnown ? method : side === 'client' ? names.admit('method', method) : OTHER,
    targetKind: request.targetKind,
    target: targetLabel(request, names),
    stream: request.stream,
    id: typeof id === 'number' ? `${id}` : printable(id),
    sessionId: sessionId && printable(sessionId),
    connection: connectionFacts(request.transport, request.protocolVersion, names),
    caller,
    definitionHash: listed && (listed.hash ??= guard('Reading a definition', () => definitionHash(listed.definition))),
    client: request.session.client(method, request.params, meta),
    clientIds: meta && clientIdsOf(meta),
    headerParent: headers && parseTraceParent(headers.get('traceparent'), headers.get('tracestate')),
    metaParent,
    startedAt: request.startedAt,
    arguments: argumentsContent(request, options),
    resourceUri: resourceUriContent(request, options),
  };
}

export function callerFacts(
  { parts: [source, id] }: Identity,
  caller: Caller | undefined,
  options: InstrumentOptions,
): CallerFacts {
  // A connection's id is one that we made up.
  const given = options.capture?.caller && source !== 'connection' && id ? keepable(id, options) : undefined;
  return { source, digest: caller?.key(), id: given && printable(given) };
}

function targetLabel({ targetKind, target, targetKnown }: WireRequest, names: Names): string | undefined {
  if (!targetKind) return undefined;
  if (target === undefined || targetKnown === false) return OTHER;
  return targetKnown ? names.admit('declared', target) : names.unlisted(targetKind, target);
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
