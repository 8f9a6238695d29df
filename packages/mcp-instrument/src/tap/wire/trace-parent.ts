import type { TraceParent } from '../../record.js';

const FORMAT = /^(?!ff)([\da-f]{2})-(?!0{32})([\da-f]{32})-(?!0{16})([\da-f]{16})-([\da-f]{2})(-.*)?$/;
const MAX_LENGTH = 512;

/** Reads the two fields, from headers or from `_meta`. It does not depend on the host having set a propagator. */
export function parseTraceParent(traceparent: unknown, tracestate: unknown): TraceParent | undefined {
  if (typeof traceparent !== 'string' || traceparent.length > MAX_LENGTH) return undefined;
  const [, version, traceId, spanId, flags = '', more] = FORMAT.exec(traceparent.trim()) ?? [];
  if (!traceId || !spanId || (version === '00' && more)) return undefined;
  const traceState = typeof tracestate === 'string' && tracestate.length <= MAX_LENGTH ? tracestate : undefined;
  return { traceId, spanId, traceFlags: parseInt(flags, 16), traceState };
}
