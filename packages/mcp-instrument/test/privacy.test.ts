import { z } from 'zod';
import { instrumentMcpClient, instrumentMcpServer, recordError, recordUsage } from '../src/index.js';
import { collectRecords } from './kit/records.js';
import { ask, call, connect, failed, SDKS, serverWith, text, v1 } from './kit/sdks.js';
import { useTelemetry } from './kit/telemetry.js';
import { serve, TOPOLOGIES } from './kit/topologies.js';

const otel = useTelemetry();

function secretive(sdk, options?) {
  const server = serverWith(sdk, {
    echo: (args) => text(JSON.stringify(args), { _meta: { note: 'SECRET meta' } }),
    soft: () => failed('SECRET card 4111 declined'),
    hard: () => Promise.reject(new Error('SECRET card 4111 lost', { cause: new Error('SECRET cause') })),
    unflagged: () => text('Error: SECRET card 4111 declined'),
    leaky: () => text(`SECRET ghp_${'SECRET'.repeat(6)}`),
    caught: () => (
      recordError(new Error('SECRET')),
      recordUsage({ model: 'a SECRET', usage: { input_tokens: 1 } }),
      text('SECRET')
    ),
    plain: () => Promise.reject({ name: 'SECRET name here', code: 'SECRET', message: 'SECRET' }),
  });
  server.registerTool('typed', { description: 'SECRET', inputSchema: z.strictObject({ n: z.enum(['SECRET']) }) }, () =>
    text(''),
  );
  server.registerResource('doc', 'file:///SECRET', {}, () => ({
    contents: [{ uri: 'file:///SECRET', text: 'SECRET' }],
  }));
  return instrumentMcpServer(server, options);
}

test.each(TOPOLOGIES)('by default no content leaves a server or client on $name', async (on) => {
  const findings = [];
  const records = collectRecords();
  const options = {
    instanceKey: 'SECRET',
    callerId: () => 'SECRET',
    secretDetection: true,
    maxResultSize: 20,
    onFinding: (it) => findings.push(it),
  };
  const served = await serve(on, () => secretive(on.sdk, options));
  const headers = { 'x-api-key': 'SECRET', 'user-agent': 'SECRET', baggage: 'k=SECRET' };
  const client = await served.connect({ headers, auth: { extra: { sub: 'SECRET' } }, prepare: instrumentMcpClient });
  await ask(client, 'tools/list');
  for (const tool of [
    'echo',
    'soft',
    'soft',
    'soft',
    'hard',
    'plain',
    'typed',
    'SECRET',
    'unflagged',
    'leaky',
    'caught',
    ...Array(5).fill('echo'),
  ]) {
    await call(client, tool, { SECRET: 'SECRET' }, { SECRET: 'SECRET', 'openai/session': 'SECRET' });
  }
  for (const uri of ['file:///SECRET', 'file:///SECRET2']) await ask(client, 'resources/read', { uri });
  await ask(client, 'prompts/get', { name: 'SECRET' });
  const everything = (await otel.everything()) + JSON.stringify([findings, records]);
  for (const shown of ['identical', 'repeat', 'unflagged', 'github_token', 'oversized', 'validation_paths']) {
    expect(everything).toContain(shown);
  }
  expect(everything.match(/.{0,80}SECRET.{0,40}/g)).toBeNull();
});

describe.each(SDKS)('on $name', (sdk) => {
  async function recorded(options, tool, args?) {
    await call(await connect(sdk, secretive(sdk, options)), tool, args);
    const { attributes, events, status } = (await otel.calls()).at(-1);
    return {
      attributes,
      exception: events.find(({ name }) => name === 'exception')?.attributes,
      message: status.message,
    };
  }

  test('an exception event holds the type only, and an isError result has none', async () => {
    expect((await recorded({}, 'hard')).exception).toEqual({ 'exception.type': 'Error' });
    expect((await recorded({}, 'soft')).exception).toBeUndefined();
  });

  test.each(['soft', 'hard'])('normalized adds the masked message of a %s failure', async (tool) => {
    const { exception, message } = await recorded({ errorRecording: 'normalized' }, tool);
    expect(exception).toEqual({ 'exception.type': expect.any(String), 'exception.message': message });
    expect(message).toMatch(/card/);
    expect(await otel.everything()).not.toContain('card 4111');
  });

  test('full adds the raw message and stack, to the log event too', async () => {
    expect((await recorded({ errorRecording: 'full' }, 'soft')).message).toBe('SECRET card 4111 declined');
    const { exception } = await recorded({ errorRecording: 'full' }, 'hard');
    expect(exception['exception.message']).toBe('SECRET card 4111 lost');
    expect(exception['exception.stacktrace']).toContain('privacy.test.ts');
    expect((await otel.events('mcp.request.finished')).at(-1).attributes).toMatchObject(exception);
  });

  test('each part of capture adds its own attribute and no other', async () => {
    const content = async (capture) => {
      const client = await connect(sdk, secretive(sdk, { capture }));
      await call(client, 'echo', { a: [1, 'two', null], b: { c: true } });
      await ask(client, 'resources/read', { uri: 'file:///SECRET' });
      const attributes = Object.assign({}, ...(await otel.spans()).slice(-2).map((span) => span.attributes));
      return ['gen_ai.tool.call.arguments', 'gen_ai.tool.call.result', 'mcp.resource.uri'].map(
        (key) => attributes[key],
      );
    };
    const args = '{"a":[1,"two",null],"b":{"c":true}}';
    expect(await content({ arguments: true })).toEqual([args, undefined, undefined]);
    expect(await content({ results: true })).toEqual([undefined, JSON.stringify(text(args)), undefined]);
    expect(await content({ resourceUris: true })).toEqual([undefined, undefined, 'file:///SECRET']);
  });
});

test('captured content is cut at 8 KB, at a whole character, even if it is cyclic', async () => {
  const cyclic: any = { big: 1n };
  cyclic.self = [cyclic, cyclic];
  const server = instrumentMcpServer(serverWith(v1, { ok: () => text('ok') }), { capture: { arguments: true } });
  const client = await connect(v1, server);
  for (const args of [{ t: '€'.repeat(1e6) }, cyclic]) await call(client, 'ok', args);
  const [long, looped] = (await otel.calls()).map((span) => span.attributes['gen_ai.tool.call.arguments']);
  expect(long).toBe(`{"t":"${'€'.repeat(2728)}`);
  expect(looped).toMatch(/^\{"big":"1","self":\[\{"big"/);
  expect(looped).toHaveLength(8192);
});

describe('in text that is kept', () => {
  const KEY = `sk-ant-${'k3Y'.repeat(10)}`;
  const ALL = { errorRecording: 'full', capture: { arguments: true, results: true, resourceUris: true } };

  async function kept(options, args) {
    const tools = {
      echo: (it) => text(JSON.stringify(it)),
      hard: (it) => Promise.reject(new Error(`No: ${JSON.stringify(it)}`)),
    };
    const client = await connect(v1, instrumentMcpServer(serverWith(v1, tools), { ...ALL, ...options }));
    for (const tool of ['echo', 'hard']) await call(client, tool, args);
    await ask(client, 'resources/read', { uri: `db://ann:hunter2@host/?api_key=${'z9'.repeat(8)}&page=2` });
    return otel.everything();
  }

  test('credentials are blanked by their shape and by their key, also where the cut falls', async () => {
    const args = {
      note: `Use ${KEY}`,
      password: 'hunter2',
      auth: { clientSecret: 'z9z9' },
      max_tokens: 77,
      pad: `${'x'.repeat(8030)} ${KEY}`,
    };
    const everything = await kept({}, args);
    expect(everything).not.toMatch(/k3Y|hunter2|z9z9/);
    expect(everything).toContain('db://ann:[redacted]@host/?api_key=[redacted]&page=2');
    expect(everything).toContain('max_tokens\\":77');
  });

  test('redact runs after that', async () => {
    const redact = jest.fn((it) => it.replaceAll('Priya', 'someone'));
    expect(await kept({ redact }, { to: 'Priya', key: KEY })).not.toContain('Priya');
    expect(String(redact.mock.calls)).toMatch(/Priya.*redacted/);
  });

  test.each([() => JSON.parse('Priya'), () => undefined, async (it) => it])(
    'the redact %p drops the text',
    async (redact) => {
      expect(await kept({ redact }, { to: 'Priya' })).not.toMatch(/Priya|db:/);
    },
  );
});

test("capture.caller adds the caller's id as it was given", async () => {
  const client = await connect(v1, secretive(v1, { capture: { caller: true } }));
  await call(client, 'echo', {}, { threadId: ' thread\x1b7 ' });
  await call(client, 'echo');
  expect((await otel.calls()).map((span) => span.attributes['mcp.caller.id'])).toEqual(['thread?7', undefined]);
});

test.each([
  [`ghp_${'a1B2'.repeat(9)}`, '[redacted]'],
  ['ann@example.com', 'someone'],
])('a captured caller id has its credentials blanked, and goes through redact', async (id, kept) => {
  const options = { callerId: () => id, capture: { caller: true }, redact: (it) => it.replace(/.*@.*/, 'someone') };
  await call(await connect(v1, instrumentMcpServer(serverWith(v1, { get: () => text('ok') }), options)), 'get');
  expect((await otel.calls())[0].attributes['mcp.caller.id']).toBe(kept);
});
