// Lets a handler tell the request that it is serving what no reply will show.
import type { Context, Span } from '@opentelemetry/api';
import { guard } from './diagnostics.js';
import { createAsyncContext } from './platform/async-context.js';
import { processState, type RunningCall } from './process-state.js';
import { registered } from './sinks/otel/globals.js';

/** The running call's key in an OpenTelemetry context. */
const RUNNING_CALL = Symbol.for('@x/mcp-instrument/running-call/1');

/** The active span's key. Every copy of the API has to use the same one. */
const ACTIVE_SPAN = Symbol.for('OpenTelemetry Context Key SPAN');

/** A context that also holds a request's span, and the running call. `setValue` would copy all its values for each. */
export class CallContext implements Context {
  constructor(
    private readonly outer: Context,
    private readonly span: Span | undefined,
    private readonly call: RunningCall | undefined,
  ) {}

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

/** For a host with no context manager. Where there is one we use that, since a second would slow every promise. */
export const runAsCall = <T>(call: RunningCall, work: () => T): T =>
  (processState.runningCalls ??= createAsyncContext()).run(call, work);

export const runningCall = () =>
  (registered()?.context?.active().getValue(RUNNING_CALL) as RunningCall | undefined) ??
  processState.runningCalls?.getStore();

/**
 * Gives the running request its real error, where a handler or a framework replaces that before it replies.
 * The first one counts. Outside a request it does nothing.
 */
export function recordError(error: unknown): void {
  guard('recordError', () => runningCall()?.recordError(error));
}

/**
 * Adds a model's usage, as its provider gives it, to what the running tool call cost. That holds also if the call then
 * throws or was cancelled. Outside a call it does nothing.
 */
export function recordUsage(report: { readonly model?: string | undefined; readonly usage: unknown }): void {
  guard('recordUsage', () => runningCall()?.recordUsage(report));
}
