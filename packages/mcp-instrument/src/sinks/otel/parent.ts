import { createTraceState, isSpanContextValid, trace, TraceFlags } from '@opentelemetry/api';
import type { Context, Link, Span, SpanContext } from '@opentelemetry/api';
import type { RequestFacts, TraceParent } from '../../record.js';

/** Where a request's span belongs. */
export interface Parentage {
  readonly context: Context;
  readonly links?: Link[];
}

function remote(sent: TraceParent | undefined): SpanContext | undefined {
  if (!sent) return undefined;
  const traceState = sent.traceState ? createTraceState(sent.traceState) : undefined;
  return { ...sent, traceState: traceState?.serialize() ? traceState : undefined, isRemote: true };
}

/** A span that has ended, such as the one in which the host started to listen, is not this request's HTTP span. */
function isUnderWay(span: Span): boolean {
  const ids = span.spanContext();
  return isSpanContextValid(ids) && (span.isRecording() || !(ids.traceFlags & TraceFlags.SAMPLED));
}

/** Picks the parent of a request's span. The contexts that lose become links. */
export function parentageOf(request: RequestFacts, ambient: Context, prefer: 'http' | 'meta' = 'http'): Parentage {
  const active = trace.getSpan(ambient);
  const meta = remote(request.metaParent);
  if (request.side === 'client') return { context: meta && !active ? trace.setSpanContext(ambient, meta) : ambient };

  const header = remote(request.headerParent);
  const hosts =
    active && request.connection.transport === 'http' && isUnderWay(active) ? active.spanContext() : undefined;
  const sent = prefer === 'meta' ? (meta ?? header) : (header ?? meta);
  if (!sent) return { context: active && !hosts ? trace.deleteSpan(ambient) : ambient };

  const underHost = hosts?.traceId === sent.traceId;
  // The host's span already descends from the header's.
  const related = underHost ? [hosts, header] : [sent];
  const isNew = (ids: SpanContext | undefined): ids is SpanContext =>
    ids !== undefined && !related.some((other) => other?.traceId === ids.traceId && other.spanId === ids.spanId);
  return {
    context: underHost ? ambient : trace.setSpanContext(ambient, sent),
    links: [header, meta, hosts].filter(isNew).map((context) => ({ context })),
  };
}

/** The `_meta` keys that make a span the parent of what the peer does. */
export function carrierOf({ traceId, spanId, traceFlags, traceState }: SpanContext): Record<string, string> {
  const traceparent = `00-${traceId}-${spanId}-${traceFlags.toString(16).padStart(2, '0')}`;
  const tracestate = traceState?.serialize();
  return tracestate ? { traceparent, tracestate } : { traceparent };
}
