import { createMemoryStore, digest, type Store } from '@x/registry';
import { definitionHash, joinPages, viewOf, type ListingObservation } from '@x/trackers';
import type { Config } from '../config.js';
import type { JsonObject } from '../json.js';
import type { Listing } from '../record.js';
import type { Ending, WireRequest } from '../tap/wire/exchange.js';
import { FIRST_MODERN_VERSION } from '../tap/wire/methods.js';
import { isDefaultName } from '../text.js';
import { askNamer, namespaceOf, subjectOf } from './caller.js';
import type { Names } from './names.js';

/** A `tools/list` reply in the trackers' terms. Any other reply gives nothing. */
export function listingOf(
  config: Config,
  request: WireRequest,
  { result }: Ending,
  names: Names,
): ListingObservation | undefined {
  if (request.method !== 'tools/list' || !Array.isArray(result?.tools)) return undefined;
  const { params, protocolVersion = '', authInfo, clientCapabilities, sessionId } = request;
  return {
    namespace: namespaceOf(config, request),
    tools: result.tools,
    cursor: params.cursor,
    nextCursor: result.nextCursor,
    viewer: {
      era: protocolVersion >= FIRST_MODERN_VERSION ? 'modern' : 'legacy',
      subject: subjectOf(authInfo),
      scopes: Array.isArray(authInfo?.scopes) ? authInfo.scopes : undefined,
      capabilities: clientCapabilities,
      sessionId,
    },
    session: request.session,
    endedAt: Date.now(),
    ask: (option, namer) => askNamer(option, namer, request),
    labelOf: (name) => names.admit('declared', name),
  };
}

const MAX_JOURNALED_TOOLS = 2000;

/** The listings that are half-way through. Like the journal, it is the whole process's, whichever server gave a page. */
let pagesSoFar: Store | undefined;

/** A listing as the record holds it. The last page comes with those before it. */
export function listingFacts(
  listing: ListingObservation,
  { options: { schemaDrift } }: Config,
  { serverName, session }: WireRequest,
): Listing | undefined {
  const { viewer } = listing;
  const scope = typeof schemaDrift === 'object' ? schemaDrift.scope : undefined;
  const tenant = scope ? listing.ask('options.schemaDrift.scope', scope) : '';
  if (tenant === undefined) return undefined;
  const view = digest(viewOf(viewer, tenant), serverName && isDefaultName(serverName) ? undefined : serverName);
  // Tools that were switched on or off during this session say nothing of the next session's.
  const joined =
    session.hasCalledTool || session.changedWhileOpen
      ? undefined
      : joinPages((pagesSoFar ??= createMemoryStore()), listing, view);
  const whole = Array.isArray(joined) && joined.length <= MAX_JOURNALED_TOOLS ? (joined as unknown[]) : undefined;
  const listed = whole ?? listing.tools;
  const tools = listed.slice(0, MAX_JOURNALED_TOOLS).flatMap((definition) => {
    const hash = definitionHash(definition);
    return hash ? [{ hash, definition: definition as JsonObject }] : [];
  });
  return { view, era: viewer.era, complete: whole !== undefined, tools };
}
