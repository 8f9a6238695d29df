// What the owner of a server should do about a failure.
import type { FailureAnswer } from './answers.js';
import { saysAnything } from './masking.js';

/** As in `a, b, c and more`. */
export const listed = (names: readonly string[]): string =>
  names.length > 3 ? `${names.slice(0, 3).join(', ')} and more` : names.join(', ');

export const SLOW_TOOL = 'Find what the tool waits for, or run long work as a task.';

const UNKNOWN_NAME =
  'Callers ask for something that the server does not have. Check for a rename, or a misleading description.';

const BAD_RESULT = "The result does not fit the tool's output schema, or the protocol. Fix one or the other.";

const BY_CHANNEL = new Map([
  ['protocol.not_found', UNKNOWN_NAME],
  [
    'unflagged',
    'If this is an error, set isError so that agents can tell. If it is content, say so with the option isFailure, or turn off the option unflaggedFailures.',
  ],
]);

const BY_CATEGORY = new Map([
  ['validation', "Say in the tool's description and schema what it accepts."],
  ['timeout', SLOW_TOOL],
  ['network', 'Check that what the tool connects to is up, and that its address is right.'],
  ['auth', "Check the tool's credentials and permissions."],
  ['dependency', 'A service behind the tool is failing or limiting it. Check that service.'],
  ['serialization', 'Check the format of the data that the tool reads.'],
]);

const anyOf = (...patterns: string[]) => new RegExp(`\\b(?:${patterns.join('|')})\\b`, 'i');

/** A language's runtime wrote these words, so they are nowhere in the server's code. */
const BUG = anyOf(
  'cannot (?:read|set|destructure) propert(?:y|ies)',
  'is not (?:a function|a constructor|iterable|defined|callable|subscriptable)',
  'has no attribute|(?<!input_type=)NoneType|nil pointer|NullPointerException|index out of range|maximum (?:call stack|recursion)',
);

/** How Python's servers refuse their own tool's result. Pydantic names the model that FastMCP makes of a return type. */
const REFUSED_RESULT = anyOf(
  'validation errors? for \\S*Output',
  'output validation error',
  'invalid structured content',
);

/** Pydantic refused a model other than the one that FastMCP makes of a tool's arguments. */
const REFUSED_MODEL = /\bvalidation errors? for (?!\S*Arguments\b|call\[|<\*>)/;

/** Python's `KeyError` has no message but the key in quotes. */
const BARE_KEY = /^Error (?:executing|calling) tool \S+ '[^']*'$/;

const NOT_FOUND = anyOf(
  'ENOENT|not found|no such|status(?: code)? 404',
  "(?:does ?n[o']t|did not) (?:exist|resolve|match any)",
  "(?:could ?n[o']t|cannot|can't|unable to) find",
  'no (?:\\S+ ){1,2}found',
  'unknown (?:identifier|column|table|field|key|id)',
);

const NOTHING_FOUND =
  "The tool did not find what it looked for. If callers name it, say in the reply what does exist, or which tool lists it. If not, check the server's configuration.";

/** Where a message says more than its category. The first row that matches decides. */
const BY_WORDS: readonly (readonly [RegExp, string])[] = [
  [anyOf('unknown tool', '(?:tool|method) (?:\\S+ )?not found'), UNKNOWN_NAME],
  [
    anyOf(
      'cannot find (?:module|package)',
      'no module named',
      '(?:command|executable(?: file)?) not found',
      'spawn \\S+ ENOENT',
    ),
    'The server lacks a program or package. Install it where the server runs, and check the PATH that its client gives it.',
  ],
  [
    anyOf('ENOSPC|EMFILE|ENOMEM|OOM', 'out of memory', 'no space left', 'too many open files'),
    'The server, or a service behind it, has run out of memory, disk space or file handles. Find what uses them up.',
  ],
  [
    anyOf('rate.?limit(?:ed)?', 'too many requests', 'quota', 'insufficient credits'),
    'A service behind the tool is limiting it. Call it less or raise the limit, and say in the reply when to try again.',
  ],
  [
    anyOf('outside (?:of )?(?:the )?allowed', 'read-only (?:transaction|mode)', 'only \\S+ \\S+ (?:is|are) allowed'),
    "The tool refuses this by design. State the limit in its description, so that agents don't try.",
  ],
];

/** These words are common in other failures too, so they count only where no category says that a service is at fault. */
const BY_CALLERS_WORDS: typeof BY_WORDS = [
  [NOT_FOUND, NOTHING_FOUND],
  [
    anyOf('EEXIST', 'already exists?', 'duplicate (?:key|entry)', 'unique constraint'),
    'Callers create what already exists. Say in the reply how to use or change that one.',
  ],
  [
    anyOf('EISDIR|ENOTDIR', '(?:is|not) a directory', 'wrong (?:kind|type)'),
    'Callers name the wrong kind of thing for this tool. Say in the reply which tool takes it.',
  ],
  [
    anyOf('syntax error', 'invalid syntax', 'was never closed'),
    "The tool can't parse what it was given. Name the language in its description, with an example.",
  ],
];

const UNEXPLAINED =
  "If a caller's input causes this, say in the reply what to send instead. If not, log the error's stack to find its source.";
const WORDLESS = 'Say in the reply what went wrong. An error that is only a key or a value tells an agent little.';

const byWords = (rows: typeof BY_WORDS, words: string) => rows.find(([pattern]) => pattern.test(words))?.[1];

/** Where the request or its reply did not get through. Gives nothing if the category says more. */
function transportAdvice({ tool, message, category }: FailureAnswer): string | undefined {
  const status = /\bHTTP (40[045])\b/.exec(message)?.[1];
  const checkPath = "Check the path in the server's URL, which is often /mcp.";
  const reconnect = 'If it has restarted, its clients have to connect again.';
  // No session exists before `initialize`, so none can have been lost.
  if (status && tool === 'initialize')
    return status === '400' ? 'The server refused the handshake. Its log may say why.' : checkPath;
  if (status === '405' || message.endsWith('web page')) return checkPath;
  if (status === '404' && !/session/i.test(message)) return `${checkPath} ${reconnect}`;
  if (status) return `The server refused the request. ${reconnect}`;
  if (category === 'timeout' || category === 'auth') return undefined;
  return /\b(?:ECONNREFUSED|ENOTFOUND|EAI_AGAIN|EHOSTUNREACH)\b/.test(message)
    ? 'The server could not be reached. Check that it is running, and that its address is right.'
    : 'The server went away or could not be reached. Look at its stderr.';
}

/** `followsBreakingChange` says that its tool's definition changed in a breaking way before it was last seen. */
export function adviceFor(failure: FailureAnswer, followsBreakingChange: boolean): string {
  const { channel, category = 'internal', origin, opaque, signature = '', validationPaths, message } = failure;
  // The message may have lost a telling word because the request had it too. The latest text, if there is one, has not.
  const words = `${message}\n${failure.text ?? ''}`.slice(0, 2000);
  if (channel === 'protocol.output' || REFUSED_RESULT.test(words)) return BAD_RESULT;
  if (followsBreakingChange && category === 'validation' && channel !== 'protocol.not_found')
    return 'Callers still send the old arguments. Accept those again for a while, or have clients list the tools again.';
  if (validationPaths.length > 0 && BUG.test(words))
    return `The tool's code breaks on bad arguments. Check ${listed(validationPaths)} first, and say in the reply what is wrong.`;
  if (validationPaths.length > 0)
    return `Say in the tool's description and schema what ${listed(validationPaths)} must be.`;
  const ofTransport = origin === 'transport' && transportAdvice(failure);
  if (ofTransport) return ofTransport;
  const place = signature.includes('@')
    ? `Start at ${signature.slice(signature.indexOf('@') + 1)}, where it was thrown.`
    : undefined;
  if (opaque && !place) return 'The reply tells an agent nothing. Have the tool return the cause.';
  const ofChannel = BY_CHANNEL.get(channel);
  if (ofChannel) return ofChannel;
  if (BUG.test(words))
    return place ?? "This is a bug in the tool's code. Log the error's stack there to find the line.";
  if (BARE_KEY.test(failure.text ?? ''))
    return "This reads as Python's KeyError. Find where the tool looks up that key.";
  if (channel === 'execution' && REFUSED_MODEL.test(words))
    return "What the tool returns or reads does not fit the Pydantic model that is named. Fix the tool's data, or the model.";
  const mayBeCallers = category === 'internal' || category === 'validation';
  return (
    byWords(BY_WORDS, words) ??
    (mayBeCallers ? byWords(BY_CALLERS_WORDS, words) : undefined) ??
    BY_CATEGORY.get(category) ??
    place ??
    (saysAnything(words) ? UNEXPLAINED : WORDLESS)
  );
}

/** Whether a tool only says that it did not find something, which is most often its caller's mistake. */
export const isNotFound = (failure: FailureAnswer): boolean => adviceFor(failure, false) === NOTHING_FOUND;
