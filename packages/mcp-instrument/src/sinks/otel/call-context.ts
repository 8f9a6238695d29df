import type { Context, Span } from '@opentelemetry/api';
import type { RunningCall } from '../../process-state.js';

/** The running call's key in an OpenTelemetry context. */
export const RUNNING_CALL = Symbol.for('@x/mcp-instrument/running-call/1');

/** The active span's key. Every copy of the API has to use the same one. */
const ACTIVE_SPAN = Symbol.for('OpenTelemetry Context Key SPAN');

/** A context that also holds a request's span, and the running call. `setValue` would copy all its values for each. */
export class CallContext implements Context {
  private readonly outer: Context;
  private readonly span: Span | undefined;
  private readonly call: RunningCall | undefined;

  /** A request may be sent from within the last one. Taking over that one's values keeps contexts from forming a chain. */
  constructor(outer: Context, span: Span | undefined, call: RunningCall | undefined) {
    const earlier = outer instanceof CallContext ? outer : undefined;
    this.outer = earlier?.outer ?? outer;
    this.span = span ?? earlier?.span;
    this.call = call ?? earlier?.call;
  }

  getValue(key: symbol): unknown {
    return (key === ACTIVE_SPAN ? this.span : key === RUNNING_CALL ? this.call : undefined) ?? this.outer.getValue(key);
  }

  setValue(key: symbol, value: unknown): Context {
    return this.#copy().setValue(key, value);
  }

  deleteValue(key: symbol): Context {
    return this.#copy().deleteValue(key);
  }

  #copy(): Context {
    const { outer, span, call } = this;
    const withSpan = span ? outer.setValue(ACTIVE_SPAN, span) : outer;
    return call ? withSpan.setValue(RUNNING_CALL, call) : withSpan;
  }
}
