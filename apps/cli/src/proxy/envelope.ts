import { createHash } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import type { Envelope, Message } from '@x/mcp-instrument/internal';

export const credentialIn = (headers: IncomingHttpHeaders): string | undefined =>
  headers.authorization ?? headers['x-api-key']?.toString();

/** What came with a client's message. */
export function envelopeOf({ method }: Message, headers: IncomingHttpHeaders, sessionId: string | undefined): Envelope {
  const get = (name: string) => headers[name]?.toString();
  const all = () => Object.fromEntries(Object.keys(headers).map((name) => [name, get(name) ?? '']));
  // Only the target knows what a token may see. Treating each as a scope keeps two users' listings from being drift.
  const token = method === 'tools/list' ? credentialIn(headers) : undefined;
  const authInfo = token ? { scopes: [createHash('sha256').update(token).digest('hex')] } : undefined;
  return { headers: { get, all }, authInfo, sessionId };
}
