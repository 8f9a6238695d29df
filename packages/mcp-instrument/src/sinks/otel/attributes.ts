// A record's members as attributes, beyond its labels. Only an exception's text and a captured caller id are content.
import type { Attributes, AttributeValue } from '@opentelemetry/api';
import { ATTRIBUTE_KEYS as A, failureAttributes } from '@x/otel-attributes';
import type { ClientIds, ExceptionFacts, RequestFacts, RequestRecord, Spend } from '../../record.js';

const CLIENT_IDS = {
  callId: A.TOOL_CALL_ID,
  conflict: A.CORRELATION_CONFLICT,
  sessionId: A.CLIENT_SESSION_ID,
  threadId: A.CLIENT_THREAD_ID,
  turnId: A.CLIENT_TURN_ID,
  itemId: A.CLIENT_ITEM_ID,
} satisfies Record<keyof ClientIds, string>;

/** Adds the members that have a value, each under its attribute's name. */
export function addMembers(attributes: Attributes, from: object, names: Readonly<Record<string, string>>): Attributes {
  for (const member in names) {
    const value = (from as Attributes)[member];
    if (value !== undefined) attributes[names[member] as string] = value;
  }
  return attributes;
}

/** Takes attributes one at a time, as a span does. Gathering them in an object first would write each twice. */
export interface AttributeTaker {
  setAttribute(key: string, value: AttributeValue): unknown;
  setAttributes(attributes: Attributes): unknown;
}

/** Gathers in an object what the given function writes. */
export function gathered(write: (to: AttributeTaker) => void): Attributes {
  const attributes: Attributes = {};
  write({
    setAttribute: (key, value) => (attributes[key] = value),
    setAttributes: (more) => Object.assign(attributes, more),
  });
  return attributes;
}

export function writeIds(
  to: AttributeTaker,
  { id, caller, sessionId, clientIds, client, definitionHash }: RequestFacts,
): void {
  to.setAttribute(A.REQUEST_ID, id);
  if (caller) to.setAttribute(A.CALLER_SOURCE, caller.source);
  if (caller?.id) to.setAttribute(A.CALLER_ID, caller.id);
  if (client?.name) to.setAttribute(A.CLIENT_NAME, client.name);
  if (client?.version) to.setAttribute(A.CLIENT_VERSION, client.version);
  if (definitionHash) to.setAttribute(A.DEFINITION_HASH, definitionHash);
  if (sessionId) to.setAttribute(A.SESSION_ID, sessionId);
  if (clientIds) to.setAttributes(addMembers({}, clientIds, CLIENT_IDS));
}

/** Writes a request's ids, and what is known only once it has ended. */
export function writeDetails(
  to: AttributeTaker,
  { request, failure, spend, taskStatus, server, resultSize }: RequestRecord,
): void {
  writeIds(to, request);
  if (server?.version) to.setAttribute(A.SERVER_VERSION, server.version);
  if (resultSize !== undefined) to.setAttribute(A.RESULT_SIZE, resultSize);
  if (failure) {
    if (failure.identity) to.setAttributes(failureAttributes(failure.identity));
    to.setAttribute(A.CHANNEL, failure.kind.channel);
    if (failure.opaque) to.setAttribute(A.OPAQUE, true);
    if (failure.validationPaths) to.setAttribute(A.VALIDATION_PATHS, [...failure.validationPaths]);
  }
  if (taskStatus) to.setAttribute(A.TASK_STATUS, taskStatus);
  if (spend) writeSpend(to, spend);
}

export function writeSpend(to: AttributeTaker, { inputTokens, outputTokens, model, pricing, usd }: Spend): void {
  to.setAttribute(A.TOKENS_INPUT, inputTokens);
  to.setAttribute(A.TOKENS_OUTPUT, outputTokens);
  to.setAttribute(A.TOKENS_TOTAL, inputTokens + outputTokens);
  to.setAttribute(A.PRICING_STATUS, pricing);
  if (model !== undefined) to.setAttribute(A.MODEL, model);
  if (usd !== undefined) to.setAttribute(A.COST_USD, usd);
}

export function exceptionAttributes({ type, message, stack }: ExceptionFacts): Attributes {
  const attributes: Attributes = { [A.EXCEPTION_TYPE]: type };
  if (message !== undefined) attributes[A.EXCEPTION_MESSAGE] = message;
  if (stack !== undefined) attributes[A.EXCEPTION_STACKTRACE] = stack;
  return attributes;
}
