import { processState } from './process-state.js';

/** Warns on stderr, once per cause. The message says what to do and never holds a value from outside. */
export function warnOnce(code: `OTEL_MCP_${string}`, message: string, cause = ''): void {
  const key = `${code} ${cause}`;
  if (processState.warned.has(key)) return;
  processState.warned.add(key);
  process.emitWarning(message, { type: 'McpInstrumentWarning', code });
}

/** Runs our own work, or a host's provider or callback, so that no fault of it reaches a request. */
export function guard<T>(what: string, work: () => T): T | undefined {
  try {
    return work();
  } catch {
    reportFault(what);
    return undefined;
  }
}

/** The error itself is left out, because it may quote a request. */
export function reportFault(what: string): void {
  warnOnce(
    'OTEL_MCP_FAULT',
    `${what} failed, so some telemetry is missing; requests are not affected. ` +
      'Check the providers, store and callbacks that you gave to @x/mcp-instrument.',
    what,
  );
}

/** Calls a host's callback that has to answer at once. A promise is a fault, and its rejection is handled. */
export function askHost(what: string, callback: () => unknown): unknown {
  const answer = guard(what, callback);
  if (!(answer instanceof Promise)) return answer;
  answer.catch(() => undefined);
  reportFault(what);
  return undefined;
}
