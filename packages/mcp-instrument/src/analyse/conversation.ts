import { isObject, type JsonObject } from '../json.js';
import type { WireRequest } from '../tap/wire/exchange.js';
import { idOf } from '../text.js';

/** A key of `_meta`, and a key inside that. */
export type Place = readonly [key: string, inner?: string];

export const CODEX = 'x-codex-turn-metadata';
export const THREAD: readonly Place[] = [[CODEX, 'thread_id'], ['threadId']];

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

export function firstId(meta: JsonObject, places: readonly Place[]): string | undefined {
  for (const [key, inner] of places) {
    const outer = meta[key];
    const id = idOf(inner === undefined ? outer : isObject(outer) ? outer[inner] : undefined);
    if (id !== undefined) return id;
  }
  return undefined;
}

/** The conversation that a request says it belongs to, with the client whose key it used. */
export function conversationOf({ meta, headers }: WireRequest): readonly [id: string, client: string] | undefined {
  if (!meta && !headers) return undefined;
  for (const { client, meta: places, header } of CONVERSATIONS) {
    const id = (meta && firstId(meta, places)) ?? (header && idOf(headers?.get(header)));
    if (id) return [id, client];
  }
  return undefined;
}
