// Lets a handler tell the request that it is serving what no reply will show.
import { guard } from './diagnostics.js';
import { createAsyncContext } from './platform/async-context.js';
import { processState, type RunningCall } from './process-state.js';
import { RUNNING_CALL } from './sinks/otel/call-context.js';
import { registered } from './sinks/otel/globals.js';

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
