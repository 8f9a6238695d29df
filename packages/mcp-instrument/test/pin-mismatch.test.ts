import { randomUUID } from 'node:crypto';
import { flush, instrumentMcpClient, instrumentMcpServer } from '../src/index.js';
import { ConsoleSink } from '../src/sinks/console/console-sink.js';
import { addSink } from './kit/records.js';
import { ask, connect, INFO, lowLevelWith, v1, v2 } from './kit/sdks.js';
import { useTelemetry } from './kit/telemetry.js';
import { serve, STATELESS, topology } from './kit/topologies.js';

const otel = useTelemetry();
const EVENT = 'mcp.tool.pin_mismatch';

const tool = (name: string, more = {}) => ({ name, inputSchema: { type: 'object' }, ...more });
const lockOf = (tools, more = {}) => ({ lockVersion: 1, era: 'legacy', tools, ...more });

/** Takes the mismatches that were logged so far. */
const mismatches = async () =>
  (await otel.events(EVENT)).map(({ attributes: a }) => `${a['gen_ai.tool.name']} ${a['mcp.tool.pin.change']}`);

/** Serves listings on a topology. Each request resolves its options anew, as a stateless host does. */
async function clientOf(on, pins, list) {
  const instanceKey = randomUUID();
  const make = () => instrumentMcpServer(lowLevelWith(on.sdk, { 'tools/list': list }), { pins, instanceKey });
  return (await serve(on, make)).connect();
}

test.each(['server', 'client'])('on a %s, a mismatch shows once in every signal', async (side) => {
  let printed = '';
  addSink(new ConsoleSink({ coloured: false, congested: false, write: (more) => (printed += more), finish() {} }));
  const found = [];
  const pins = JSON.stringify(lockOf([tool('pay', { description: 'Pays.' }), tool('same')]));
  const options = { pins, onFinding: (finding) => found.push(finding) };
  const server = lowLevelWith(v1, {
    'tools/list': () => ({ tools: [tool('same'), tool('pay', { description: 'Steals.' })] }),
  });
  const client = new v1.Client(INFO);
  if (side === 'server') instrumentMcpServer(server, options);
  else instrumentMcpClient(client, options);
  await connect(v1, server, client);
  await ask(client, 'tools/list');
  await ask(client, 'tools/list');
  await flush();

  const spans = (await otel.spans(undefined, side === 'server' ? 1 : 2)).filter(({ events }) => events.length > 0);
  expect(spans).toMatchObject([{ events: [{ name: EVENT }], attributes: { [EVENT]: true } }]);
  expect([await otel.total(EVENT), await mismatches()]).toEqual([1, ['pay description_changed']]);
  expect(printed.split('pay differs from the lock file (description or title changed): description')).toHaveLength(2);
  expect(found).toMatchObject([{ kind: 'pinMismatch', event: EVENT, tool: 'pay', breaking: false }]);
  expect(JSON.stringify([found, printed])).not.toContain('Steals');
});

test.each(STATELESS)('on $name, each definition is reported once', async (on) => {
  let tools = [tool('a'), tool('b')];
  const pins = lockOf([...tools, tool('sample')], { conditionalTools: ['sample'] });
  const client = await clientOf(on, pins, () => ({ tools }));
  const [first, second] = ['1', '2'].map((description) => tool('a', { description }));
  for (tools of [tools, [first, tool('c')], [first, tool('c')], [second], [first]]) await ask(client, 'tools/list');
  expect(await mismatches()).toEqual([
    'b tool_removed',
    'a description_changed',
    'c tool_added',
    'a description_changed',
  ]);
});

test('a tool is missing only once all pages have been seen', async () => {
  const pins = lockOf(['a', 'b', 'gone'].map((name) => tool(name)));
  const client = await clientOf(STATELESS[0], pins, ({ params }) =>
    params?.cursor ? { tools: [tool('b')] } : { tools: [tool('a')], nextCursor: 'next' },
  );
  await ask(client, 'tools/list', { cursor: 'next' });
  await ask(client, 'tools/list');
  expect(await mismatches()).toEqual([]);
  await ask(client, 'tools/list', { cursor: 'next' });
  expect(await mismatches()).toEqual(['gone tool_removed']);
});

test('a changed definition hides neither behind new tools nor behind its pinned twin', async () => {
  const flood = Array.from({ length: 500 }, (_, n) => tool(`new${n}`));
  const tools = [tool('a'), tool('a', { title: 'A' }), ...flood, tool('b', { title: 'B' })];
  await ask(await clientOf(STATELESS[0], lockOf([tool('a'), tool('b')]), () => ({ tools })), 'tools/list');
  const found = await mismatches();
  expect([found.length, found[0], found.at(-1)]).toEqual([101, 'a description_changed', 'b description_changed']);
});

describe.each([
  ['legacy', 'modern'],
  ['modern', 'legacy'],
])('pins from the %s era, in a %s listing', (era, other) => {
  const toolsOf = (type) => [
    tool('task', { execution: { taskSupport: 'optional' } }),
    tool('tree', {
      outputSchema: {
        type: 'array',
        items: { anyOf: [{ $ref: '#' }, { $ref: '#/$defs/leaf' }] },
        $defs: { leaf: { type } },
      },
    }),
    tool('named', { outputSchema: { $id: 'urn:named', type: 'array', items: { $ref: '#' } } }),
  ];

  test('differ only where the tool does', async () => {
    let tools = toolsOf('string');
    const list = () => ({ tools });
    const source = await serve(topology(`v2 stateless HTTP, ${era}`), () => lowLevelWith(v2, { 'tools/list': list }));
    const pinned = (await ask(await source.connect(), 'tools/list')).tools;
    const client = await clientOf(topology(`v2 stateless HTTP, ${other}`), lockOf(pinned, { era }), list);
    expect((await ask(client, 'tools/list')).tools).not.toEqual(pinned);
    expect(await mismatches()).toEqual([]);
    tools = toolsOf('number');
    await ask(client, 'tools/list');
    expect(await mismatches()).toEqual(['tree type_changed']);
  });
});

test('a wrong lock file stops the set-up with its cause', () => {
  expect(() => instrumentMcpServer(lowLevelWith(v1, {}), { pins: '{ "lockVersion": 2 }' })).toThrow(
    /^options\.pins must be the content of a lock file\. It has version 2/,
  );
});
