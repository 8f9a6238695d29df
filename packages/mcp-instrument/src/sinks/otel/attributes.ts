// A record's members as attributes, beyond its labels. None of it is content, except an exception's text.
import type { Attributes } from '@opentelemetry/api';
import { ATTRIBUTE_KEYS as A, failureAttributes } from '@x/otel-attributes';
import type { ClientIds, ExceptionFacts, RequestFacts, RequestRecord, Spend } from '../../record.js';

const CLIENT_IDS = Object.entries({
  callId: A.TOOL_CALL_ID,
  conflict: A.CORRELATION_CONFLICT,
  sessionId: A.CLIENT_SESSION_ID,
  threadId: A.CLIENT_THREAD_ID,
  turnId: A.CLIENT_TURN_ID,
  itemId: A.CLIENT_ITEM_ID,
} satisfies Record<keyof ClientIds, string>);

/** Adds the members that have a value, each under its attribute's name. */
export function addMembers(
  attributes: Attributes,
  from: object,
  names: Iterable<readonly [member: string, attribute: string]>,
): Attributes {
  for (const [member, attribute] of names) {
    const value = (from as Attributes)[member];
    if (value !== undefined) attributes[attribute] = value;
  }
  return attributes;
}

export function idAttributes({ id, caller, sessionId, clientIds, client, definitionHash }: RequestFacts): Attributes {
  const attributes: Attributes = { [A.REQUEST_ID]: id };
  if (caller) attributes[A.CALLER_SOURCE] = caller.source;
  if (caller?.id) attributes[A.CALLER_ID] = caller.id;
  if (client?.name) attributes[A.CLIENT_NAME] = client.name;
  if (client?.version) attributes[A.CLIENT_VERSION] = client.version;
  if (definitionHash) attributes[A.DEFINITION_HASH] = definitionHash;
  if (sessionId) attributes[A.SESSION_ID] = sessionId;
  return clientIds ? addMembers(attributes, clientIds, CLIENT_IDS) : attributes;
}

/** Adds what is known only once a request has ended. */
export function addDetails(
  attributes: Attributes,
  { failure, spend, taskStatus, server, resultSize }: RequestRecord,
): Attributes {
  if (server?.version) attributes[A.SERVER_VERSION] = server.version;
  if (resultSize !== undefined) attributes[A.RESULT_SIZE] = resultSize;
  if (failure) {
    if (failure.identity) Object.assign(attributes, failureAttributes(failure.identity));
    attributes[A.CHANNEL] = failure.kind.channel;
    if (failure.opaque) attributes[A.OPAQUE] = true;
    if (failure.validationPaths) attributes[A.VALIDATION_PATHS] = [...failure.validationPaths];
  }
  if (taskStatus) attributes[A.TASK_STATUS] = taskStatus;
  return spend ? addSpend(attributes, spend) : attributes;
}

export function addSpend(
  attributes: Attributes,
  { inputTokens, outputTokens, model, pricing, usd }: Spend,
): Attributes {
  attributes[A.TOKENS_INPUT] = inputTokens;
  attributes[A.TOKENS_OUTPUT] = outputTokens;
  attributes[A.TOKENS_TOTAL] = inputTokens + outputTokens;
  attributes[A.PRICING_STATUS] = pricing;
  if (model !== undefined) attributes[A.MODEL] = model;
  if (usd !== undefined) attributes[A.COST_USD] = usd;
  return attributes;
}

export function exceptionAttributes({ type, message, stack }: ExceptionFacts): Attributes {
  const attributes: Attributes = { [A.EXCEPTION_TYPE]: type };
  if (message !== undefined) attributes[A.EXCEPTION_MESSAGE] = message;
  if (stack !== undefined) attributes[A.EXCEPTION_STACKTRACE] = stack;
  return attributes;
}
