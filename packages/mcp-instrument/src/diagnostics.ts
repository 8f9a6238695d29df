import { emitWarning, emitWarningAtOnce } from './platform/warnings.js';
import { processState } from './process-state.js';

type Code = `OTEL_MCP_${string}`;

function isFirst(code: Code, cause: string): boolean {
  const { warned } = processState;
  const before = warned.size;
  return warned.add(`${code} ${cause}`).size > before;
}

/** Warns on stderr, once per cause. The message says what to do and never holds a value from outside. */
export function warnOnce(code: Code, message: string, cause = ''): void {
  if (isFirst(code, cause)) emitWarning(code, message);
}

/** The same for a cause that may be found at exit. */
export function warnAtOnce(code: Code, message: string, cause = ''): void {
  if (isFirst(code, cause)) emitWarningAtOnce(code, message);
}

/**
 * Runs our own work, or a host's provider or callback, so that no fault of it reaches a request.
 * Code that runs for every request may write this out, to save the closure.
 */
export function guard<T>(what: string, work: () => T): T | undefined {
  try {
    return work();
  } catch {
    reportFault(what);
    return undefined;
  }
}

/** The error itself is left out, because it may quote a request. */
export function reportFault(
  what: string,
  advice = 'Check the providers, store and callbacks that you gave to @x/mcp-instrument.',
): void {
  warnOnce(
    'OTEL_MCP_FAULT',
    `${what} failed, so some telemetry is missing; requests are not affected. ${advice}`,
    what,
  );
}

/** Calls a host's callback that has to answer at once. A promise is a fault, and its rejection is handled. */
export function askHost(what: string, callback: () => unknown): unknown {
  const answer = guard(what, callback);
  if (!(answer instanceof Promise)) return answer;
  answer.catch(() => undefined);
  reportFault(what, 'It returned a promise, but has to answer at once.');
  return undefined;
}
