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

export function idAttributes({ id, callerSource, sessionId, clientIds }: RequestFacts): Attributes {
  const attributes: Attributes = { [A.REQUEST_ID]: id };
  if (callerSource) attributes[A.CALLER_SOURCE] = callerSource;
  if (sessionId) attributes[A.SESSION_ID] = sessionId;
  return clientIds ? addMembers(attributes, clientIds, CLIENT_IDS) : attributes;
}

/** `undefined` where there is nothing to say, as for most calls. */
export function detailAttributes({ failure, spend, taskStatus }: RequestRecord): Attributes | undefined {
  if (!failure && !spend && !taskStatus) return undefined;
  const attributes: Attributes = failure?.identity ? failureAttributes(failure.identity) : {};
  if (failure) attributes[A.CHANNEL] = failure.kind.channel;
  if (taskStatus) attributes[A.TASK_STATUS] = taskStatus;
  return spend ? addSpend(attributes, spend) : attributes;
}

function addSpend(attributes: Attributes, { inputTokens, outputTokens, model, pricing, usd }: Spend): Attributes {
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
