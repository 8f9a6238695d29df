import { andThen, check } from '@x/registry';
import { isObject } from '../json.js';
import type { ListingObservation, Namer, Viewer } from '../observation.js';
import type { Found, Tracker } from '../tracker.js';
import type { Drift } from './diff.js';
import { isOnlyPage, pageOf } from './state/pages.js';
import { trackDrift, type SeenListing, type SessionMemory } from './track.js';

/** How tool listings are compared. */
export interface DriftOptions {
  /** For each view. Default 1,000. */
  maxTrackedTools?: number;
  /** Keeps apart callers who are meant to see different tools, such as tenants. */
  scope?: Namer;
}

/** A tool's definition has changed. */
export interface DriftFinding extends Omit<Drift, 'changeId' | 'changes'> {
  readonly kind: 'drift';
}

const keysOf = (value: unknown) => (isObject(value) ? Object.keys(value).sort() : []);

/** Listings are compared only within one view. Its layout is part of the keys in a store. */
export const viewOf = ({ era, subject, scopes, capabilities }: Viewer, tenant: string): unknown[] => [
  era,
  subject,
  [...new Set(scopes)].sort(),
  [...keysOf(capabilities), ...keysOf(isObject(capabilities) && capabilities.extensions)],
  tenant,
];

/** What this process remembers of one server or client. */
interface Local {
  /** When it first served a listing. */
  readonly started: number;
  readonly sessions: WeakMap<object, SessionMemory>;
  listings: number;
}

function seenListing(listing: ListingObservation, tenant: string, { started, sessions, listings }: Local): SeenListing {
  const { namespace, tools, viewer, session } = listing;
  const page = pageOf(listing);
  const memory = sessions.get(session) ?? {};
  sessions.set(session, memory);
  return {
    namespace,
    view: viewOf(viewer, tenant),
    tools,
    complete: isOnlyPage(page),
    page,
    cohort: viewer.subject && { view: viewOf({ ...viewer, subject: undefined }, tenant), started },
    session: { hasCalledTool: session.hasCalledTool, isFirstInProcess: listings === 0, memory },
  };
}

/** Compares each listing of tools with the last one. */
export const driftTracker = {
  option: { name: 'schemaDrift', checks: { maxTrackedTools: check.integer(1), scope: check.callback } } as const,

  configure: (options: DriftOptions): DriftOptions => options,

  onListing(listing, { scope, maxTrackedTools }, state): Found<DriftFinding> {
    const tenant = scope ? listing.ask('options.schemaDrift.scope', scope) : '';
    // Where the host's `scope` has failed, different tenants' tools would be compared.
    if (tenant === undefined) return undefined;
    const { endedAt } = listing;
    const local = (state.locals.drift ??= { started: endedAt, sessions: new WeakMap(), listings: 0 }) as Local;
    const seen = seenListing(listing, tenant, local);
    local.listings++;
    return andThen(trackDrift(state.store, seen, endedAt, maxTrackedTools), (drifts) =>
      drifts.map(({ tool, type, breaking, previousHash, currentHash, paths }): DriftFinding => {
        return { kind: 'drift', tool: listing.labelOf(tool), type, breaking, previousHash, currentHash, paths };
      }),
    );
  },
} satisfies Tracker<DriftFinding, DriftOptions, DriftOptions>;
