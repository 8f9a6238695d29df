import type { AuthInfo, Namer } from '@x/trackers';
import type { Config } from '../config.js';
import { askHost, reportFault } from '../diagnostics.js';
import type { InstrumentOptions } from '../options.js';
import type { CallerSource, TraceParent } from '../record.js';
import type { WireRequest } from '../tap/wire/exchange.js';
import { idOf } from '../text.js';
import { conversationOf } from './conversation.js';

/** Who is calling. */
export interface Identity {
  /** The source, the id, and whatever else sets the caller apart. Their layout is part of the keys in a store. */
  readonly parts: readonly [source: CallerSource, ...parts: (string | undefined)[]];
  /** The signed-in user, or else the session. Unlike a conversation id, a caller can't make these up. */
  readonly owner: string | undefined;
}

/** A client keeps each server that it talks to apart, and all of them apart from a server under the same key. */
export const namespaceOf = ({ instanceKey }: Config, { side, serverName }: WireRequest): readonly unknown[] =>
  side === 'server' ? [instanceKey, side] : [instanceKey, side, serverName];

/** The signed-in user. A token or a client id alone may be shared by strangers. */
export function subjectOf(authInfo: AuthInfo | undefined): readonly (string | undefined)[] | undefined {
  const sub = idOf(authInfo?.extra?.sub);
  return sub === undefined ? undefined : [sub, idOf(authInfo?.clientId)];
}

/** Calls a host's `callerId` or `scope`. Gives the name, empty if there is none, or `undefined` after a fault. */
export function askNamer(
  what: string,
  namer: Namer,
  { headers, meta, authInfo, sessionId }: WireRequest,
): string | undefined {
  const answer = askHost(
    what,
    () => namer({ headers: headers?.all() ?? {}, meta: { ...meta }, authInfo, sessionId }) ?? '',
  );
  if (typeof answer === 'string' || typeof answer === 'number') return idOf(answer) ?? '';
  if (answer !== undefined) reportFault(what, 'It has to return a string, a number or nothing.');
  return undefined;
}

/** The first source that exists decides. */
export function identify(
  request: WireRequest,
  metaParent: TraceParent | undefined,
  options: InstrumentOptions,
  instance: { readonly connectionId: string },
): Identity {
  const { sessionId } = request;
  const subject = subjectOf(request.authInfo);
  const owner = subject?.[0] ?? sessionId;
  const custom = options.callerId && askNamer('options.callerId', options.callerId, request);
  if (custom) return { owner, parts: ['custom', custom] };
  const conversation = conversationOf(request);
  if (conversation) return { owner, parts: ['conversation', ...conversation, ...(subject ?? [])] };
  if (sessionId !== undefined) return { owner, parts: ['session', sessionId] };
  if (subject) return { owner, parts: ['subject', ...subject] };
  // `assumeSingleSession` means one caller over a whole fleet, whereas each stdio process has a peer of its own.
  if (options.assumeSingleSession) return { owner, parts: ['connection'] };
  if (request.transport.singlePeer) return { owner, parts: ['connection', instance.connectionId] };
  return { owner, parts: metaParent ? ['trace', metaParent.traceId] : ['none'] };
}
