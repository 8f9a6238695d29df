// Decides whether a tool's result is a failure, where `isError` is not the last word.
import { askHost, guard } from '../diagnostics.js';
import { isObject, type JsonObject } from '../json.js';
import type { InstrumentOptions } from '../options.js';
import type { Ending, Evidence } from '../tap/wire/exchange.js';
import { FAILURES } from '../tap/wire/failure-kinds.js';
import type { FlaggingTools } from './flagging-tools.js';
import { firstTextOf, readsAsError } from './reads-as-error.js';
import { plainText } from './reply-text.js';

/** The call whose result is judged. */
export interface JudgedCall {
  readonly toolName: string;
  readonly arguments: unknown;
  /** Present if the handler called `recordError`, even with `undefined`. */
  readonly recorded: { readonly error: unknown } | undefined;
  readonly flagging: FlaggingTools;
}

/** A result is fingerprinted in the same way with the flag and without it. */
const asFlagged = (result: JsonObject) => ({ ...result, isError: true });

/** Gives a call's ending as the host's `isFailure` sees it, or else with a failure that the result seems to hold. */
export function judgeResult(ending: Ending, call: JudgedCall, options: InstrumentOptions): Ending {
  const { result, evidence, outcome } = ending;
  const { toolName, recorded } = call;
  const isToolsOwn = evidence ? evidence.kind === FAILURES.returned : outcome === 'success';
  const { isFailure } = options;
  const verdict =
    isFailure && result && isToolsOwn ? askHost('options.isFailure', () => isFailure(result, { toolName })) : undefined;
  if (verdict === false) return { ...ending, outcome: 'success', evidence: undefined, errorType: undefined };
  if (evidence || !result || !isToolsOwn) return ending;
  if (verdict === true) {
    const flagged = { kind: FAILURES.returned, value: asFlagged(result) };
    return { ...ending, outcome: 'error', evidence: flagged, errorType: 'tool_error' };
  }
  let suspected: Evidence | undefined;
  if (recorded) suspected = { kind: FAILURES.caught, value: recorded.error };
  else if (options.unflaggedFailures !== false && guard('Reading a result', () => seemsToFail(result, call))) {
    suspected = { kind: FAILURES.unflagged, value: asFlagged(result) };
  }
  return suspected ? { ...ending, evidence: suspected } : ending;
}

function seemsToFail(result: JsonObject, call: JudgedCall): boolean {
  if (!readsAsError(result)) return false;
  // The first line. Indented JSON starts with a lone bracket, so there the line after it is taken too.
  const line = /^[\s{[]*.*/.exec(plainText(firstTextOf(result)?.slice(0, 200) ?? ''))?.[0];
  const values = Object.values(isObject(call.arguments) ? call.arguments : {}).filter((it) => typeof it === 'string');
  // The tool has handed back what it was given.
  if (line && values.some((value) => plainText(value.slice(0, 400)).startsWith(line))) return false;
  // From a tool that flags its failures, such text is most likely content, as of a log file.
  return !call.flagging.has(call.toolName);
}
