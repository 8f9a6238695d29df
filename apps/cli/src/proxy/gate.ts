import type { IncomingMessage } from 'node:http';
import { quoted, Stop } from '../command.js';

const LOOPBACK = /^(?:localhost|127(?:\.\d{1,3}){3}|\[::1\])$/;
const HOST_HEADER = /^([\w.-]+|\[[\da-f:.]+\])(?::\d+)?$/;

export const isLoopback = (hostname: string): boolean => LOOPBACK.test(hostname);

/** An address as it stands in a URL. */
export const asHostname = (address: string): string =>
  address.replace(/^::ffff:(?=\d+\.)/, '').replace(/^[\da-f]*:[\da-f]*:[\da-f:]*$/i, '[$&]');

function parse(flag: string, text: string, whole: string, example: string): URL {
  if (!URL.canParse(whole) || text.includes('*'))
    throw new Stop(`${flag} must be like ${example}, not ${quoted(text)}.`);
  return new URL(whole);
}

function hostnameOf(text: string): string {
  return parse('--allow-host', text, text.includes('://') ? text : `http://${asHostname(text)}`, 'mcp.example.com')
    .hostname;
}

/** `URL.origin` is "null" for the schemes of desktop apps and extensions. */
function originOf(text: string): string {
  const { protocol, host } = parse('--allow-origin', text, text.includes('://') ? text : '', 'https://app.example.com');
  return `${protocol}//${host}`.toLowerCase();
}

/** Keeps web pages out. The target sees its own name as the host, and so cannot do that itself. */
export class Gate {
  readonly #hosts: ReadonlySet<string>;
  readonly #origins: ReadonlySet<string>;

  constructor(hosts: readonly string[], origins: readonly string[]) {
    this.#hosts = new Set(hosts.map(hostnameOf));
    this.#origins = new Set(origins.map(originOf));
  }

  /** Why a request is refused, if it is. */
  refusal({ headers: { host = '', origin }, socket }: IncomingMessage): string | undefined {
    const hostname = HOST_HEADER.exec(host.toLowerCase())?.[1] ?? '';
    // A page that has rebound a name to our address still sends that name, and never the address.
    const known =
      isLoopback(hostname) || this.#hosts.has(hostname) || hostname === asHostname(socket.localAddress ?? '-');
    if (!known) return 'This Host is not allowed. Start the proxy with --allow-host to allow it.';
    if (origin === undefined || this.#origins.has(origin.toLowerCase())) return undefined;
    if (URL.canParse(origin) && isLoopback(new URL(origin).hostname)) return undefined;
    return 'This Origin is not allowed. Start the proxy with --allow-origin to allow it.';
  }
}
