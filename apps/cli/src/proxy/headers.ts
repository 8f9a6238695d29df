// Headers pass in their own order and spelling, less those that concern one connection only.
import type { IncomingMessage } from 'node:http';
import { canDecode } from './body.js';

const OF_ONE_CONNECTION = new Set([
  'connection',
  'keep-alive',
  'proxy-connection',
  'te',
  'trailer',
  'upgrade',
  'expect',
]);

/** Gives a header's new value, or `undefined` to drop it. */
type Rewrite = (name: string, value: string) => string | undefined;

function passOn({ rawHeaders }: IncomingMessage, rewrite: Rewrite): string[] {
  const passed: string[] = [];
  for (let at = 0; at < rawHeaders.length; at += 2) {
    const spelled = rawHeaders[at] as string;
    const name = spelled.toLowerCase();
    const value = OF_ONE_CONNECTION.has(name) ? undefined : rewrite(name, rawHeaders[at + 1] as string);
    if (value !== undefined) passed.push(spelled, value);
  }
  return passed;
}

/** A reply that we could not decode would hide its failures, so the target is not offered such a coding. */
function decodable(accepted: string): string {
  if (!accepted.includes('zstd') || canDecode('zstd')) return accepted;
  return (
    accepted
      .split(',')
      .filter((coding) => !coding.includes('zstd'))
      .join()
      .trim() || 'identity'
  );
}

const ownOrigin = ({ headers: { host = '' } }: IncomingMessage) => `http://${host}`;

/** The target sees its own name where the client used ours. `Transfer-Encoding` stays, and frames the body again. */
export const headersToTarget = (request: IncomingMessage, target: URL): string[] =>
  passOn(request, (name, value) => {
    if (name === 'host') return target.host;
    if (name === 'origin' && value === ownOrigin(request)) return target.origin;
    return name === 'accept-encoding' ? decodable(value) : value;
  });

/** A redirect within the target, such as the one that adds a trailing slash, must not lead the client around us. */
export const headersToClient = (reply: IncomingMessage, target: URL): string[] =>
  passOn(reply, (name, value) => {
    if (name === 'transfer-encoding') return undefined;
    if (name !== 'location' || !value.startsWith(`${target.origin}/`)) return value;
    const path = value.slice(target.origin.length);
    return path.startsWith('//') ? value : path;
  });
