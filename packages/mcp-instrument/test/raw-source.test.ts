import { z } from 'zod';
import { flush, instrumentMcpClient, instrumentMcpServer } from '../src/index.js';
import { Connection, Monitor, resolveConfig } from '../src/internal.js';
import { collectRecords } from './kit/records.js';
import { ask, call, failed, INFO, text } from './kit/sdks.js';
import { unregisterProviders, until } from './kit/telemetry.js';
import { serve, topology } from './kit/topologies.js';

const OPTIONS = {
  capture: { arguments: true, results: true },
  costTracking: { pricing: { house: { inputPer1M: 1e6, outputPer1M: 0 } }, budget: { perToolUsd: 1 } },
};
const PAID = { _meta: { model: 'house', usage: { input_tokens: 1, output_tokens: 4 } } };

async function converse(name, role) {
  const served = topology(name);
  const cancel = new AbortController();
  let pay;
  function make() {
    const server = new served.sdk.McpServer(INFO);
    pay = server.registerTool('pay', { inputSchema: z.object({ card: z.string() }) }, () => failed('Declined', PAID));
    server.registerTool('hello', {}, () => text('Hello'));
    server.registerTool('hang', {}, () => new Promise(() => cancel.abort()));
    server.registerTool('crash', {}, () => Promise.reject(new RangeError('Too far')));
    server.registerPrompt('greet', {}, () => ({ messages: [] }));
    return role === 'server' ? instrumentMcpServer(server, OPTIONS) : server;
  }
  const host = await serve(served, make);
  const { lines } = host;
  const client = await host.connect({ prepare: (it) => role === 'client' && instrumentMcpClient(it, OPTIONS) });
  await ask(client, 'tools/list');
  for (const card of ['visa', 'visa', 'visa', 4]) await call(client, 'pay', { card }, { threadId: 'ann' });
  for (const tool of ['hello', 'missing', 'crash']) await call(client, tool);
  await ask(client, 'prompts/list');
  await ask(client, 'prompts/get', { name: 'greet' });
  await ask(client, 'made/up');
  await ask(client, 'tools/call', { name: 'hang' }, { signal: cancel.signal });
  pay.update({ description: 'Pays.' });
  await ask(client, 'tools/list');
  await until(() => lines.some(([, line]) => line.includes('Pays.')));
  await flush();
  return lines;
}

const timeless = (records) =>
  JSON.parse(JSON.stringify(records, (key, value) => (/^(startedAt|durationMs|digest)$/.test(key) ? 0 : value)));

beforeEach(unregisterProviders);

describe.each(['v1 stdio', 'v2 stdio', 'v2 serveStdio, modern'])('on %s', (name) => {
  test.each(['server', 'client'] as const)("raw messages give an instrumented %s's records", async (role) => {
    const records = collectRecords();
    const lines = await converse(name, role);
    const instrumented = records.splice(0);

    const observer = new Monitor(resolveConfig(OPTIONS), role);
    const kind = role === 'server' ? 'stdio' : 'other';
    const connection = new Connection({ role, observer }, { kind, singlePeer: true });
    for (const [from, line] of lines) connection[from === role ? 'sent' : 'received'](JSON.parse(line));

    // The SDK answers a modern client's first question outside the connection.
    const comparable = (all) => all.filter(({ request }) => request.method !== 'server/discover');
    const lessThrown = (all) =>
      comparable(all).map((record) => (record.tool === 'crash' ? { ...record, failure: !!record.failure } : record));
    expect(timeless(lessThrown(records))).toEqual(timeless(lessThrown(instrumented)));
    expect(records.flatMap(({ findings }) => findings.filter((it) => !it.ongoing).map((it) => it.kind))).toEqual([
      'budget',
      'loop',
      'drift',
    ]);
    expect(structuredClone(instrumented)).toEqual(JSON.parse(JSON.stringify(instrumented)));
    const crash = instrumented.find(({ tool }) => tool === 'crash').failure.identity;
    expect(crash.errorClass).toBe(role === 'server' ? 'RangeError' : 'MCPToolError');
  });
});
