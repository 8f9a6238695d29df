import { instrumentMcpServer } from '../src/index.js';
import { ask, call, connect, lowLevelWith, SDKS, text } from './kit/sdks.js';
import { useTelemetry } from './kit/telemetry.js';

const otel = useTelemetry();

const tool = (name, more = {}) => ({ name, inputSchema: { type: 'object' }, ...more });

describe.each(SDKS)('on $name', (sdk) => {
  /** A client of a server that has the tools `first` and `second`, on a page each. */
  function paged(cursor = 'next') {
    const server = lowLevelWith(sdk, {
      'tools/list': ({ params }) =>
        params?.cursor === cursor ? { tools: [tool('second')] } : { tools: [tool('first')], nextCursor: cursor },
      'tools/call': () => text('ok'),
    });
    return connect(sdk, instrumentMcpServer(server));
  }
  const called = async () => (await otel.calls()).map(({ name }) => name.split(' ')[1]);

  test('a tool is not taken for unknown before a listing has reached its last page', async () => {
    const client = await paged();
    await ask(client, 'tools/list');
    await call(client, 'second');
    await ask(client, 'tools/list', { cursor: 'next' });
    await call(client, 'third');
    expect(await called()).toEqual(['second', '_OTHER']);
  });

  test("where two tools change in different ways, each event has its own type and the span's is multiple", async () => {
    let tools = [tool('a', { description: 'One.' }), tool('b')];
    const client = await connect(sdk, instrumentMcpServer(lowLevelWith(sdk, { 'tools/list': () => ({ tools }) })));
    await ask(client, 'tools/list');
    tools = [tool('a', { description: 'Two.' })];
    await ask(client, 'tools/list');
    const span = (await otel.spans('tools/list'))[1];
    const verdict = ({ attributes }) => ['type', 'breaking'].map((key) => attributes[`mcp.tool.schema_drift.${key}`]);
    expect([span, ...span.events].map(verdict)).toEqual([
      ['multiple', true],
      ['description_changed', false],
      ['tool_removed', true],
    ]);
  });
});
