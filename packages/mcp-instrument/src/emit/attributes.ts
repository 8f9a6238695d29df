// What spans and log events say beyond a request's labels. None of it is content.
import type { Attributes } from '@opentelemetry/api';
import { ATTRIBUTE_KEYS as A, OTHER, toSpanAttributes } from '@x/otel-attributes';
import type { Analysis, Subject } from '../analyse/analysis.js';
import { isWellFormed } from '../analyse/names.js';
import { printable } from '../analyse/text.js';
import { addClientIds } from './client-ids.js';

export function idAttributes({ request, source }: Subject): Attributes {
  const { id, sessionId, meta } = request;
  const attributes: Attributes = { [A.REQUEST_ID]: typeof id === 'number' ? String(id) : printable(id) };
  if (source) attributes[A.CALLER_SOURCE] = source;
  if (sessionId) attributes[A.SESSION_ID] = printable(sessionId);
  if (meta) addClientIds(attributes, meta);
  return attributes;
}

/** `undefined` where there is nothing to say, as for most calls. */
export function analysisAttributes({ failure, fingerprint, cost, taskStatus }: Analysis): Attributes | undefined {
  if (!failure && !cost && !taskStatus) return undefined;
  const attributes: Attributes = fingerprint ? toSpanAttributes(fingerprint) : {};
  if (failure) attributes[A.CHANNEL] = failure.kind.channel;
  if (taskStatus) attributes[A.TASK_STATUS] = taskStatus;
  if (!cost) return attributes;
  const { inputTokens, outputTokens, model } = cost.usage;
  attributes[A.TOKENS_INPUT] = inputTokens;
  attributes[A.TOKENS_OUTPUT] = outputTokens;
  attributes[A.TOKENS_TOTAL] = inputTokens + outputTokens;
  attributes[A.PRICING_STATUS] = cost.price.status;
  if (model !== undefined) attributes[A.MODEL] = isWellFormed(model) ? model : OTHER;
  if (cost.price.usd !== undefined) attributes[A.COST_USD] = cost.price.usd;
  return attributes;
}
