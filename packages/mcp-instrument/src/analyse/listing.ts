import { digest } from '@x/registry';
import { definitionHash, viewOf, type ListingObservation } from '@x/trackers';
import type { Config } from '../config.js';
import type { JsonObject } from '../json.js';
import type { Listing } from '../record.js';
import type { Ending, WireRequest } from '../tap/wire/exchange.js';
import { FIRST_MODERN_VERSION } from '../tap/wire/methods.js';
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

/** The pages that a session has been given so far, and the cursor that leads on. */
const pagesSoFar = new WeakMap<object, { readonly cursor: unknown; readonly tools: readonly unknown[] }>();

/** A listing as the record holds it. A later page comes with those before it. */
export function listingFacts(
  listing: ListingObservation,
  { options: { schemaDrift } }: Config,
  serverName: string | undefined,
): Listing | undefined {
  const { viewer, cursor, nextCursor, session } = listing;
  const scope = typeof schemaDrift === 'object' ? schemaDrift.scope : undefined;
  const tenant = scope ? listing.ask('options.schemaDrift.scope', scope) : '';
  if (tenant === undefined) return undefined;
  const before = pagesSoFar.get(session);
  const isFirst = (cursor ?? undefined) === undefined;
  const earlier = isFirst ? [] : before?.cursor === cursor ? before?.tools : undefined;
  const listed = [...(earlier ?? []), ...listing.tools];
  const fromStart = earlier !== undefined && listed.length <= MAX_JOURNALED_TOOLS;
  const isLast = (nextCursor ?? undefined) === undefined;
  if (fromStart && !isLast) pagesSoFar.set(session, { cursor: nextCursor, tools: listed });
  else pagesSoFar.delete(session);
  const tools = listed.slice(0, MAX_JOURNALED_TOOLS).flatMap((definition) => {
    const hash = definitionHash(definition);
    return hash ? [{ hash, definition: definition as JsonObject }] : [];
  });
  const complete = fromStart && isLast && !session.hasCalledTool;
  return { view: digest(viewOf(viewer, tenant), serverName), era: viewer.era, complete, tools };
}
