import type { Attributes } from '@opentelemetry/api';
import { ATTRIBUTE_KEYS as A } from '@x/otel-attributes';
import { isObject, type JsonObject } from '@x/trackers';
import type { Request } from '../tap/record.js';
import { idOf, printable } from './text.js';

/** A key of `_meta`, and a key inside that. */
type Place = readonly [key: string, inner?: string];

const CODEX = 'x-codex-turn-metadata';
const THREAD: readonly Place[] = [[CODEX, 'thread_id'], ['threadId']];

/** Where each client names its conversation. Codex's `session_id` is not one: its subagents share it. */
const CONVERSATIONS: readonly { client: string; meta: readonly Place[]; header?: string }[] = [
  { client: 'chatgpt', meta: [['openai/session']], header: 'x-openai-session' },
  { client: 'codex', meta: THREAD },
  { client: 'vscode', meta: [['vscode.conversationId']] },
  { client: 'opencode', meta: [['ai.opencode/sessionID'], ['sessionID']] },
  { client: 'goose', meta: [['agent-session-id']] },
  { client: 'antigravity', meta: [['antigravity.google/conversation_id']] },
  { client: 'openhands', meta: [], header: 'x-openhands-conversation-id' },
];

const CORRELATION: readonly (readonly [attribute: string, places: readonly Place[]])[] = [
  [A.CLIENT_SESSION_ID, [[CODEX, 'session_id']]],
  [A.CLIENT_THREAD_ID, THREAD],
  [A.CLIENT_TURN_ID, [[CODEX, 'turn_id']]],
  [A.CLIENT_ITEM_ID, [['itemId']]],
];

function firstId(meta: JsonObject, places: readonly Place[]): string | undefined {
  for (const [key, inner] of places) {
    const outer = meta[key];
    const id = idOf(inner === undefined ? outer : isObject(outer) ? outer[inner] : undefined);
    if (id !== undefined) return id;
  }
  return undefined;
}

/** The conversation that a request says it belongs to, with the client whose key it used. */
export function conversationOf({ meta, headers }: Request): readonly [client: string, id: string] | undefined {
  if (!meta && !headers) return undefined;
  for (const { client, meta: places, header } of CONVERSATIONS) {
    const id = (meta && firstId(meta, places)) ?? (header && idOf(headers?.get(header)));
    if (id) return [client, id];
  }
  return undefined;
}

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
