import { once } from 'node:events';
import http from 'node:http';
import { buffer } from 'node:stream/consumers';
import { launch } from './command.js';
import { collect } from './exported.js';

const servers = [];
afterEach(() => servers.splice(0).forEach((server) => server.close().closeAllConnections()));

/** Starts `proxy`, exporting to a collector of its own. `stop` ends it and gives that collector. */
export async function startProxy(target: URL | string, flags: string[] = [], env = {}) {
  expect(String(target)).toContain('127.0.0.1');
  const otel = await collect();
  const proxy = launch(['proxy', '--target', String(target), ...flags], { ...otel.env, ...env });
  const [url] = await proxy.printed(/(http:\S+)\n/, 'stderr');
  async function stop() {
    proxy.child.kill('SIGTERM');
    expect(await proxy.ended).toEqual({ code: null, signal: 'SIGTERM' });
    expect(proxy.output.stderr).not.toContain('OTEL_MCP_FAULT');
    return otel;
  }
  return { ...proxy, url: new URL(url), stop };
}

/** A target with no SDK. `handle` also gets the request's body. */
export async function startTarget(handle) {
  const server = http.createServer(async (request, response) => {
    const body = await buffer(request).catch(() => undefined);
    if (body) handle(request, response, body);
  });
  servers.push(server);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { server, url: new URL(`http://127.0.0.1:${(server.address() as any).port}/mcp`) };
}

/** Sends exactly this, with nothing decoded or followed. */
export function open(url: URL, body?: string | Buffer, options: http.RequestOptions = {}) {
  const request = http.request(url, { method: 'POST', agent: false, ...options }).end(body);
  const response = once(request, 'response').then(([reply]) => reply as http.IncomingMessage);
  response.catch(() => {});
  return { request, response };
}

export async function send(url: URL, body?: string | Buffer, options: http.RequestOptions = {}) {
  const response = await open(url, body, options).response;
  return { status: response.statusCode, headers: response.headers, body: await buffer(response) };
}

export const json = (message: object) => JSON.stringify({ jsonrpc: '2.0', ...message });
export const callOf = (name: string, id: unknown = 1, args = {}) =>
  json({ id, method: 'tools/call', params: { name, arguments: args } });
export const resultOf = (text: string, id: unknown = 1, isError = false) =>
  json({ id, result: { content: [{ type: 'text', text }], isError } });
export const SSE = { 'content-type': 'text/event-stream' };
