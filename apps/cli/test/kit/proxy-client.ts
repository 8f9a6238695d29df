import { SSEClientTransport } from '@modelcontextprotocol/sdk/client/sse.js';
import { INFO } from '../../../../packages/mcp-instrument/test/kit/sdks.js';
import { serve } from '../../../../packages/mcp-instrument/test/kit/topologies.js';
import { startProxy } from './proxy.js';

/** Connects a topology's own kind of client to a URL. */
export async function connect({ name, sdk, client: options }: any, url: URL, headers = {}, capabilities = {}) {
  const client = new sdk.Client(INFO, { ...options, capabilities });
  const Transport = name === 'v1 HTTP+SSE' ? SSEClientTransport : sdk.HttpClientTransport;
  await client.connect(new Transport(url, { requestInit: { headers } }));
  return client;
}

/** Serves what `make` builds on a topology, and starts `proxy` in front of it. */
export async function behindProxy(served, make, flags: string[] = []) {
  const { url, transport } = await serve(served, make);
  return startProxy(url ?? transport()._url, flags);
}
