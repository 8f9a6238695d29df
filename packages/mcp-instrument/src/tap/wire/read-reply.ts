import { isObject, type JsonObject } from '../../json.js';
import type { FailureKind } from '../../record.js';
import type { Ending, Evidence, HandlerFacts, Message, WireRequest } from './exchange.js';
import { FAILURES } from './failure-kinds.js';
import { failedTask, polledTask, startedTask } from './read-task.js';
import { Unread } from './unread.js';

const METHOD_NOT_FOUND = -32601;
const INVALID_PARAMS = -32602;
const RESOURCE_NOT_FOUND = -32002;
const URL_ELICITATION_REQUIRED = -32042;
const CALLER_MISTAKES: ReadonlySet<unknown> = new Set([-32700, -32600, INVALID_PARAMS]);

const SDK_PREFIX = /^(?:Error: |MCP error -\d+: )+/;

/** What SDKs say when they, and not a handler, refuse a request. The first match wins. */
const WORDINGS: readonly (readonly [RegExp, FailureKind])[] = [
  [/^(?:Input validation error|Invalid arguments for tool )/, FAILURES.badArguments],
  [/^(?:Error executing tool \S+: )?\d+ validation errors? for (?:call\[\w+\]|\w+Arguments)\n/, FAILURES.badArguments],
  [/^(?:Output validation error|Invalid (?:tools\/call|task creation) result)/, FAILURES.badResult],
  [/^(?:Invalid structured content for tool |Tool \S+ has an output schema but )/, FAILURES.badResult],
  [/^Invalid (?:params for [\w/]+:|tools\/call request|arguments for prompt )/, FAILURES.badRequest],
  [/^Tool \S+ requires task augmentation/, FAILURES.badRequest],
];

/** How servers in any language say that they lack a tool or prompt. The groups are which of the two, and its name. */
const MISSING = [
  /^(?:unknown|no such) (tool|prompt)(?: name)?\b(.*)/i,
  /^(tool|prompt)\b:?(?: (?!is |was )([^\s:]+))?(?: is| was)? (?:not found|disabled)\b/i,
];

const headOf = (text: unknown) => (typeof text === 'string' ? text.slice(0, 400).replace(SDK_PREFIX, '') : '');

function kindByWording(request: WireRequest, text: unknown): FailureKind | undefined {
  const head = headOf(text);
  return saysMissing(request, head) ? FAILURES.notFound : WORDINGS.find(([wording]) => wording.test(head))?.[1];
}

/** "Prompt 7 not found" from a tool that looks prompts up is that tool's own failure, and does not count. */
function saysMissing({ targetKind, target = '', targetKnown, targetDropped }: WireRequest, head: string): boolean {
  if (!targetKind || (targetKnown && !targetDropped)) return false;
  // A name that holds spaces or colons is replaced first, so that the patterns can take it as one word.
  const text = /[\s:]/.test(target) ? head.replace(target, '*') : head;
  return MISSING.some((wording) => {
    const [, kind, name = ''] = wording.exec(text) ?? [];
    return kind?.toLowerCase() === targetKind && (!/\w/.test(name) || name.includes(target));
  });
}

/** One value for all unknown names, so that what a caller makes up is never part of a fingerprint. */
function notFound(what: string, code = INVALID_PARAMS): Evidence {
  return { kind: FAILURES.notFound, value: { code, message: `Unknown ${what}` } };
}

/** Whether reading this reply needs to know what happened inside the SDK. */
export const mayBeFailure = ({ result }: Message): boolean => !isObject(result) || result.isError === true;

/** Says how a reply ends its request. `handler` is absent where only the messages can be seen. */
export function readReply(
  request: WireRequest,
  reply: Message,
  handler: HandlerFacts | undefined,
  endTick: number,
): Ending {
  if (isObject(reply.error)) return readError(request, reply.error, handler, endTick);
  const { result } = reply;
  if (!isObject(result)) return { outcome: 'success', endTick };
  if (result instanceof Unread) return { outcome: 'success', endTick, unreadBytes: result.unreadBytes };
  if (result.isError === true && request.targetKind === 'tool') {
    return {
      outcome: 'error',
      endTick,
      result,
      evidence: toolFailure(request, result, handler),
      entered: handler?.entered,
      errorType: 'tool_error',
    };
  }
  const unfinished =
    (result.resultType ?? 'complete') !== 'complete' || (isObject(result.task) && request.params.task !== undefined);
  const polled = !request.targetKind && request.method.startsWith('tasks/') ? polledTask(request, result) : undefined;
  if (!unfinished) return { outcome: 'success', endTick, result, entered: handler?.entered, task: polled };
  return { outcome: 'pending', endTick, result, task: polled ?? startedTask(result) };
}

function toolFailure(request: WireRequest, result: JsonObject, handler: HandlerFacts | undefined): Evidence {
  if (handler?.thrown) return { kind: FAILURES.threw, value: handler.thrown.error };
  const first: unknown = Array.isArray(result.content) ? result.content[0] : undefined;
  const text = isObject(first) ? first.text : undefined;
  let kind: FailureKind;
  if (handler?.entered) {
    const { returned } = handler;
    kind = isObject(returned) && returned.isError ? FAILURES.returned : FAILURES.badResult;
  } else {
    kind = kindByWording(request, text) ?? FAILURES.returned;
  }
  if (kind === FAILURES.notFound) return notFound('tool');
  if (kind.origin === 'tool_error') return { kind, value: result };
  return { kind, value: handler?.outputError ?? { code: INVALID_PARAMS, message: text } };
}

function readError(
  request: WireRequest,
  error: JsonObject,
  handler: HandlerFacts | undefined,
  endTick: number,
): Ending {
  const code = Number.isSafeInteger(error.code) ? (error.code as number) : undefined;
  if (code === URL_ELICITATION_REQUIRED) return { outcome: 'pending', endTick, code };
  const evidence = protocolFailure(request, error, handler);
  // By the conventions, a caller's mistake is an error on the client's span, but not on the server's.
  const blameless = request.side === 'server' && evidence.kind.callersMistake;
  const errorType = blameless ? undefined : String(code ?? '_OTHER');
  const task = request.method === 'tasks/result' ? failedTask(request, evidence) : undefined;
  return { outcome: 'error', endTick, error, evidence, code, errorType, task };
}

function protocolFailure(request: WireRequest, error: JsonObject, handler: HandlerFacts | undefined): Evidence {
  const thrown = handler?.thrown;
  if (thrown?.by === 'tool') return { kind: FAILURES.threw, value: thrown.error };
  const { method, targetKind, targetKnown } = request;
  // A known tool or resource that gives -32601 is relaying an upstream error, so it was found.
  if (error.code === METHOD_NOT_FOUND && !targetKnown && !(thrown && method === 'resources/read')) {
    return thrown && targetKind ? notFound(targetKind) : notFound('method', METHOD_NOT_FOUND);
  }
  const missing = missingThing(method, error);
  if (missing) return notFound(missing);

  const kind = kindByWording(request, error.message) ?? kindByCode(request, error, handler);
  if (kind === FAILURES.notFound) return notFound(targetKind ?? 'method');
  if (kind === FAILURES.badArguments) {
    return { kind, value: { isError: true, content: [{ type: 'text', text: error.message }] } };
  }
  if (kind === FAILURES.badRequest) return { kind, value: { code: INVALID_PARAMS, message: error.message } };
  return { kind, value: thrown ? thrown.error : error };
}

function kindByCode(
  { target, targetKind, params }: WireRequest,
  { code }: JsonObject,
  handler: HandlerFacts | undefined,
): FailureKind {
  const thrown = handler?.thrown;
  // For anything but a tool, this code is how a handler tells the caller that the request was wrong.
  if (code === INVALID_PARAMS && targetKind !== 'tool') return FAILURES.badRequest;
  if (thrown) return thrown.early && isAboutParams(thrown.error) ? FAILURES.badRequest : FAILURES.threw;
  // Seen from outside the server, -32602 for a well-formed call means that the server refused the arguments.
  const wellFormed = targetKind === 'tool' && target !== undefined && isObject(params.arguments ?? {});
  if (wellFormed && code === INVALID_PARAMS) return FAILURES.badArguments;
  return CALLER_MISTAKES.has(code) ? FAILURES.badRequest : FAILURES.threw;
}

/** The resource or task that a request asked for and the server doesn't have. */
function missingThing(method: string, { code, message }: JsonObject): 'resource' | 'task' | undefined {
  const thing = method.startsWith('resources/') ? 'resource' : method.startsWith('tasks/') ? 'task' : undefined;
  if (code === RESOURCE_NOT_FOUND) return thing;
  const saysSo = /\b(?:not found|unknown|no such|not exist|n't exist|disabled|expired)\b/i;
  return code === INVALID_PARAMS && saysSo.test(headOf(message)) ? thing : undefined;
}

/** v1 lets the schema's own error escape when a request is malformed, and calls it an internal error. */
function isAboutParams(error: unknown): boolean {
  const issues = (error as { issues?: { path?: unknown[] }[] } | undefined)?.issues;
  return issues?.[0]?.path?.[0] === 'params';
}
