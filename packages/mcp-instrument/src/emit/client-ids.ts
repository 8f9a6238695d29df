import type { Attributes } from '@opentelemetry/api';
import { ATTRIBUTE_KEYS as A } from '@x/otel-attributes';
import type { JsonObject } from '@x/trackers';
import { CODEX, firstId, THREAD, type Place } from '../analyse/conversation.js';
import { idOf, printable } from '../analyse/text.js';

const CORRELATION: readonly (readonly [attribute: string, places: readonly Place[]])[] = [
  [A.CLIENT_SESSION_ID, [[CODEX, 'session_id']]],
  [A.CLIENT_THREAD_ID, THREAD],
  [A.CLIENT_TURN_ID, [[CODEX, 'turn_id']]],
  [A.CLIENT_ITEM_ID, [['itemId']]],
];

/** Adds the ids by which a client's own logs know a request. */
export function addClientIds(attributes: Attributes, meta: JsonObject): void {
  const codex = idOf(meta.callId);
  const claude = idOf(meta['claudecode/toolUseId']);
  const callId = codex ?? claude;
  if (claude !== undefined && callId !== claude) attributes[A.CORRELATION_CONFLICT] = true;
  else if (callId !== undefined) attributes[A.TOOL_CALL_ID] = printable(callId);
  for (const [attribute, places] of CORRELATION) {
    const id = firstId(meta, places);
    if (id !== undefined) attributes[attribute] = printable(id);
  }
}
