// `proxy` as an HTTP intermediary, between peers with no SDK.
import { once } from 'node:events';
import { createServer } from 'node:net';
import { brotliCompressSync, deflateSync, gzipSync } from 'node:zlib';
import { emptyFolder } from '../../../test/kit/folders.js';
import { until } from '../../../test/kit/until.js';
import { runToEnd } from './kit/command.js';
import { FINGERPRINT, OUTCOME, TRANSPORT_FAILURE } from './kit/exported.js';
import { callOf, json, open, resultOf, send, SSE, startProxy, startTarget } from './kit/proxy.js';

const callsIn = (otel) =>
  otel
    .records('traces')
    .map(({ attributes }) => attributes)
    .filter((span) => span['mcp.method.name'] === 'tools/call');
const outcomesIn = (otel) => callsIn(otel).map((span) => span[OUTCOME]);

test('every path, method, header and byte passes', async () => {
  const seen = [];
  const target = await startTarget(({ method, url, headers }, response, body) => {
    seen.push({ method, url, headers, body });
    response.writeHead(207, { 'set-cookie': ['a=1', 'b=2'], 'x-own': 'kept' }).end(body);
  });
  const proxy = await startProxy(target.url);
  const body = Buffer.from('{"jsonrpc":"2.0", "id":9007199254740993,"unknown":1.0}\r\n\xff', 'latin1');
  const headers = { authorization: 'Bearer x', origin: proxy.url.origin, 'transfer-encoding': 'chunked' };
  for (const [method, path] of Object.entries({ POST: '/mcp', DELETE: '/.well-known/x?a=%20&b', PUT: '//a/../b' })) {
    const reply = await send(proxy.url, body, { method, path, headers });
    expect(reply).toMatchObject({ status: 207, body, headers: { 'set-cookie': ['a=1', 'b=2'], 'x-own': 'kept' } });
    const arrived = { ...headers, host: target.url.host, origin: target.url.origin };
    expect(seen.pop()).toMatchObject({ method, url: path, body, headers: arrived });
  }
  expect(proxy.url.hostname).toBe('127.0.0.1');
});

test('a foreign Host or Origin is refused unless it is allowed', async () => {
  let reached = 0;
  const target = await startTarget((_, response) => response.end(String(++reached)));
  const allowed = ['--allow-host', 'MCP.example.com:443', '--allow-origin', 'https://App.example.com/'];
  const { url } = await startProxy(target.url, allowed);
  const cases = [
    [{ host: 'evil.example' }, 403],
    [{ host: 'localhost.evil.example' }, 403],
    [{ host: 'evil.example@localhost' }, 403],
    [{ origin: 'https://evil.example' }, 403],
    [{ origin: 'http://app.example.com' }, 403],
    [{ origin: 'null' }, 403],
    [{ host: 'LocalHost:80', origin: 'http://localhost:6274' }, 200],
    [{ host: '[::1]:80' }, 200],
    [{ host: 'mcp.example.com', origin: 'https://app.example.com' }, 200],
  ] as const;
  for (const [headers, status] of cases)
    expect([headers, (await send(url, '', { headers })).status]).toEqual([headers, status]);
  expect((await send(url, '', { path: target.url.href })).status).toBe(400);
  expect(reached).toBe(3);
});

test('events pass as they come, and an abort reaches the target', async () => {
  let stream;
  const target = await startTarget((_, response) => (stream = response.writeHead(200, SSE)).flushHeaders());
  const proxy = await startProxy(target.url);
  const { request, response } = open(proxy.url, callOf('slow'));
  const reply = await response;
  stream.write(': still working\n\n');
  expect(String(await once(reply, 'data'))).toBe(': still working\n\n');
  request.destroy();
  await once(stream, 'close');
  expect(outcomesIn(await proxy.stop())).toEqual(['cancelled']);
});

test('compressed requests, JSON and events are read, and pass as they are', async () => {
  const codings = { gzip: gzipSync, deflate: deflateSync, br: brotliCompressSync };
  const failure = resultOf('Out of stock', 1, true);
  const bodies = { 'application/json': failure, 'text/event-stream': `data: ${failure}\r\n\r\n` };
  const target = await startTarget(({ headers: { accept, 'content-encoding': coding } }, response) =>
    response
      .writeHead(200, { 'content-type': accept, 'content-encoding': coding })
      .end(codings[coding](bodies[accept])),
  );
  const proxy = await startProxy(target.url);
  for (const [coding, compress] of Object.entries<any>(codings)) {
    for (const [accept, body] of Object.entries(bodies)) {
      const reply = await send(proxy.url, compress(callOf('buy')), { headers: { accept, 'content-encoding': coding } });
      expect(reply.body).toEqual(compress(body));
    }
  }
  expect((await proxy.stop()).calls('buy').map((span) => span['error.type'])).toEqual(Array(6).fill('tool_error'));
});

test.each([{}, { 'mcp-session-id': 'one' }])(
  'with headers %j, two calls with one id get their own replies',
  async (headers) => {
    const waiting = [];
    const target = await startTarget((_, response, body) =>
      body.includes('ping') ? response.end(json({ id: 0, result: {} })) : waiting.push(response),
    );
    const proxy = await startProxy(target.url);
    await send(proxy.url, json({ id: 0, method: 'ping' }), { headers });
    const first = send(proxy.url, callOf('first'), { headers });
    await until(() => waiting[0]);
    const batch = send(proxy.url, `[${callOf('second')},${callOf('third', '1')}]`, { headers });
    await until(() => waiting[1]);
    waiting[1].end(`[${resultOf('Fine', '1')},${resultOf('Broken', 1, true)}]`);
    await batch;
    waiting[0].end(resultOf('Fine'));
    await first;
    const otel = await proxy.stop();
    expect(['first', 'second', 'third'].map((tool) => otel.calls(tool)[0][OUTCOME])).toEqual([
      'success',
      'error',
      'success',
    ]);
  },
);

test('a reply that comes on a resumed stream ends its call', async () => {
  const target = await startTarget(({ method }, response) =>
    response.writeHead(200, SSE).end(method === 'POST' ? 'id: 1\ndata:\n\n' : `id: 2\ndata: ${resultOf('Done')}\n\n`),
  );
  const proxy = await startProxy(target.url);
  const headers = { 'mcp-session-id': 'one' };
  await send(proxy.url, callOf('slow'), { headers });
  await send(proxy.url, undefined, { method: 'GET', headers: { ...headers, 'last-event-id': '1' } });
  expect(outcomesIn(await proxy.stop())).toEqual(['success']);
});

test('no refusal, and no answer without a reply, looks like a success', async () => {
  const answers = [
    [401, 'Who are you?', '401'],
    [400, json({ id: null, error: { code: -32000, message: 'No valid session' } }), '400'],
    [500, resultOf('Fine'), '500'],
    [200, '<html>Sign in</html>', '_OTHER'],
    [200, resultOf('Another call', 99), '_OTHER'],
    [202, '', '_OTHER'],
  ] as const;
  const target = await startTarget((_, response, body) => {
    const [status, text] = answers[JSON.parse(body).id];
    response.writeHead(status).end(text);
  });
  const proxy = await startProxy(target.url);
  for (const [id, [status]] of answers.entries()) expect((await send(proxy.url, callOf('x', id))).status).toBe(status);
  expect(callsIn(await proxy.stop())).toMatchObject(
    answers.map(([, , type]) => ({ ...TRANSPORT_FAILURE, 'error.type': type })),
  );
});

test('the 401 that starts an OAuth sign-in is no failure, but a refused credential or tool call is one', async () => {
  const challenge = { 'www-authenticate': 'Bearer error="invalid_token", resource_metadata="http://127.0.0.1/meta"' };
  const target = await startTarget((_, response) => response.writeHead(401, challenge).end());
  const proxy = await startProxy(target.url);
  for (const headers of [{}, { authorization: 'Bearer old' }, { 'x-api-key': 'old' }])
    await send(proxy.url, json({ id: 1, method: 'initialize', params: {} }), { headers });
  await send(proxy.url, callOf('made_up'));
  const otel = await proxy.stop();
  expect(otel.spans('initialize').map((span) => span[OUTCOME])).toEqual(['pending', 'error', 'error']);
  expect(callsIn(otel)).toMatchObject([{ [OUTCOME]: 'error', 'error.type': '401' }]);
});

test('a target that hangs up, is cut off or is dead gives a transport failure', async () => {
  const target = await startTarget(({ socket }, response, body) => {
    if (body.includes('early')) socket.destroy();
    else response.writeHead(200, SSE).write('data: {"jsonrpc"', () => socket.destroy());
  });
  const proxy = await startProxy(target.url);
  expect((await send(proxy.url, callOf('x', 'early'))).status).toBe(502);
  await expect(send(proxy.url, callOf('x', 'late'))).rejects.toThrow('aborted');
  await new Promise((resolve) => target.server.close(resolve));
  expect((await send(proxy.url, callOf('x', 3, { large: 'x'.repeat(2e6) }))).status).toBe(502);
  const calls = callsIn(await proxy.stop());
  expect(calls).toMatchObject(Array(3).fill(TRANSPORT_FAILURE));
  expect(calls[0][FINGERPRINT]).toBe(calls[1][FINGERPRINT]);
});

test('a target that does not speak HTTP is a 502, and the proxy lives on', async () => {
  const lines = ['SSH-2.0\r\n', 'HTTP/1.1 099 Low\r\n\r\n'];
  const server = createServer((socket) => socket.on('error', () => {}).once('data', () => socket.end(lines.shift())));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const proxy = await startProxy(`127.0.0.1:${(server.address() as any).port}`);
  for (const id of [1, 2]) expect((await send(proxy.url, callOf('x', id))).status).toBe(502);
  server.close();
  expect(outcomesIn(await proxy.stop())).toEqual(['error', 'error']);
});

test.each(['/mcp', '/mcp/'])('a target with a trailing slash works for a server that has only %s', async (path) => {
  const target = await startTarget(({ url }, response, body) =>
    url === `${path}?key=secret` ? response.end(resultOf('Fine', JSON.parse(body).id)) : response.writeHead(404).end(),
  );
  const proxy = await startProxy(` ${target.url.href.replace('http', 'HTTP')}/?key=secret `);
  for (const id of [1, 2]) expect((await send(proxy.url, callOf('x', id))).status).toBe(200);
  expect(outcomesIn(await proxy.stop())).toEqual(['success', 'success']);
  expect(proxy.output.stderr).not.toContain('secret');
});

test("a request's own query follows the target's", async () => {
  const target = await startTarget(({ url }, response) => response.end(url));
  const proxy = await startProxy(`${target.url.href}?key=secret`);
  const urls = [];
  for (const path of ['/mcp?a=1', '/mcp?', '/other?a=1'])
    urls.push(String((await send(new URL(path, proxy.url))).body));
  expect(urls).toEqual(['/mcp?key=secret&a=1', '/mcp?key=secret', '/other?a=1']);
});

test('a web page in place of a reply is said to be one', async () => {
  const target = await startTarget((_, response) =>
    response.writeHead(200, { 'content-type': 'text/html' }).end('<p>'),
  );
  const journal = emptyFolder().path;
  const proxy = await startProxy(target.url, ['--journal', journal]);
  await send(proxy.url, callOf('x'));
  await proxy.stop();
  expect(runToEnd(['report', '--journal', journal]).stdout).toMatch(/answered with a web page[^]*Check the path/);
});

test('after the target was down, its old version and schemas are not assumed', async () => {
  const inputSchema = { type: 'object', properties: { city: {} }, required: ['city'] };
  const result = { serverInfo: { name: 'shop', version: '1' }, tools: [{ name: 'x', inputSchema }] };
  const { server, url } = await startTarget((_, response, body) => {
    response.setHeader('connection', 'close');
    response.end(body.includes('tools/call') ? resultOf('The disk is full', 1, true) : json({ id: 1, result }));
  });
  const proxy = await startProxy(url);
  const shakeHandsAndCall = async () => {
    for (const method of ['initialize', 'tools/list']) await send(proxy.url, json({ id: 1, method }));
    await send(proxy.url, callOf('x'));
  };
  await shakeHandsAndCall();
  await new Promise((resolve) => server.close(resolve));
  await send(proxy.url, json({ id: 1, method: 'ping' }));
  await once(server.listen(Number(url.port), '127.0.0.1'), 'listening');
  await send(proxy.url, callOf('x'));
  await shakeHandsAndCall();
  const facts = callsIn(await proxy.stop()).map((span) => [span['mcp.server.version'], span['mcp.failure.channel']]);
  expect(facts).toEqual([
    ['1', 'protocol.input'],
    [undefined, 'execution'],
    ['1', 'protocol.input'],
  ]);
});

test.each([
  [307, []],
  [308, []],
  [302, ['pending']],
])('a %i within the target leads back to the proxy, and is recorded as %j', async (status, outcomes) => {
  const target = await startTarget(({ headers }, response) =>
    response.writeHead(status, { location: `http://${headers.host}/mcp/` }).end(),
  );
  const proxy = await startProxy(target.url);
  expect((await send(proxy.url, callOf('x'))).headers.location).toBe('/mcp/');
  expect(outcomesIn(await proxy.stop())).toEqual(outcomes);
});

test('a span lasts as long as its call, although the messages are read later', async () => {
  const target = await startTarget((_, response) => setTimeout(() => response.end(resultOf('Fine')), 5));
  const proxy = await startProxy(target.url);
  const before = Date.now();
  await send(proxy.url, callOf('x'));
  const [finished] = (await proxy.stop()).events('mcp.request.finished');
  expect(finished['mcp.request.duration_ms']).toBeGreaterThan(3);
  expect(finished['mcp.request.duration_ms']).toBeLessThan(Date.now() - before);
});

test('a port that is in use is one line', async () => {
  const [taken, target] = [await startTarget(() => {}), await startTarget(() => {})];
  expect(runToEnd(['proxy', '--target', target.url.href, '--port', taken.url.port])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^mcp-instrument: Cannot listen .* It is in use.\n$/),
  });
});
