import { isObject, type JsonObject } from '../../json.js';
import type { Ending, Evidence } from '../../tap/wire/exchange.js';
import { FAILURES } from '../../tap/wire/failure-kinds.js';
import { printable } from '../../text.js';
import { wordsIn } from '../reply-text.js';
import { DeclaredNames } from './declared.js';
import { missedElsewhere, namedPaths, refusesTypeOf } from './in-text.js';
import { issuePaths, MAX_ISSUE_CHARS } from './issues.js';
import { schemaFaults } from './schema-faults.js';

const MAX_PATHS = 20;

/** A tool call, and what is known of the tool's arguments. */
export interface CalledTool {
  readonly toolName: string;
  readonly arguments: unknown;
  /** As the server listed it. */
  readonly inputSchema: JsonObject | undefined;
  /** Stands in for the names where no listing has been seen. */
  argumentNames(): JsonObject | undefined;
}

/** The arguments that break the listed schema. Where an SDK let the call through, its own schema has had the last word. */
export function brokenArguments({ kind, value }: Evidence, { entered }: Ending, call: CalledTool): readonly string[] {
  const reachedTool = kind.channel === 'execution' || kind.channel === 'protocol.input' || kind.channel === 'unflagged';
  if (!reachedTool || entered || !call.inputSchema) return [];
  const args = call.arguments ?? {};
  const strict = schemaFaults(call.inputSchema, args);
  if (strict.length === 0) return strict;
  // Many servers take "5" for 5 and null for nothing, so such a value is at fault only if the failure says so.
  const certain = new Set(schemaFaults(call.inputSchema, args, { lenient: true }));
  const isRefused = refusesTypeOf(wordsIn(value), call.toolName);
  return [...new Set(strict)].filter((path) => certain.has(path) || isRefused(path));
}

/** Files a failure under bad arguments, whatever words its framework used. An unflagged one stays a guess. */
export function asBadArguments({ kind, value }: Evidence): Evidence {
  if (kind.channel !== 'execution') return { kind, value };
  return { kind: kind.origin === 'thrown' ? FAILURES.threwAtArguments : FAILURES.badArguments, value };
}

/** The arguments at fault in a validation failure, sorted. `broken` is what `brokenArguments` gave. */
export function validationPaths(
  { value }: Evidence,
  broken: readonly string[],
  call: CalledTool,
): string[] | undefined {
  const schema = call.inputSchema ?? call.argumentNames();
  if (!isObject(schema)) return undefined;
  const declared = new DeclaredNames(schema);
  const text = wordsIn(value, MAX_ISSUE_CHARS);
  let paths: readonly string[] = issuePaths(value, text, declared);
  // The issues that were not read may be about other arguments.
  if (paths.length === 0 || text.length >= MAX_ISSUE_CHARS) paths = [...paths, ...broken];
  if (paths.length === 0) paths = namedPaths(text, call.toolName, call.arguments, declared);
  const blameless = missedElsewhere(text, call.arguments).filter((name) => !broken.includes(name));
  paths = paths.filter((path) => !blameless.includes(path));
  return paths.length > 0 ? [...new Set(paths)].sort().slice(0, MAX_PATHS).map(printable) : undefined;
}
