// The protocol's side of a look at a server: the handshake of either era, and all pages of `tools/list`.
import { digestJson, FIRST_MODERN_VERSION, isObject, type JsonObject, type Lock } from '@x/mcp-instrument/internal';
import manifest from '../../package.json' with { type: 'json' };
import { NAME, Stop } from '../command.js';
import { METHOD_NOT_FOUND, Refusal, type Channel } from './channel.js';

const LAST_LEGACY_VERSION = '2025-11-25';
const CLIENT_INFO = { name: NAME, version: manifest.version };
const MAX_PAGES = 2000;
const MAX_TOOLS = 10_000;

/** All tools, exactly as the server gave them. */
export interface Listing {
  readonly era: Lock['era'];
  readonly tools: readonly unknown[];
}

async function allPages(channel: Channel, params: JsonObject): Promise<unknown[]> {
  const tools: unknown[] = [];
  const pages = new Set<string>();
  let cursor: unknown;
  do {
    const page = await channel.request('tools/list', { ...params, cursor }).catch((error: unknown) => {
      if (cursor !== '' || !(error instanceof Refusal)) throw error;
    });
    const id = digestJson([page?.tools, page?.nextCursor]);
    // Some servers end a listing with an empty cursor. Given that cursor, they refuse it or start again.
    if (!page || (cursor === '' && pages.has(id))) break;
    if (!Array.isArray(page.tools)) throw new Stop("The server's reply to tools/list has no list of tools.");
    if (pages.has(id)) throw new Stop("The server's listing does not end: it gave the same page twice.");
    if (pages.add(id).size > MAX_PAGES) throw new Stop(`The server's listing has more than ${MAX_PAGES} pages.`);
    if (tools.length + page.tools.length > MAX_TOOLS) throw new Stop(`The server lists more than ${MAX_TOOLS} tools.`);
    tools.push(...(page.tools as unknown[]));
    cursor = page.nextCursor ?? undefined;
  } while (cursor !== undefined);
  return tools;
}

async function legacyTools(channel: Channel, { protocolVersion, capabilities }: JsonObject): Promise<unknown[]> {
  if (typeof protocolVersion === 'string') channel.link.agreed?.(protocolVersion);
  await channel.notify('notifications/initialized');
  return allPages(channel, {}).catch((error: unknown) => {
    const offersTools = isObject(capabilities) && Boolean(capabilities.tools);
    if (!offersTools && error instanceof Refusal && error.code === METHOD_NOT_FOUND) return [];
    throw error;
  });
}

/**
 * Lists a server's tools as a client with these capabilities. The legacy handshake comes first, because every server
 * answers it, while old ones hang or exit on a modern request.
 */
export async function listTools(channel: Channel, capabilities: JsonObject): Promise<Listing> {
  const hello = { protocolVersion: LAST_LEGACY_VERSION, capabilities, clientInfo: CLIENT_INFO };
  const welcome = await channel.request('initialize', hello).catch((error: unknown) => {
    if (error instanceof Refusal) return error;
    throw error;
  });
  if (!(welcome instanceof Refusal)) return { era: 'legacy', tools: await legacyTools(channel, welcome) };

  const _meta = {
    'io.modelcontextprotocol/protocolVersion': FIRST_MODERN_VERSION,
    'io.modelcontextprotocol/clientCapabilities': capabilities,
    'io.modelcontextprotocol/clientInfo': CLIENT_INFO,
  };
  // A server that refuses this too is no modern one, and its first refusal says more.
  await channel.request('server/discover', { _meta }).catch(() => Promise.reject(welcome));
  return { era: 'modern', tools: await allPages(channel, { _meta }) };
}
