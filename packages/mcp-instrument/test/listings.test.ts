import { instrumentMcpServer } from '../src/index.js';
import { ask, call, connect, failed, lowLevelWith, SDKS, text } from './kit/sdks.js';
import { until, useTelemetry } from './kit/telemetry.js';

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

  test.each([
    ['Unknown tool: first', ['second'], 'protocol.not_found'],
    ['Unknown tool: first', ['first', 'second'], 'execution'],
    ['The disk is full', ['second'], 'execution'],
  ])('a tool that answers %j after a later listing of %j is filed under %s', async (answer, later, channel) => {
    const listings = [['first'], later];
    const server = lowLevelWith(sdk, {
      'tools/list': () => ({ tools: listings.shift().map((name) => tool(name)) }),
      'tools/call': () => failed(answer),
    });
    const client = await connect(sdk, instrumentMcpServer(server));
    while (listings.length > 0) await ask(client, 'tools/list');
    await call(client, 'first');
    const [{ name, attributes }] = await otel.calls();
    expect([name, attributes['mcp.failure.channel']]).toEqual(['tools/call first', channel]);
  });

  test('a process that sees only the last page takes no other tool for unknown', async () => {
    const client = await paged();
    await ask(client, 'tools/list', { cursor: 'next' });
    await call(client, 'first');
    expect(await called()).toEqual(['first']);
  });

  test('an empty cursor is not the end of a listing', async () => {
    const client = await paged('');
    await ask(client, 'tools/list');
    await call(client, 'second');
    await ask(client, 'tools/list', { cursor: '' });
    await call(client, 'third');
    expect(await called()).toEqual(['second', '_OTHER']);
  });

  test('a tool that never answers gets its name', async () => {
    const client = await connect(
      sdk,
      instrumentMcpServer(lowLevelWith(sdk, { 'tools/call': () => new Promise(() => {}) })),
    );
    await ask(client, 'tools/call', { name: 'hang' }, { timeout: 5 });
    await until(async () => (await called()).length > 0);
    expect(await called()).toEqual(['hang']);
  });

  /** A client of a server whose tool `find` takes what `schema` gives, and answers that its database is down. */
  async function tenant(schema) {
    const server = lowLevelWith(sdk, {
      'tools/list': () => ({ tools: [tool('find', { inputSchema: schema() })] }),
      'tools/call': () => failed('connect ECONNREFUSED 10.0.0.5:5432'),
    });
    const client = await connect(sdk, instrumentMcpServer(server, { instanceKey: 'k' }));
    await ask(client, 'tools/list');
    return { client, server };
  }
  const taking = (project) => ({ type: 'object', properties: { project: { enum: [project], title: undefined } } });
  const verdicts = async () =>
    (await otel.calls()).map(
      ({ attributes }) => attributes['mcp.failure.validation_paths'] ?? attributes['mcp.failure.category'],
    );

  test("a call is checked against another connection's schema only while all have seen the same", async () => {
    const ann = await tenant(() => taking('a'));
    await tenant(() => taking('a'));
    await call(ann.client, 'find', { project: 'x' });
    const bob = await tenant(() => taking('b'));
    for (const { client } of [ann, bob]) await call(client, 'find', { project: 'a' });
    expect(await verdicts()).toEqual([['project'], 'network', ['project']]);
  });

  test('after the server announces a change, its last listing blames no argument and rules out no tool', async () => {
    let project = 'a';
    const { client, server } = await tenant(() => taking(project));
    project = 'b';
    await server.sendToolListChanged();
    await call(client, 'find', { project: 'b' });
    await call(client, 'added');
    await ask(client, 'tools/list');
    await call(client, 'find', { project: 'a' });
    expect([await called(), await verdicts()]).toEqual([
      ['find', 'added', 'find'],
      ['network', 'network', ['project']],
    ]);
  });

  test('made-up names do not crowd out a tool that works, or one that keeps being called', async () => {
    const server = lowLevelWith(sdk, {
      'tools/call': ({ params }) => (params.name === 'works' ? text('ok') : failed('No')),
    });
    const client = await connect(sdk, instrumentMcpServer(server));
    for (let n = 0; n < 300; n++) await call(client, `guess${n}`);
    for (const name of ['works', 'fails', 'fails', 'fails']) await call(client, name);
    expect((await called()).slice(-5)).toEqual(['_OTHER', 'works', '_OTHER', '_OTHER', 'fails']);
  });

  test("a tool's calls have the hash of its definition, which a change moves", async () => {
    let description = 'One.';
    const handlers = { 'tools/list': () => ({ tools: [tool('a', { description })] }), 'tools/call': () => text('ok') };
    const client = await connect(sdk, instrumentMcpServer(lowLevelWith(sdk, handlers)));
    await call(client, 'a');
    for (description of ['One.', 'Two.']) {
      await ask(client, 'tools/list');
      await call(client, 'a');
    }
    const [{ attributes }] = await otel.events('mcp.tool.schema_drift.detected');
    expect((await otel.calls()).map((span) => span.attributes['mcp.tool.definition_hash'])).toEqual([
      undefined,
      attributes['mcp.tool.schema_drift.previous_hash'],
      attributes['mcp.tool.schema_drift.current_hash'],
    ]);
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
