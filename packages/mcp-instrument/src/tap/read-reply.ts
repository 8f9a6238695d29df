import { isObject, type JsonObject } from '@x/trackers';
import type { Insight } from './insight.js';
import { outputErrorOf } from './private-members.js';
import type { Ending, Failure, FailureKind, Request } from './record.js';
import type { Message } from './sdk.js';

/** The failure table. The SDKs answer each of these differently; from here on they are the same. */
export const FAILURES = {
  returned: { channel: 'execution', origin: 'tool_error', counter: 'mcp.tool.silent_failures' },
  threw: { channel: 'execution', origin: 'thrown', counter: 'mcp.tool.errors' },
  badArguments: { channel: 'protocol.input', origin: 'tool_error', counter: 'mcp.tool.silent_failures' },
  badResult: { channel: 'protocol.output', origin: 'thrown', counter: 'mcp.tool.errors' },
  notFound: { channel: 'protocol.not_found', origin: 'thrown' },
  badRequest: { channel: 'protocol.other', origin: 'thrown' },
  unsent: { channel: 'protocol.other', origin: 'transport', counter: 'mcp.tool.errors' },
} as const satisfies Record<string, FailureKind>;

const METHOD_NOT_FOUND = -32601;
const INVALID_PARAMS = -32602;
const RESOURCE_NOT_FOUND = -32002;
const URL_ELICITATION_REQUIRED = -32042;
const CALLER_MISTAKES: ReadonlySet<unknown> = new Set([-32700, -32600, INVALID_PARAMS]);

const SDK_PREFIX = /^(?:Error: |MCP error -\d+: )+/;

/** What SDKs say when they, and not a handler, refuse a request. The first match wins. */
const WORDINGS: readonly (readonly [RegExp, FailureKind])[] = [
  [/^(?:Input validation error|Invalid arguments for tool )/, FAILURES.badArguments],
  [/^(?:Output validation error|Invalid (?:tools\/call|task creation) result)/, FAILURES.badResult],
  [/^Invalid (?:params for [\w/]+:|tools\/call request|arguments for prompt )/, FAILURES.badRequest],
  [/^Tool \S+ requires task augmentation/, FAILURES.badRequest],
];

/** How servers in any language say that they lack a tool or prompt. The groups are which of the two, and its name. */
const MISSING = [
  /^(?:unknown|no such) (tool|prompt)(?: name)?\b(.*)/i,
  /^(tool|prompt)\b:?(?: (?!is |was )([^\s:]+))?(?: is| was)? (?:not found|disabled)\b/i,
];

const headOf = (text: unknown) => (typeof text === 'string' ? text.slice(0, 400).replace(SDK_PREFIX, '') : '');

function kindByWording(request: Request, text: unknown): FailureKind | undefined {
  const head = headOf(text);
  return saysMissing(request, head) ? FAILURES.notFound : WORDINGS.find(([wording]) => wording.test(head))?.[1];
}

/** "Prompt 7 not found" from a tool that looks prompts up is that tool's own failure, and does not count. */
function saysMissing({ targetKind, target = '', targetKnown }: Request, head: string): boolean {
  if (!targetKind || targetKnown) return false;
  // A name with spaces in it would otherwise pass for more of the sentence.
  const text = /[\s:]/.test(target) ? head.replace(target, '*') : head;
  return MISSING.some((wording) => {
    const [, kind, name = ''] = wording.exec(text) ?? [];
    return kind?.toLowerCase() === targetKind && (!/\w/.test(name) || name.includes(target));
  });
}

/** One value for all unknown names, so that what a caller makes up is never part of a fingerprint. */
function notFound(what: string, code = INVALID_PARAMS): Failure {
  return { kind: FAILURES.notFound, value: { code, message: `Unknown ${what}` } };
}

/** Whether reading this reply needs to know what happened inside the SDK. */
export const mayBeFailure = ({ result }: Message): boolean => !isObject(result) || result.isError === true;

/** Makes the record of how a request ended from its reply. `insight` is absent for a request that we sent. */
export function readReply(request: Request, reply: Message, insight: Insight | undefined, endedAt: number): Ending {
  if (isObject(reply.error)) return readError(request, reply.error, insight, endedAt);
  const { result } = reply;
  if (!isObject(result)) return { outcome: 'success', endedAt };
  if (result.isError === true && request.targetKind === 'tool') {
    return {
      outcome: 'error',
      endedAt,
      result,
      failure: toolFailure(request, result, insight),
      errorType: 'tool_error',
    };
  }
  const unfinished =
    (result.resultType ?? 'complete') !== 'complete' || (isObject(result.task) && request.params.task !== undefined);
  return { outcome: unfinished ? 'pending' : 'success', endedAt, result };
}

function toolFailure(request: Request, result: JsonObject, insight: Insight | undefined): Failure {
  if (insight?.thrown) return { kind: FAILURES.threw, value: insight.thrown.error };
  const first: unknown = Array.isArray(result.content) ? result.content[0] : undefined;
  const text = isObject(first) ? first.text : undefined;
  let kind: FailureKind;
  if (insight?.entered) {
    const { returned } = insight;
    kind = isObject(returned) && returned.isError ? FAILURES.returned : FAILURES.badResult;
  } else {
    kind = kindByWording(request, text) ?? FAILURES.returned;
  }
  if (kind === FAILURES.notFound) return notFound('tool');
  if (kind.origin === 'tool_error') return { kind, value: result };
  return { kind, value: outputErrorOf(insight?.returned) ?? { code: INVALID_PARAMS, message: text } };
}

function readError(request: Request, error: JsonObject, insight: Insight | undefined, endedAt: number): Ending {
  const code = Number.isSafeInteger(error.code) ? (error.code as number) : undefined;
  if (code === URL_ELICITATION_REQUIRED) return { outcome: 'pending', endedAt, code };
  const failure = protocolFailure(request, error, insight);
  // A caller's mistake is no error of the server that refused it. For the caller it is one.
  const blameless = request.side === 'server' && failure.kind.counter === undefined;
  return { outcome: 'error', endedAt, failure, code, errorType: blameless ? undefined : String(code ?? '_OTHER') };
}

function protocolFailure(request: Request, error: JsonObject, insight: Insight | undefined): Failure {
  const thrown = insight?.thrown;
  if (thrown?.by === 'tool') return { kind: FAILURES.threw, value: thrown.error };
  const { method, targetKind, targetKnown } = request;
  // From something that exists, this code is that of a request that it made itself.
  if (error.code === METHOD_NOT_FOUND && !targetKnown && !(thrown && method === 'resources/read')) {
    return thrown && targetKind ? notFound(targetKind) : notFound('method', METHOD_NOT_FOUND);
  }
  if (method === 'resources/read' && isMissingResource(error)) return notFound('resource');

  const kind = kindByWording(request, error.message) ?? kindByCode(request, error, insight);
  if (kind === FAILURES.notFound) return notFound(targetKind ?? 'method');
  if (kind === FAILURES.badArguments) {
    return { kind, value: { isError: true, content: [{ type: 'text', text: error.message }] } };
  }
  if (kind === FAILURES.badRequest) return { kind, value: { code: INVALID_PARAMS, message: error.message } };
  return { kind, value: thrown ? thrown.error : error };
}

function kindByCode({ side, targetKind }: Request, { code }: JsonObject, insight: Insight | undefined): FailureKind {
  const thrown = insight?.thrown;
  if (thrown) return thrown.early && isAboutParams(thrown.error) ? FAILURES.badRequest : FAILURES.threw;
  // An SDK sends only well-formed calls, so this is how the server refuses their arguments.
  if (side === 'client' && targetKind === 'tool' && code === INVALID_PARAMS) return FAILURES.badArguments;
  return CALLER_MISTAKES.has(code) ? FAILURES.badRequest : FAILURES.threw;
}

const isMissingResource = ({ code, message }: JsonObject): boolean =>
  code === RESOURCE_NOT_FOUND ||
  (code === INVALID_PARAMS && /^Resource\b.*\b(?:not found|disabled)/.test(headOf(message)));

/** v1 lets the schema's own error escape when a request is malformed, and calls it an internal error. */
function isAboutParams(error: unknown): boolean {
  const issues = (error as { issues?: { path?: unknown[] }[] } | undefined)?.issues;
  return issues?.[0]?.path?.[0] === 'params';
}

/** The ending of a request whose reply, or the request itself, could not be sent. */
export function unsent(error: unknown, endedAt: number, result?: JsonObject): Ending {
  return { outcome: 'error', endedAt, result, failure: { kind: FAILURES.unsent, value: error }, errorType: '_OTHER' };
}

/** The ending of a request whose handler threw something that the SDK cannot turn into a reply. */
export function unanswerable(error: unknown, endedAt: number): Ending {
  return { outcome: 'error', endedAt, failure: { kind: FAILURES.threw, value: error }, errorType: '_OTHER' };
}
