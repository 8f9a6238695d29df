import type { ListingObservation } from '@x/trackers';
import type { Config } from '../config.js';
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
