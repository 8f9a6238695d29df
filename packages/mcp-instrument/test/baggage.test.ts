import { propagation, trace } from '@opentelemetry/api';
import { CompositePropagator, W3CBaggagePropagator, W3CTraceContextPropagator } from '@opentelemetry/core';
import { instrumentMcpClient, instrumentMcpServer } from '../src/index.js';
import { call, connect, INFO, serverWith, text, v2 } from './kit/sdks.js';
import { useTelemetry } from './kit/telemetry.js';

const otel = useTelemetry();

beforeAll(() => {
  const propagators = [new W3CTraceContextPropagator(), new W3CBaggagePropagator()];
  propagation.setGlobalPropagator(new CompositePropagator({ propagators }));
});
afterAll(() => propagation.disable());

/** Calls a gateway, whose tool calls a second server. Gives the baggage that each of the two handlers had. */
async function throughGateway(openTelemetry, instrumented) {
  const seen = [];
  const note = () => seen.push(propagation.getActiveBaggage()?.getEntry('tenant')?.value);
  const inner = serverWith(v2, { ask: (_, ctx) => (seen.push(ctx.mcpReq._meta?.baggage), text('ok')) });
  const upstream = new v2.Client(INFO, { openTelemetry });
  let active;
  const gateway = serverWith(
    v2,
    { ask: () => (note(), (active = trace.getActiveSpan()), call(upstream, 'ask')) },
    { openTelemetry },
  );
  if (instrumented) {
    instrumentMcpServer(gateway);
    instrumentMcpClient(upstream);
  }
  await connect(v2, inner, upstream);
  const traceparent = `00-${'ab'.repeat(16)}-${'cd'.repeat(8)}-01`;
  await call(await connect(v2, gateway), 'ask', {}, { baggage: 'tenant=acme', traceparent });
  return { seen, active };
}

test.each([
  [true, ['acme', 'tenant=acme']],
  [false, [undefined, undefined]],
])('with openTelemetry: %s, baggage travels as it does without us', async (openTelemetry, expected) => {
  expect((await throughGateway(openTelemetry, false)).seen).toEqual(expected);
  otel.register();
  const { seen, active } = await throughGateway(openTelemetry, true);
  expect(seen).toEqual(expected);
  expect(await otel.calls()).toEqual([active]);
});
