import { z } from 'zod';
import { instrumentMcpClient, instrumentMcpServer } from '../src/index.js';
import { ask, call, connect, failed, SDKS, serverWith, text, v1 } from './kit/sdks.js';
import { useTelemetry } from './kit/telemetry.js';
import { serve, TOPOLOGIES } from './kit/topologies.js';

const otel = useTelemetry();

function secretive(sdk, options?) {
  const server = serverWith(sdk, {
    echo: (args) => text(JSON.stringify(args), { _meta: { note: 'SECRET meta' } }),
    soft: () => failed('SECRET card 4111 declined'),
    hard: () => Promise.reject(new Error('SECRET card 4111 lost', { cause: new Error('SECRET cause') })),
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
  const served = await serve(on, () => secretive(on.sdk, { instanceKey: 'SECRET', callerId: () => 'SECRET' }));
  const headers = { 'x-api-key': 'SECRET', 'user-agent': 'SECRET', baggage: 'k=SECRET' };
  const client = await served.connect({ headers, auth: { extra: { sub: 'SECRET' } }, prepare: instrumentMcpClient });
  await ask(client, 'tools/list');
  for (const tool of ['echo', 'soft', 'soft', 'soft', 'hard', 'plain', 'typed', 'SECRET']) {
    await call(client, tool, { SECRET: 'SECRET' }, { SECRET: 'SECRET', 'openai/session': 'SECRET' });
  }
  for (const uri of ['file:///SECRET', 'file:///SECRET2']) await ask(client, 'resources/read', { uri });
  await ask(client, 'prompts/get', { name: 'SECRET' });
  const everything = await otel.everything();
  expect(everything).toContain('mcp.loop.detected');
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
