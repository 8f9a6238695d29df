import type { JsonObject } from '../json.js';
import type { ClientIds } from '../record.js';
import { idOf, printable } from '../text.js';
import { CODEX, firstId, THREAD, type Place } from './conversation.js';

const SESSION: readonly Place[] = [[CODEX, 'session_id']];
const TURN: readonly Place[] = [[CODEX, 'turn_id']];

const shown = (id: string | undefined) => id && printable(id);

/** Reads the ids by which a client's own logs know a request. */
export function clientIdsOf(meta: JsonObject): ClientIds {
  const codex = idOf(meta.callId);
  const claude = idOf(meta['claudecode/toolUseId']);
  const conflict = codex !== undefined && claude !== undefined && codex !== claude;
  return {
    callId: conflict ? undefined : shown(codex ?? claude),
    conflict: conflict || undefined,
    sessionId: shown(firstId(meta, SESSION)),
    threadId: shown(firstId(meta, THREAD)),
    turnId: shown(firstId(meta, TURN)),
    itemId: shown(idOf(meta.itemId)),
  };
}
