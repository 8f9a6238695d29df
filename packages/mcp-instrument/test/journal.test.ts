import { readdirSync, rmSync, symlinkSync, truncateSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ElicitRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { emptyFolder } from '../../../test/kit/folders.js';
import { flush, instrumentMcpClient, instrumentMcpServer } from '../src/index.js';
import { callsIn, entriesIn, newFolder, textIn, write } from './kit/journals.js';
import { ask, call, connect, failed, INFO, lowLevelWith, serverWith, text, v1 } from './kit/sdks.js';
import { until, useTelemetry } from './kit/telemetry.js';
import { serve, topology } from './kit/topologies.js';

const otel = useTelemetry();

test('an uncaught exception is in it once, with the server that it ended', async () => {
  const folder = newFolder();
  await write(folder, [1, 'crash']).ended;
  expect(entriesIn(folder).filter(({ type }) => type === 'late')).toMatchObject([
    { version: '1', findings: [{ message: 'The server crashed on an uncaught TypeError, with exit code 1' }] },
  ]);
});

test('entries reach the disk by themselves, so kill -9 finds them written', async () => {
  const folder = emptyFolder().path;
  const { child, ended } = write(folder, [30, 'stay']);
  await until(() => readdirSync(folder).some((name) => textIn(folder, name).split('"tools/call"').length > 30));
  child.kill('SIGKILL');
  await ended;
  expect(callsIn(folder)).toHaveLength(30);
});

test.each([
  ['a disk that fills up', () => newFolder(), 'ulimit -f 20;'],
  ["a folder that can't be made", () => join(emptyFolder({ file: '' }).path, 'file', 'journal'), ''],
])('%s is one warning, and every call is answered', async (_, folderOf, limit) => {
  const { code, stdout, stderr } = await write(folderOf(), [3000, 'end'], limit).ended;
  expect([code, stdout, stderr.match(/OTEL_MCP_\w+/g)]).toEqual([0, '3000\n', ['OTEL_MCP_JOURNAL_FAILED']]);
});

async function callOnce(journal) {
  const client = await connect(v1, instrumentMcpServer(serverWith(v1, { ok: () => text('ok') }), { journal }));
  await call(client, 'ok');
  await flush();
  return client;
}

test('it keeps 7 days and 256 MB, and deletes only files of its own', async () => {
  const folder = emptyFolder().path;
  const own = (n, version = 1) => `mcp-journal-v${version}-1700000000000-0000000${n}.jsonl`;
  const files = [
    [own(1), 8, 1, false],
    [own(2), 6, 100, false],
    [own(3), 5, 100, true],
    [own(4), 4, 100, true],
    [own(5, 2), 9, 300, true],
    ['notes.jsonl', 9, 300, true],
    [`${own(6)}.bak`, 9, 1, true],
  ] as const;
  for (const [name, days, megabytes] of files) {
    const [path, time] = [join(folder, name), Date.now() / 1000 - days * 86_400];
    writeFileSync(path, '');
    truncateSync(path, megabytes << 20);
    utimesSync(path, time, time);
  }
  symlinkSync('notes.jsonl', join(folder, own(7)));
  await callOnce(folder);
  const left = readdirSync(folder);
  expect(files.map(([name]) => left.includes(name))).toEqual(files.map(([, , , stays]) => stays));
  expect(left).toContain(own(7));
});

test('it goes on after its folder has been deleted, and takes the folder from OTEL_MCP_JOURNAL', async () => {
  const folder = newFolder();
  process.env.OTEL_MCP_JOURNAL = ` "${folder}/" `;
  const client = await callOnce(undefined).finally(() => delete process.env.OTEL_MCP_JOURNAL);
  rmSync(folder, { recursive: true });
  await call(client, 'ok');
  await flush();
  expect([callsIn(folder).length, otel.warnings()]).toEqual([1, []]);
});

test('on stateless HTTP, all servers share one file, which holds each definition and listing once', async () => {
  const journal = newFolder();
  const on = topology('v2 stateless HTTP, modern');
  const served = await serve(on, () =>
    instrumentMcpServer(serverWith(on.sdk, { ok: () => text('ok') }), { instanceKey: 'k', journal }),
  );
  const client = await served.connect();
  for (let n = 0; n < 3; n++) await ask(client, 'tools/list');
  await flush();
  expect(readdirSync(journal)).toHaveLength(1);
  expect(entriesIn(journal).filter(({ type }) => type !== 'request')).toMatchObject([
    { type: 'definition', server: 'shop', version: '1.0.0', definition: { name: 'ok' } },
    { type: 'listing', complete: true },
  ]);
});

test.each(['zebrafish', 'Okapi', 'MARK_7f3a', 'quiet harbour'])(
  'the marker %j never reaches it, also where an error echoes it',
  async (marker) => {
    const journal = newFolder();
    const sentences = [
      (it) => `Could not subscribe to ${it}`,
      (it) => `Unknown field: ${it}`,
      (it) => `column "${it}" does not exist`,
      (it) => `${it.toUpperCase()} went wrong near table_${it}_old`,
    ];
    const echo = ({ n, how }) => {
      const words = sentences[n](marker);
      if (how === 'throw') throw new Error('Wrapped', { cause: new Error(words) });
      return how === 'flag' ? failed(words) : text(how === 'unflagged' ? `Error: ${words}` : marker);
    };
    function make() {
      const server = serverWith(v1, { echo });
      server.registerTool('strict', { inputSchema: z.strictObject({}) }, () => text(''));
      return instrumentMcpServer(server, { instanceKey: 'k', journal });
    }
    const served = await serve(topology('v1 stateless HTTP'), make);
    const routes = [
      { args: { deep: [{ note: `About ${marker} and more` }] }, prepare: (it) => instrumentMcpClient(it, { journal }) },
      { headers: { 'x-api-key': marker } },
      { auth: { extra: { sub: marker } } },
      { meta: { threadId: marker, callId: marker } },
    ];
    for (const { args, meta, ...route } of routes) {
      const client = await served.connect(route);
      for (const how of ['throw', 'flag', 'unflagged', 'succeed']) {
        for (const n of sentences.keys()) await call(client, 'echo', { n, how, ...args }, meta);
      }
      await call(client, 'strict', { [marker]: 1 });
      await ask(client, 'resources/read', { uri: `note://${marker}` });
    }
    await flush();
    const kept = JSON.stringify(entriesIn(journal));
    expect(kept).toContain('"message":"Could not subscribe to <*>"');
    expect(
      kept.match(
        new RegExp(
          `.{0,60}(${marker
            .split(/[ _]/)
            .filter((it) => it.length > 3)
            .join('|')})\\b.{0,20}`,
          'gi',
        ),
      ),
    ).toBeNull();
  },
);

test.each([
  [text('{"ok":false,"note":"zebrafinch leaves tomorrow"}'), undefined],
  [text('{"error":{"message":"Locked"},"data":"zebrafinch"}'), 'Locked'],
  [{ content: [], structuredContent: { error: 'Locked', data: 'zebrafinch' } }, 'Locked'],
  [text('Error: the disk is full\nzebrafinch logged in'), 'Error: the disk is full'],
  [text("[Errno 2] No such file or directory: 'zebrafinch'"), '[Errno 2] No such file or directory: <*>'],
  [failed('No tmpokapis or quagg here'), 'No <*> or <*> here'],
  [failed('No mullerson or strasse here'), 'No <*> or <*> here'],
])('of %j it keeps only the words of the error', async (result, message) => {
  const journal = newFolder();
  const client = await connect(v1, instrumentMcpServer(serverWith(v1, { read: () => result }), { journal }));
  await call(client, 'read', { a: 'okapi', b: 'quagga', c: 'Müllerson, Straße' });
  await flush();
  const [{ failure }] = callsIn(journal);
  expect([failure.fingerprint, failure.message || undefined]).toEqual([expect.any(String), message]);
});

test('the names of a tool and its arguments stay in a message, but not a name that the caller made up', async () => {
  const journal = newFolder();
  const tools = [{ name: 'get_ticket', inputSchema: { type: 'object', properties: { queue_id: {} } } }];
  const server = lowLevelWith(v1, {
    'tools/list': () => ({ tools }),
    'tools/call': () => failed('get_ticket refused: the ticket left its queue for zebrafinch'),
  });
  const client = await connect(v1, instrumentMcpServer(server, { journal }));
  await client.listTools();
  await call(client, 'get_ticket', { queue_id: 7, ticket_zebrafinch: 1 });
  await flush();
  expect(callsIn(journal)[0].failure.message).toBe('get_ticket refused: the ticket left its queue for <*>');
});

test("a user's answer to an elicitation does not reach it through an error", async () => {
  const journal = newFolder();
  const requestedSchema = { type: 'object', properties: { pet: { type: 'string' } } };
  async function find() {
    const { content } = await server.server.elicitInput({ message: 'Which?', requestedSchema });
    return failed(`no record for ${content.pet} here`);
  }
  const server = instrumentMcpServer(serverWith(v1, { find }), { journal });
  const client = new v1.Client(INFO, { capabilities: { elicitation: {} } });
  client.setRequestHandler(ElicitRequestSchema, () => ({ action: 'accept', content: { pet: 'zebrafinch' } }));
  await call(await connect(v1, server, client), 'find');
  await flush();
  expect(callsIn(journal)[0].failure.message).toBe('no record for <*> here');
});

test('pages are put together, and a server keeps a name with punctuation in it', async () => {
  const journal = newFolder();
  const server = new v1.McpServer({ name: "Bob's Notes & Tides", version: '1' }, { capabilities: { tools: {} } });
  server.server.setRequestHandler(ListToolsRequestSchema, ({ params }) => ({
    tools: [{ name: params.cursor ?? 'a', inputSchema: { type: 'object' } }],
    nextCursor: params.cursor ? undefined : 'b',
  }));
  const client = await connect(v1, instrumentMcpServer(server, { journal }));
  for (const params of [{}, { cursor: 'b' }]) await ask(client, 'tools/list', params);
  await flush();
  expect(entriesIn(journal).filter(({ type }) => type === 'listing')).toMatchObject([
    { server: "Bob's Notes & Tides", complete: false, tools: { length: 1 } },
    { complete: true, tools: { length: 2 } },
  ]);
});

// A command and a server of different releases pair their entries by this value, so it is part of the format.
test("a request's id has the same tag in every release", async () => {
  const journal = newFolder();
  const client = await connect(v1, instrumentMcpServer(serverWith(v1, { read: () => text('ok') }), { journal }));
  for (let n = 0; n < 2; n++) await call(client, 'read');
  await flush();
  expect(callsIn(journal).map(({ idTag }) => idTag)).toEqual([8317, 603]);
});
