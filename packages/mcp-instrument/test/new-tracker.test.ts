// Adds a tracker as docs/architecture.md says: by an entry in the list, and a row of names.

jest.mock('../../trackers/src/list.js', () => {
  const { andThen, check } = require('@x/registry');
  const pool = { name: 'popular', maxKeys: 100, ttlMs: 60_000 };
  const popular = {
    option: { name: 'popularity', checks: { calls: check.integer(1) } },
    configure: ({ calls = 3 }) => ({ calls }),
    onCall: ({ tool }, settings, { store }) =>
      andThen(store.add(pool, tool.name, 1), (calls) =>
        calls === settings.calls ? [{ kind: 'popular', tool: tool.label, calls }] : [],
      ),
  };
  return { TRACKERS: [...jest.requireActual('../../trackers/src/list.js').TRACKERS, popular] };
});

jest.mock('../../otel-attributes/src/findings.js', () => {
  const popular = {
    event: 'toy.popular',
    attributes: { calls: 'toy.calls' },
    counter: { name: 'toy.popular.count', unit: '{tool}', description: 'Popular tools.', labels: ['gen_ai.tool.name'] },
    flag: 'toy.is_popular',
    marks: ['toy.calls'],
    title: 'HOT',
    sentence: ({ tool, calls }) => `${tool} was called ${calls} times`,
  };
  return { FINDINGS: { ...jest.requireActual('../../otel-attributes/src/findings.js').FINDINGS, popular } };
});

// An import would run before the mocks above are in place.
const { instrumentMcpServer } = require('../src/index.js');
const { ConsoleSink } = require('../src/sinks/console/console-sink.js');
const { addSink } = require('./kit/records.js');
const { call, connect, serverWith, text, v1 } = require('./kit/sdks.js');
const { useTelemetry } = require('./kit/telemetry.js');

const otel = useTelemetry();

async function callThreeTimes(options) {
  const client = await connect(v1, instrumentMcpServer(serverWith(v1, { hello: () => text('Hello') }), options));
  for (let n = 0; n < 3; n++) await call(client, 'hello');
  return otel.calls();
}

test("a new tracker's finding reaches the span, a counter, a log event and the console", async () => {
  let printed = '';
  addSink(new ConsoleSink({ coloured: false, congested: false, write: (more) => (printed += more), finish() {} }));
  const spans = await callThreeTimes({ popularity: { calls: 2 } });

  const attributes = { 'gen_ai.tool.name': 'hello', 'toy.calls': 2 };
  expect(spans.map((span) => span.attributes['toy.is_popular'])).toEqual([undefined, true, undefined]);
  expect(spans[1]).toMatchObject({ attributes, events: [{ name: 'toy.popular', attributes }] });
  expect(await otel.series('toy.popular.count')).toEqual([{ labels: { 'gen_ai.tool.name': 'hello' }, value: 1 }]);
  expect(await otel.events('toy.popular')).toMatchObject([{ severityText: 'WARN', attributes }]);
  expect(printed).toMatch(/>> HOT +hello was called 2 times\n/);
});

test('its option has a default, is checked, and turns it off', async () => {
  await expect(callThreeTimes({ popularity: { calls: 0 } })).rejects.toThrow('options.popularity.calls must be');
  await callThreeTimes({ popularity: false });
  expect(await otel.total('toy.popular.count')).toBe(0);
  expect((await callThreeTimes({})).at(-1).attributes['toy.calls']).toBe(3);
});
