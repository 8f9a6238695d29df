import { SpanKind, SpanStatusCode } from '@opentelemetry/api';
import { readsAsError } from '../src/analyse/reads-as-error.js';
import { instrumentMcpClient, instrumentMcpServer } from '../src/index.js';
import { call, connect, failed, INFO, SDKS, serverWith, text, v1 } from './kit/sdks.js';
import { useTelemetry } from './kit/telemetry.js';

const otel = useTelemetry();

test.each([
  'Error: Sheet not found',
  '### Error\nThe page was closed',
  '❌ Error fetching issues: 404',
  '[ERROR] Disk full',
  'Database error: no such table: orders',
  'sqlite3.OperationalError: locked',
  'Failed to open the file',
  'Could not connect to the server',
  'Search failed: bad query',
  'An error occurred while saving',
  'Invalid branch type: verbose',
  'HTTP 503 Service Unavailable',
  'File not found: /a',
  '404 Not Found',
  '401 Unauthorized',
  "ENOENT: no such file or directory, open 'a'",
  'connect ECONNREFUSED',
  'connect ECONNREFUSED 127.0.0.1:5432',
  '[Errno 13] Permission denied',
  'Request timed out after 30s',
  'Authentication failed. Check your key',
  'API request failed (403)',
  'Request failed: 404',
  'API error: 401',
  'Error: 1.5 is not an integer',
  'fetch failed',
  'Tool execution failed',
  'ERROR 1064 (42000): You have an error in your SQL syntax',
  'Error (ENOENT): no file',
  'There was an error processing your request',
  'Sorry, an error occurred',
  'Missing API key',
  'Parameter "id" is required',
  'Invalid input, expected number',
  '✗ Error: no',
  '❌ **Search Error**\n\nNo index',
  '🌐 Network Error: fetch failed',
  '# ❌ Error: no such page',
  '[NOT_FOUND] reports: path does not exist',
  'HTTP-Code: 403',
  'Network error while calling the API',
  'Tracker API error (code: 6, status: 404)',
  'request to https://a.example/v2 failed, reason: socket hang up',
  "Tool 'scrape' execution failed: no credits",
  'Rate limited or quota exceeded.',
  'Card ID is required',
  'open /srv/a.xlsx: permission denied',
  'cat: a.txt: No such file or directory\n',
  'EPERM',
  "'NoneType' object has no attribute 'strip'",
  "Server error '500 Internal Server Error' for url 'http://a.example/x'\nFor more information check: …",
  "Command '['git', 'push']' returned non-zero exit status 1.",
  '1 validation error for Order\nname\n  Field required',
  'no such table: orders',
  'database is locked',
  '"Error: bad thing"',
  '```\nError: bad thing\n```',
  '```json\n{"error":"bad"}\n```',
  '{"status":"ERROR"}',
  '{"Error":"Invalid API key"}',
  '{"url":"https://a.example","error":"refused"}',
  '{"path":"/a","status":404,"message":"No such route"}',
  '{"error":"Not Found"}',
  '{\n  "error": {\n    "code": 7\n  }\n}',
  "{'success': False, 'reason': 'x'}",
  '{"ok":false}',
  '{"Success":false}',
  '{"success":"false"}',
  '{"ERROR":"x"}',
  '{"StatusCode":500}',
  '{"id":null,"error":"bad"}',
  '{"id":3,"success":false,"error":"bad"}',
  '{"code":"42501","details":null,"message":"permission denied for table users"}',
  '{"result":{"code":"PGRST301","message":"JWT expired"}}',
  '{"result":{"error":{"code":7}}}',
  'a/b.md: Error - Parent directory does not exist',
  `\n${' '.repeat(24)}Error: indented`,
  `${'\r\n'.repeat(9)}{"error":"x"}`,
  '\x1b[1m\x1b[31merror\x1b[0m: no such branch',
  '✖ \x1b[31mError: no\x1b[0m',
  '\x1b[31m{"error":"x"}\x1b[0m',
  'Error : fichier introuvable',
  'Error：文件不存在',
  'Cannot GET /orders',
  '{"object":"error","status":429}',
  '{"errors":[{"message":"x"}],"data":null}',
  `{"error":"cut off","trace":"${'x'.repeat(1e6)}"}`,
])('reads as an error: %#', (words) => expect(readsAsError(text(words))).toBe(true));

test.each([
  '',
  '[]',
  'No matches found',
  'Could not find any results',
  'Echo: Error: disk full',
  'Last error: timeout',
  'Standard error: 0.31',
  'Error handling in Rust',
  '3 tests failed: a, b, c',
  'Failed: 0, passed: 9',
  'Sheet Failed orders created',
  'Mean squared error: 0.021, R2: 0.9',
  'Standard error: 0.31 (n=40)',
  'Validation error: 1.2e-3, epoch 4',
  'Tests failed: 0 passed: 12',
  'Jobs failed: none',
  '# TypeError\nThe TypeError object represents an error',
  'class ValidationError:\n  pass',
  'Fix login error\n\nThe form lost its state',
  'Update login error\n',
  '# 404 Not Found\n\nWhat this status means',
  '404 results',
  '0 validation errors for Order\n',
  'Division by zero is undefined in arithmetic',
  "Command 'make' returned 0",
  'Key not found: app:cache:77',
  '# Error\n\nThe Error object represents a fault',
  '# Error 404: what it means\n\nThe page is gone',
  `### Error: Hydration failed\n\n${'The two trees differ. '.repeat(30)}`,
  'last_error: timeout',
  '📋 Last error: timeout',
  '📉 Test error: 0.02, R2: 0.9',
  '📝 Failed to ship on time',
  'not_found: 3',
  'Rate limited: no',
  'Search failed to find a match',
  'No ID is required.',
  '/srv/a.txt: permission denied\n/srv/b.txt: hello',
  'Job failed',
  'Workflow execution failed',
  'Approval is required',
  'Missing tokens: 0',
  'Handle ENOENT: create the folder',
  '{"url":"https://a.example","status":404}',
  '{"error":{"code":0},"data":[1]}',
  '{"error":"0"}',
  '{"error":"No error"}',
  '{"error":{}}',
  '{"file":"a.ts","errors":[{"line":3}]}',
  '{"name":"deploy-7","status":"error"}',
  '{"status":"failed"}',
  '{"ok":false,"id":3}',
  '{"ID":4,"Error":"timeout"}',
  '{"Success":true,"Error":"ignored"}',
  '{"URL":"https://a.example","Status":404}',
  '{"valid":false,"error":"Expected a name"}',
  '{"code":"CREATED","message":"User created"}',
  '{"code":0,"message":"Cache not found, so it was built"}',
  '{"code":"W12","message":"Missing semicolon","line":3}',
  '{"result":{"error":"timeout"},"count":1}',
  '{"result":{"error":{"code":0}}}',
  '\x1b[32mNo errors\x1b[0m',
  ' '.repeat(5000),
  "Can't Stop - Red Hot Chili Peppers",
  `File not found is what a shell says when ${'a path is wrong, '.repeat(30)}`,
  '{"error":null,"rows":[]}',
  '{"error":"","errors":[]}',
  '{"success":true,"error":"ignored"}',
  '{"id":4,"status":"error","error":"timeout"}',
  '{"job":{"error":"timeout"},"status":200}',
  '{"note":"say \\"error\\": twice"}',
  '[{"error":"timeout"}]',
  `${'All is well. '.repeat(1e5)}Error: at the end`,
])('does not read as an error: %#', (words) => expect(readsAsError(text(words))).toBe(false));

const channels = async (kind?) => (await otel.calls(kind)).map(({ attributes }) => attributes['mcp.failure.channel']);

describe.each(SDKS)('on $name', (sdk) => {
  test.each([SpanKind.SERVER, SpanKind.CLIENT])(
    'a suspected result is fingerprinted, counted and loops, but stays a success (%i)',
    async (kind) => {
      const server = serverWith(sdk, { find: ({ flag }) => text('Error: no such table: orders', { isError: flag }) });
      const client = new sdk.Client(INFO);
      const ours = kind === SpanKind.SERVER ? instrumentMcpServer(server) : instrumentMcpClient(client);
      await connect(sdk, server, client);
      for (let n = 0; n < 3; n++) await call(client, 'find');
      expect(ours.getObservationState()).toMatchObject({
        toolOutcome: { success: 3, failure: 0 },
        unflaggedFailures: 3,
      });
      expect([await otel.total('mcp.tool.unflagged_failures'), await otel.total('mcp.tool.silent_failures')]).toEqual([
        3, 0,
      ]);
      await call(client, 'find', { flag: true });
      const [, , third, flagged] = await otel.calls(kind);
      expect(third.status.code).toBe(SpanStatusCode.UNSET);
      expect(third.attributes).toMatchObject({
        'mcp.request.outcome': 'success',
        'mcp.failure.channel': 'unflagged',
        'mcp.failure.fingerprint': flagged.attributes['mcp.failure.fingerprint'],
        'mcp.loop.kind': 'identical',
      });
    },
  );
});

async function callAll(results, options?, args?) {
  const server = instrumentMcpServer(serverWith(v1, { read: () => results.shift() }), options);
  const client = await connect(v1, server);
  while (results.length > 0) await call(client, 'read', args);
  return server;
}

test('structured content is read too', async () => {
  await callAll([
    { content: [], structuredContent: { success: false } },
    { content: [], structuredContent: { result: { Error: 'locked' } } },
    { content: [], structuredContent: { Success: false, ID: 3 } },
    { content: [], structuredContent: {} },
  ]);
  expect(await channels()).toEqual(['unflagged', 'unflagged', undefined, undefined]);
});

test('rows that come as one text each are no failure, though one such body alone or before a hint is', async () => {
  const texts = (...all) => ({ content: all.map((it) => ({ type: 'text', text: it })) });
  const row = (n) => JSON.stringify({ time: n, error: 'card declined' }, null, 2);
  await callAll([texts(row(1), row(2)), texts(row(1)), texts(row(1), '{"hint":"Try another card"}')]);
  expect(await channels()).toEqual([undefined, 'unflagged', 'unflagged']);
});

test('a tool that flags its failures, or hands back its argument, gets the benefit of the doubt', async () => {
  await callAll([text('Error: from a log'), failed('No such file'), text('Error: from a log')]);
  await callAll([text('Error: as given')], {}, { message: 'Error: as given' });
  expect(await channels()).toEqual(['unflagged', 'execution', undefined, undefined]);
});

test('a failure that the SDK flagged, or an argument in JSON, does not end the guess', async () => {
  const results = [() => Promise.reject(new TypeError('Broken')), () => text('Error: database is locked')];
  const client = await connect(v1, instrumentMcpServer(serverWith(v1, { read: () => results.shift()() })));
  while (results.length > 0) await call(client, 'read');
  await callAll([text('{\n  "error": "locked"\n}')], {}, { filter: '{\n  "a": 1\n}' });
  expect(await channels()).toEqual(['execution', 'unflagged', 'unflagged']);
});

describe('seen from a client', () => {
  async function channelsOf(results) {
    const server = serverWith(v1, { read: () => results.shift() });
    const client = await connect(v1, server, instrumentMcpClient(new v1.Client(INFO)));
    while (results.length > 0) await call(client, 'read');
    return channels(SpanKind.CLIENT);
  }

  test.each([
    ['Invalid path: it must be absolute', 'unflagged'],
    ['Error executing tool read: division by zero', 'unflagged'],
    ["Error calling tool 'read': division by zero", 'unflagged'],
    ["Tool 'read' execution failed: Broken", 'unflagged'],
    ["An error occurred invoking 'read'.", 'unflagged'],
    ['MCP error -32603: Broken', 'unflagged'],
    ["Cannot read properties of undefined (reading 'id')", 'unflagged'],
    ["'temp'", 'unflagged'],
    ["'NoneType' object has no attribute 'strip'", 'unflagged'],
    ['list index out of range', 'unflagged'],
    ['Upstream request timed out, please retry', 'unflagged'],
    ['No such file', undefined],
  ])('after the flagged reply %j, an error without the flag has the channel %s', async (words, channel) => {
    expect(await channelsOf([failed(words), text('Error: upstream is down')])).toEqual(['execution', channel]);
  });
});

test('isFailure has the last word, and unflaggedFailures: false stops the guess', async () => {
  const isFailure = jest.fn(
    ({ content }) => ({ 'Sold out': true, 'Error: fine': false, Expected: false })[content[0].text],
  );
  const server = await callAll([text('Sold out'), text('Error: fine'), text('Error: real'), failed('Expected')], {
    isFailure,
  });
  await callAll([text('Error: real')], { unflaggedFailures: false });
  expect(await channels()).toEqual(['execution', undefined, 'unflagged', undefined, undefined]);
  expect((await otel.calls()).map(({ attributes }) => attributes['error.type'])).toEqual([
    'tool_error',
    ...Array(4).fill(undefined),
  ]);
  expect(server.getObservationState().toolOutcome).toMatchObject({ success: 3, failure: 1 });
  expect(isFailure).toHaveBeenCalledWith(text('Sold out'), { toolName: 'read' });
});

test.each([
  [{ content: [], isError: true }, true],
  [failed('Internal server error'), true],
  [failed('Error executing tool read: '), true],
  [failed('An unexpected error occurred. Please try again later.'), true],
  [failed('An unexpected error occurred. Please contact support.'), true],
  [failed('Server error (500)'), true],
  [failed('{"error":"Internal server error"}'), true],
  [failed('Error: {"statusCode":500,"error":{"code":"INTERNAL_ERROR"},"requestId":"r7"}'), true],
  [{ content: [], isError: true, structuredContent: { success: false, error: 'Unknown error' } }, true],
  [failed('{"error":"Internal server error","detail":"The disk is full"}'), undefined],
  [failed('{"error":"Error","status":404}'), undefined],
  [failed('{"error":"Error","rateLimited":true}'), undefined],
  [failed('Internal server error: the disk is full'), undefined],
  [{ content: [], isError: true, structuredContent: { reason: 'full' } }, undefined],
])('the reply %j has mcp.failure.opaque = %s', async (result, opaque) => {
  await callAll([result]);
  expect((await otel.calls())[0].attributes['mcp.failure.opaque']).toBe(opaque);
});
