import { createContextKey, ROOT_CONTEXT, trace } from '@opentelemetry/api';
import { CallContext, RUNNING_CALL } from '../src/sinks/otel/call-context.js';

const KEY = createContextKey('host');
const spanWith = (spanId) => trace.wrapSpanContext({ traceId: 'a'.repeat(32), spanId, traceFlags: 1 });

test('a long run of requests, each sent from within the last, makes no chain of contexts', () => {
  const [call, span] = [{} as any, spanWith('b'.repeat(16))];
  let context = new CallContext(ROOT_CONTEXT.setValue(KEY, 'kept'), undefined, call);
  // Reading through a chain of this length would overflow the stack.
  for (let n = 0; n < 100_000; n++) context = new CallContext(context, span, undefined);
  for (const each of [context, context.setValue(createContextKey('other'), 1)])
    expect([each.getValue(KEY), each.getValue(RUNNING_CALL), trace.getSpan(each)]).toEqual(['kept', call, span]);
  expect(trace.getSpan(trace.deleteSpan(context))).toBeUndefined();
});
