import { flush, instrumentMcpServer } from '@x/mcp-instrument';
import { ask, connect, lowLevelWith, serverWith, text, v1 } from '../../../packages/mcp-instrument/test/kit/sdks.js';
import { serve, STATELESS } from '../../../packages/mcp-instrument/test/kit/topologies.js';
import { emptyFolder } from '../../../test/kit/folders.js';
import { ToolHistory } from '../src/journal/history.js';
import { MergedReader } from '../src/journal/merged.js';

async function changesIn(journal) {
  await flush();
  const history = new ToolHistory();
  new MergedReader(journal).read((it) => (it.type === 'listing' || it.type === 'definition') && history.add(it));
  return history.compare().changes.map(({ tool, type }) => `${tool} ${type}`);
}

test('a tool that loads after the first listing is not missed in the next run', async () => {
  const journal = emptyFolder().path;
  for (const waitsForIt of [true, false]) {
    const server = instrumentMcpServer(serverWith(v1, { early: () => text('ok') }), { journal });
    const client = await connect(v1, server);
    await ask(client, 'tools/list');
    if (!waitsForIt) break;
    server.registerTool('late', {}, () => text('ok'));
    await ask(client, 'tools/list');
  }
  expect(await changesIn(journal)).toEqual([]);
});

test.each(STATELESS)('$name: the journal shows a tool that left a paged listing, and no other', async (on) => {
  const journal = emptyFolder().path;
  let names = [...'abcdef'];
  function page({ params }) {
    const from = Number(params?.cursor ?? 0);
    const tools = names.slice(from, from + 2).map((name) => ({ name, inputSchema: { type: 'object' } }));
    return { tools, nextCursor: from + 2 < names.length ? String(from + 2) : undefined };
  }
  const make = () => instrumentMcpServer(lowLevelWith(on.sdk, { 'tools/list': page }), { journal, schemaDrift: false });
  const client = await (await serve(on, make)).connect();
  async function changesAfter(...cursors) {
    for (const cursor of cursors) await ask(client, 'tools/list', cursor ? { cursor: String(cursor) } : {});
    return changesIn(journal);
  }
  // Whole, then two clients at once, a page left out, the last page alone, and a listing that is given up.
  expect(await changesAfter(0, 2, 4, 0, 0, 2, 2, 4, 4, 0, 4, 4, 0)).toEqual([]);
  names = [...'acdef'];
  expect(await changesAfter(0, 2)).toEqual([]);
  expect(await changesAfter(4)).toEqual(['b tool_removed']);
});
