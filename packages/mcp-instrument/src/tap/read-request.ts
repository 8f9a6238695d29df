import { isObject, MAX_NAME_LENGTH, type JsonObject } from '@x/trackers';
import { METHODS, PROTOCOL_VERSIONS } from './methods.js';
import { hasHandler, serverNameOf } from './private-members.js';
import type { Channel, HttpHeaders, Request } from './record.js';
import type { Endpoint, Message, MessageExtra, Transport } from './sdk.js';
import { parseTraceParent } from './trace-parent.js';

/** What a connection knows when a request passes. */
export interface Surroundings {
  readonly endpoint: Endpoint;
  /** Whether the server has a tool or prompt, if it can tell. */
  offers(kind: 'tool' | 'prompt', name: string): boolean | undefined;
  readonly transport: Transport;
  readonly channel: Channel;
  /** From the reply to `initialize`. */
  readonly agreedVersion: string | undefined;
}

export type RequestMessage = Message & { readonly id: string | number; readonly method: string };

export const isRequest = (message: Message): message is RequestMessage =>
  typeof message.method === 'string' && (typeof message.id === 'string' || typeof message.id === 'number');

const NO_PARAMS: JsonObject = Object.freeze({});

/** Makes the record of a request. */
export function readRequest(
  around: Surroundings,
  side: Request['side'],
  message: RequestMessage,
  extra: MessageExtra | undefined,
): Request {
  const { endpoint, transport, channel, agreedVersion } = around;
  const { id, method } = message;
  const traits = METHODS.get(method);
  const params = isObject(message.params) ? message.params : NO_PARAMS;
  const meta = isObject(params._meta) ? params._meta : undefined;
  const headers = extra && headersOf(extra);
  const { name } = params;
  const targetKind = traits?.target;
  const target = targetKind && typeof name === 'string' && name.length <= MAX_NAME_LENGTH ? name : undefined;
  return {
    side,
    // A custom transport shows that it is HTTP only by handing over headers.
    channel:
      headers && channel.transport !== 'http' ? { transport: 'http', singlePeer: false, url: undefined } : channel,
    id,
    method,
    methodKnown: traits !== undefined || (side === 'server' && hasHandler(endpoint, method)),
    params,
    meta,
    metaTrace: meta && parseTraceParent(meta.traceparent, meta.tracestate),
    targetKind,
    target,
    targetKnown: target === undefined ? false : targetKind && around.offers(targetKind, target),
    headers,
    authInfo: extra?.authInfo,
    sessionId: transport.sessionId || undefined,
    protocolVersion: agreedVersion ?? endpoint.getNegotiatedProtocolVersion?.() ?? claimedVersion(meta, headers),
    clientCapabilities:
      method === 'tools/list' && side === 'server'
        ? (meta?.['io.modelcontextprotocol/clientCapabilities'] ?? endpoint.getClientCapabilities?.())
        : undefined,
    serverName: serverNameOf(endpoint),
    startedAt: performance.now(),
  };
}

function claimedVersion(meta: JsonObject | undefined, headers: HttpHeaders | undefined): string | undefined {
  const version = meta?.['io.modelcontextprotocol/protocolVersion'] ?? headers?.get('mcp-protocol-version');
  return PROTOCOL_VERSIONS.has(version) ? (version as string) : undefined;
}

function headersOf({ request, requestInfo }: MessageExtra): HttpHeaders | undefined {
  if (request) {
    const { headers } = request;
    return { get: (name) => headers.get(name) ?? undefined, all: () => Object.fromEntries(headers) };
  }
  const plain = requestInfo?.headers;
  if (!plain) return undefined;
  const get = (name: string) => plain[name]?.toString();
  return {
    get,
    all: () => Object.fromEntries(Object.keys(plain).map((name) => [name.toLowerCase(), get(name) ?? ''])),
  };
}
