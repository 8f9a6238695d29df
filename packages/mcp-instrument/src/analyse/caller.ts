import { askHost, reportFault } from '../diagnostics.js';
import type { InstrumentOptions, Namer } from '../options.js';
import type { AuthInfo, Request } from '../tap/record.js';
import { conversationOf } from './conversation.js';
import type { Instance } from './instance.js';
import { idOf } from './text.js';

export type CallerSource = 'custom' | 'conversation' | 'session' | 'subject' | 'connection' | 'trace' | 'none';

/** Where a caller's identity comes from, followed by its id and whatever else sets it apart. */
export type Identity = readonly [source: CallerSource, ...parts: (string | undefined)[]];

const NOBODY: Identity = ['none'];

/** The signed-in user. A token or a client id alone may be shared by strangers. */
export function subjectOf(authInfo: AuthInfo | undefined): readonly (string | undefined)[] | undefined {
  const sub = idOf(authInfo?.extra?.sub);
  return sub === undefined ? undefined : [sub, idOf(authInfo?.clientId)];
}

/** Calls a host's `callerId` or `scope`. Gives the name, empty if there is none, or `undefined` after a fault. */
export function askNamer(
  what: string,
  namer: Namer,
  { headers, meta, authInfo, sessionId }: Request,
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
export function identify(request: Request, options: InstrumentOptions, instance: Instance): Identity {
  const custom = options.callerId && askNamer('options.callerId', options.callerId, request);
  if (custom) return ['custom', custom];
  const subject = subjectOf(request.authInfo);
  const conversation = conversationOf(request);
  if (conversation) return ['conversation', ...conversation, ...(subject ?? [])];
  if (request.sessionId !== undefined) return ['session', request.sessionId];
  if (subject) return ['subject', ...subject];
  // The host's word holds for a whole fleet, whereas each stdio process has a peer of its own.
  if (options.assumeSingleSession) return ['connection'];
  if (request.channel.singlePeer) return ['connection', instance.connectionId];
  return request.metaTrace ? ['trace', request.metaTrace.traceId] : NOBODY;
}
