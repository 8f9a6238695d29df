// What an entry says of which request it is, packed into one number: its id's digest, and its client if that is known.
import { quickDigest, type LateEntry, type RequestEntry } from '@x/mcp-instrument/internal';

const CLIENTS = 10_000;
const ANY_REQUEST = -1;

/** A bridge to HTTP may give the client another name, so the name counts only on stdio. */
export function tagOf(entry: RequestEntry | LateEntry): number {
  if (entry.type === 'late') return ANY_REQUEST;
  const { idTag = 0, transport, client } = entry;
  return idTag * CLIENTS + (transport === 'stdio' && client ? 1 + (quickDigest(client, 0, true) % (CLIENTS - 1)) : 0);
}

/** Whether two tags can be of one request. A side that does not know the client agrees with any. */
export function tagsAgree(a: number, b: number): boolean {
  if (a === b || a === ANY_REQUEST || b === ANY_REQUEST) return true;
  const [clientOfA, clientOfB] = [a % CLIENTS, b % CLIENTS];
  return a - clientOfA === b - clientOfB && (clientOfA === 0 || clientOfB === 0);
}
