import { startCollector } from '../../packages/mcp-instrument/test/export/kit/collector.js';
import { v1, v2 } from '../../packages/mcp-instrument/test/kit/sdks.js';
import { read, snippets } from '../kit/folders.js';
import { describeWith, NODE22 } from '../kit/programs.js';
import { until } from '../kit/until.js';
import { installProject, PAGE } from './project.js';

jest.setTimeout(600_000);

/** One call that succeeds, and then a retry loop. */
const AMOUNTS = [5, 500, 500, 500];
const CALL = 'tools/call charge';
const WARNING = /OTEL_MCP_[A-Z_]+/;

const commandWith = (word) =>
  snippets(PAGE, 'sh')
    .flatMap((block) => block.split('\n'))
    .find((line) => line.includes(word));
const fileOf = (name) =>
  [...snippets(PAGE, 'js'), ...snippets(PAGE, 'ts')].find((code) => code.startsWith(`// ${name}`));

/** The spans of MCP requests, whoever made them. Next adds others, for its routes. */
const requestSpans = (otel) => otel.records('traces').filter(({ attributes }) => attributes['mcp.method.name']);
const namesOf = (spans) => spans.map(({ name }) => name).sort();

/** What each call's span says of its failure: the class, and whether it completes a loop. */
const verdicts = (otel) =>
  requestSpans(otel)
    .filter(({ name }) => name === CALL)
    .map(({ attributes }) => [attributes['mcp.failure.error_class'], attributes['mcp.loop.kind']]);
const loopOf = (errorClass) => [
  [undefined, undefined],
  [errorClass, undefined],
  [errorClass, undefined],
  [errorClass, 'identical'],
];

/** Charges each amount as one conversation. Gives the span name of each request that the server accepted. */
async function shopWith(sdk, url: string, options = {}) {
  const accepted = [];
  async function noting(input, init) {
    const response = await fetch(input, init);
    const { id, method, params } = JSON.parse(init?.body ?? '{}');
    if (response.ok && method && id !== undefined) accepted.push([method, params?.name].filter(Boolean).join(' '));
    return response;
  }
  const client = new sdk.Client({ name: 'buyer', version: '1.0.0' }, options);
  await client.connect(new sdk.HttpClientTransport(new URL(url), { fetch: noting }));
  await client.listTools();
  for (const amount of AMOUNTS) {
    const result = await client.callTool({ name: 'charge', arguments: { amount }, _meta: { threadId: sdk.name } });
    expect(result.isError ?? false).toBe(amount > 100);
  }
  await client.close();
  return accepted;
}

test('the page names the versions that are tested', () => {
  const { dependencies } = JSON.parse(read('test/frameworks/package.json'));
  const rows = [...read(PAGE).matchAll(/^\| \[(.*?)\].*?\| (.*?) +\|/gm)];
  const named = rows.flatMap(([, title, cell]) =>
    cell.split(', ').map((entry) => {
      const [, name = title === 'Nest' ? '@nestjs/core' : title.toLowerCase(), minor] = /(?:`(.*)` )?(.*)/.exec(entry);
      return [name, minor];
    }),
  );
  expect(rows).toHaveLength(9);
  expect(named).toEqual(named.map(([name]) => [name, dependencies[name].replace(/\.\d+$/, '')]));
});

describeWith(NODE22, 'the recipes', () => {
  let project: Awaited<ReturnType<typeof installProject>>;
  beforeAll(async () => void (project = await installProject()));

  /** The page's proxy command, for a server that is up. The proxy gets a free port of its own. */
  const proxyFor = ({ url }) => `${commandWith('proxy').replace('$PORT', new URL(url).port)} --port $PORT`;

  async function expectServerToBeSeen(command: string, { errorClass = 'RangeError', beforeStop = undefined } = {}) {
    const otel = await startCollector();
    // With this delay, only a flush or the exit sends spans.
    const server = await project.serve(command, { ...otel.env, OTEL_MCP_BSP_SCHEDULE_DELAY: '600000' });
    const requests = [
      ...(await shopWith(v1, server.url)),
      ...(await shopWith(v2, server.url, { versionNegotiation: { mode: 'auto' } })),
    ];
    await beforeStop?.(otel, requests);
    expect(await server.stop()).not.toMatch(WARNING);
    expect(namesOf(requestSpans(otel))).toEqual(requests.sort());
    expect(verdicts(otel)).toEqual([...loopOf(errorClass), ...loopOf(errorClass)]);
  }

  describe('a server gives one span for each request, the real error and the loop', () => {
    test.each([
      ['Express', 'node express.js'],
      ['Hono', 'node hono.js'],
      ['Nest', 'node nest.js'],
      ['fastmcp', commandWith('fastmcp.js')],
    ])('on %s', (_, command) => expectServerToBeSeen(command));

    test('on fastmcp with sessions', () => {
      project.write('sessions.js', fileOf('fastmcp.js').replace('stateless: true', 'stateless: false'));
      return expectServerToBeSeen(commandWith('fastmcp.js').replace('fastmcp.js', 'sessions.js'));
    });

    test('on Next, which exports after each reply', async () => {
      await project.run('next build');
      await expectServerToBeSeen('next start --hostname 127.0.0.1', {
        beforeStop: (otel, requests) => until(() => requestSpans(otel).length >= requests.length),
      });
    });
  });

  test('the proxy gives mcp-use one span for each request, and the loop', async () => {
    const server = await project.serve('node mcp-use.js');
    await expectServerToBeSeen(proxyFor(server), { errorClass: 'MCPToolError' });
  });

  const script = { AMOUNTS: JSON.stringify(AMOUNTS) };

  test.each(['ai-sdk', 'openai-agents', 'langchain'])(
    "an agent on %s gives one span for each request, which is the parent of the server's",
    async (name) => {
      const [near, far] = [await startCollector(), await startCollector()];
      const server = await project.serve('node express.js', far.env);
      const printed = await project.run(`node agents/${name}.mjs`, { ...near.env, ...script, MCP_URL: server.url });
      await server.stop();
      expect(printed).not.toMatch(WARNING);
      const ids = (otel, key) => requestSpans(otel).map((span) => `${span.name} ${span[key]}`);
      expect(ids(near, 'spanId').sort()).toEqual(ids(far, 'parentSpanId').sort());
      expect(verdicts(near)).toEqual(loopOf('MCPToolError'));
    },
  );

  test('a call that the AI SDK aborts is cancelled, or an error if it timed out', async () => {
    const otel = await startCollector();
    const server = await project.serve('node express.js');
    await project.run('node agents/ai-sdk-giving-up.mjs', { ...otel.env, MCP_URL: server.url });
    const calls = requestSpans(otel).filter(({ name }) => name === CALL);
    expect(calls.map(({ attributes }) => [attributes['mcp.request.outcome'], attributes['error.type']])).toEqual([
      ['cancelled', undefined],
      ['error', 'timeout'],
    ]);
  });

  describe("the command sees an agent on OpenAI's own classes", () => {
    test('by proxy', async () => {
      const [near, far] = [await startCollector(), await startCollector()];
      const server = await project.serve('node express.js', far.env);
      const proxy = await project.serve(proxyFor(server), near.env);
      await project.run(`node agents/openai-built-in.mjs ${proxy.url}`, script);
      await Promise.all([proxy.stop(), server.stop()]);
      expect(namesOf(requestSpans(near))).toEqual(namesOf(requestSpans(far)));
      expect(verdicts(near).map(([errorClass]) => errorClass)).toEqual(loopOf('MCPToolError').map(([each]) => each));
    });

    test('by run', async () => {
      const otel = await startCollector();
      const command = 'mcp-instrument run -- node agents/stdio-shop.mjs';
      await project.run(`node agents/openai-built-in.mjs ${command}`, { ...otel.env, ...script });
      expect(verdicts(otel)).toEqual(loopOf('MCPToolError'));
    });
  });
});
