import { isObject, type JsonObject } from '../../json.js';
import type { Side } from '../../record.js';
import { MAX_NAME_LENGTH } from '../../text.js';
import { now, timeOfDay } from './clock.js';
import type { Envelope, Message, Observer, TransportTraits, WireRequest } from './exchange.js';
import { METHODS } from './methods.js';
import type { Session } from './session.js';

export type RequestMessage = Message & { readonly id: string | number; readonly method: string };

export const isRequest = (message: Message): message is RequestMessage =>
  typeof message.method === 'string' && (typeof message.id === 'string' || typeof message.id === 'number');

const NO_PARAMS: JsonObject = Object.freeze({});
export const HTTP: TransportTraits = { kind: 'http', singlePeer: false, url: undefined };

/** Reads a request in the light of what its connection has learned so far. */
export function readRequest(
  side: Side,
  message: RequestMessage,
  { headers, authInfo, sessionId }: Envelope,
  { session, transport }: { readonly session: Session; readonly transport: TransportTraits },
  observer: Observer,
): WireRequest {
  const { id, method } = message;
  const { insider, serverName } = session;
  const traits = METHODS.get(method);
  const params = isObject(message.params) ? message.params : NO_PARAMS;
  const meta = isObject(params._meta) ? params._meta : undefined;
  const { name } = params;
  const targetKind = traits?.target;
  const target = targetKind && typeof name === 'string' && name.length <= MAX_NAME_LENGTH ? name : undefined;
  const named = targetKind !== undefined && target !== undefined;
  const registered = named ? insider?.offers(targetKind, target) : undefined;
  const catalog = named && registered === undefined ? observer.catalogOf(side, serverName) : undefined;
  const listed = named && catalog?.offers(targetKind, target);
  const mayBeNew = listed === false && targetKind === 'tool' && session.toolsChanged;
  const startTick = now();
  if (targetKind === 'tool') session.hasCalledTool = true;
  return {
    side,
    // A custom transport shows that it is HTTP only by handing over headers.
    transport: headers && transport.kind !== 'http' ? HTTP : transport,
    session,
    id,
    method,
    methodKnown: traits !== undefined || (side === 'server' && insider?.handles(method) === true),
    stream: traits?.stream === true,
    params,
    meta,
    targetKind,
    target,
    targetKnown: named && (registered ?? (mayBeNew ? undefined : listed)),
    targetDropped: named && catalog?.dropped(targetKind, target) === true,
    targetRegistered: registered === true,
    headers,
    authInfo,
    sessionId: sessionId || undefined,
    protocolVersion: session.protocolVersion(meta, headers),
    clientCapabilities: method === 'tools/list' && side === 'server' ? session.clientCapabilities(meta) : undefined,
    serverName,
    startedAt: timeOfDay(startTick),
    startTick,
  };
}
