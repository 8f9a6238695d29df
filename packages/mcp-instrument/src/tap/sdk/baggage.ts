import { context, propagation, trace, type Context, type TextMapGetter } from '@opentelemetry/api';
import { guard } from '../../diagnostics.js';

type Meta = Record<string, unknown>;

const PROPAGATOR = 'The propagator';

const fromMeta: TextMapGetter<Meta> = {
  keys: (meta) => Object.keys(meta),
  get: (meta, key) => (typeof meta[key] === 'string' ? meta[key] : undefined),
};

/** The active context with what the host's propagator finds in `_meta`. The active span stays, since we chose it. */
function withBaggage(meta: Meta): Context {
  const active = context.active();
  const span = trace.getSpan(active);
  const extracted = propagation.extract(active, meta, fromMeta);
  return span ? trace.setSpan(extracted, span) : trace.deleteSpan(extracted);
}

/** Stands in for v2's own tracing. It carries baggage in and out as that does, and records nothing. */
export const BAGGAGE_ONLY = {
  receive({ meta }: { readonly meta?: Meta }) {
    const inner = meta && guard(PROPAGATOR, () => withBaggage(meta));
    return inner && { run: <T>(work: () => T) => context.with(inner, work), end: () => undefined };
  },
  send({ carrier }: { readonly carrier: Meta }): void {
    guard(PROPAGATOR, () => propagation.inject(trace.deleteSpan(withBaggage(carrier)), carrier));
  },
};
