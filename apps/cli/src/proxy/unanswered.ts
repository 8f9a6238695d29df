// How a request ends when its HTTP exchange ends without a reply to it.
import { STATUS_CODES, type IncomingHttpHeaders } from 'node:http';
import { cutOff, isObject, now, unsent, type OpenRequest } from '@x/mcp-instrument/internal';
import { credentialIn } from './envelope.js';

export type EndUnanswered = (open: OpenRequest) => void;

export const cancelled: EndUnanswered = (open) => open.cancel();

/** The client sends the request again to the new address, and that one is the call. */
export const repeated: EndUnanswered = (open) => open.end(undefined);

/** Neither a success nor a failure is known: the client was sent elsewhere or to sign in, or the reply can't be decoded. */
export const undecided: EndUnanswered = (open) => open.end({ outcome: 'pending', endTick: now() });

/** An OAuth client sends its first request with no token, and learns from the 401 where to get one. */
export const startsOAuth = (request: IncomingHttpHeaders, response: IncomingHttpHeaders): boolean =>
  credentialIn(request) === undefined && /\bresource_metadata\s*=/i.test(response['www-authenticate'] ?? '');

/** Ends a request that got that 401. A client that calls a tool or prompt with no token may never sign in, so that fails. */
export const challenged =
  (error: unknown): EndUnanswered =>
  (open) =>
    (open.request.targetKind ? refused(401, error) : undecided)(open);

/** A sign-in page, or a site that answers every path. */
export const notMcp: EndUnanswered = (open) =>
  open.end(unsent({ message: 'The target answered with a web page' }, now()));

/** `error` is the JSON-RPC error in the body, if it had one that names no request. */
export function refused(status: number, error: unknown): EndUnanswered {
  const reason = isObject(error) && typeof error.message === 'string' ? error.message : STATUS_CODES[status];
  const evidence = { status, message: `HTTP ${status}: ${reason ?? 'Refused'}` };
  return (open) => open.end(unsent(evidence, now()));
}

/** A target that took the call and then hung up has failed as a stdio server does when it dies. */
export function unreachable({ code = 'ERROR' }: NodeJS.ErrnoException): EndUnanswered {
  if (code === 'ECONNRESET' || code === 'EPIPE') return cutOff;
  return (open) => open.end(unsent({ code, message: `Cannot connect to the target: ${code}` }, now()));
}
