import { getEventListeners } from 'node:events';
import { SpanKind } from '@opentelemetry/api';
import { instrumentMcpTransport } from '../src/index.js';
import { serverWith, text, v2 } from './kit/sdks.js';
import { until, useTelemetry } from './kit/telemetry.js';

const otel = useTelemetry();

/** Sends as the Vercel AI SDK does: with a signal, and never a cancellation. */
async function connected() {
  const [near, far] = v2.InMemoryTransport.createLinkedPair();
  await serverWith(v2, { ok: () => text('ok'), hang: () => new Promise(() => {}) }).connect(far);
  const transport: any = instrumentMcpTransport(near, { role: 'client' });
  const replies = [];
  transport.onmessage = (reply) => replies.push(reply);
  await transport.start();
  let id = 0;
  const send = (name, signal) =>
    transport.send({ jsonrpc: '2.0', id: id++, method: 'tools/call', params: { name, arguments: {} } }, { signal });
  return { transport, far, replies, send };
}

const endings = async () =>
  (await otel.calls(SpanKind.CLIENT)).map(({ attributes }) => [
    attributes['mcp.request.outcome'],
    attributes['error.type'],
  ]);

test.each([
  ['no reason', undefined, ['cancelled', undefined]],
  ['a timeout', new Error('Request timed out after 5ms'), ['error', 'timeout']],
  [
    "a timer's reason",
    new DOMException('The operation was aborted due to timeout', 'TimeoutError'),
    ['error', 'timeout'],
  ],
])('an abort with %s ends the open requests of that signal, and no others', async (_, reason, ending) => {
  const { transport, send, replies } = await connected();
  const abort = new AbortController();
  await send('ok', abort.signal);
  await until(() => replies.length === 1);
  for (const signal of [abort.signal, new AbortController().signal, abort.signal]) await send('hang', signal);
  abort.abort(reason);
  expect(await endings()).toEqual([['success', undefined], ending, ending]);
  await transport.close();
});

test('no listener stays on a signal after a reply, a failed send or a close', async () => {
  const { transport, far, send, replies } = await connected();
  const { signal } = new AbortController();
  const listeners = () => getEventListeners(signal, 'abort').length;
  await send('hang', signal);
  await send('ok', signal);
  await until(() => replies.length === 1);
  expect(listeners()).toBe(1);
  far.onmessage = () => {
    throw new Error('Broken pipe');
  };
  await expect(send('ok', signal)).rejects.toThrow('Broken pipe');
  expect(listeners()).toBe(1);
  await transport.close();
  expect(listeners()).toBe(0);
});
