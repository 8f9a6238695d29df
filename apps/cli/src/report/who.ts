// Says whose calls something happened to.
import { counted, joined } from '@x/mcp-instrument/internal';
import { listed } from './advice.js';
import type { Seen } from './answers.js';

function whichCallers({ count, callers, moreCallers, withoutCaller }: Seen): string | undefined {
  const [first] = callers;
  if (!first) return undefined;
  const many = `${moreCallers ? 'over ' : ''}${counted(callers.length, 'caller')}, ${first.count * 2 > count ? 'mostly' : 'among them'} ${first.name}`;
  const known = callers.length === 1 ? `caller ${first.name}` : many;
  if (withoutCaller === 0) return known;
  return `${known} (${counted(count - withoutCaller, 'call')}) and from unidentified callers (${counted(withoutCaller, 'call')})`;
}

function whichClients({ count, clients, withoutClient }: Seen): string | undefined {
  if (clients.length === 0) return undefined;
  const names = `the ${clients.length > 1 ? 'clients' : 'client'} ${listed(clients.map(({ name }) => name))}`;
  return withoutClient === 0 ? names : `${names} in ${counted(count - withoutClient, 'call')}`;
}

/** Whole sentences, or nothing where nobody is known and there is no reason to give. */
export function who(seen: Seen): string | undefined {
  const from = joined(', using ', whichCallers(seen), whichClients(seen));
  const why = seen.stateless && seen.clients.length === 0 && 'Calls over stateless HTTP do not name their client.';
  return joined(' ', from && `From ${from}.`, why) || undefined;
}
