import { allOf, andThen, detach, digest, recent, type Eventually, type Store } from '@x/registry';
import { reportOnce } from '../definitions/once.js';
import type { DriftType } from '../drift/compare/change.js';
import type { Drift } from '../drift/diff.js';
import { isNamed, type NamedDefinition } from '../drift/listing.js';
import { turnPage } from '../drift/state/pages.js';
import { run } from '../drift/state/work.js';
import { viewOf } from '../drift/tracker.js';
import { isText } from '../json.js';
import type { ListingObservation } from '../observation.js';
import type { Found, Tracker } from '../tracker.js';
import { compareWithPin, identityOf, removals } from './compare.js';
import { LockError, readLock, type Lock } from './lock.js';

/** The content of `mcp-tools.lock.json`: its text, its bytes or its parsed JSON. */
export type Pins = string | object;

/** A listed tool differs from its pin, has none, or is pinned and was not listed. */
export interface PinFinding {
  readonly kind: 'pinMismatch';
  readonly tool: string;
  readonly type: DriftType;
  readonly breaking: boolean;
  readonly paths: readonly string[];
  /** Absent for a tool that was added. */
  readonly pinnedHash?: string;
  /** Absent for a tool that was removed. */
  readonly currentHash?: string;
}

/** Each pinned tool is always compared. Of the other tools in one reply, this many are. */
const MAX_UNPINNED = 100;
const MAX_TEXT_CHARS = 32_000_000;

// A stateless host resolves its options for each request, and passes the same content each time.
const locksByText = recent<string, Lock>(MAX_TEXT_CHARS);
const locksByObject = new WeakMap<object, Lock>();

function lockOf(pins: Pins): Lock {
  let lock = isText(pins) ? locksByText.get(pins) : locksByObject.get(pins);
  if (lock) return lock;
  lock = readLock(pins);
  if (isText(pins)) locksByText.set(pins, lock, { size: pins.length });
  else locksByObject.set(pins, lock);
  return lock;
}

function checkPins(value: unknown, path: string): void {
  try {
    lockOf(value as Pins);
  } catch (error) {
    if (!(error instanceof LockError)) throw error;
    throw new TypeError(`${path} must be the content of a lock file. ${error.message}`, { cause: error });
  }
}

/** A repeated name counts as unpinned, so that a second definition cannot hide behind the pinned one. */
function toCompare(lock: Lock, tools: readonly unknown[]): NamedDefinition[] {
  const seen = new Set<string>();
  let unpinned = 0;
  return tools.filter(isNamed).filter(({ name }) => {
    if (!lock.tools.has(name) || seen.has(name)) return ++unpinned <= MAX_UNPINNED;
    return seen.add(name);
  });
}

/** The pinned tools that a listing lacks. That is known only at its last page, and if all the others were seen. */
function missing(listing: ListingObservation, lock: Lock, tools: NamedDefinition[], store: Store): Eventually<Drift[]> {
  const { namespace, viewer, endedAt: now } = listing;
  const pinned = tools.filter(({ name }) => lock.tools.has(name));
  const onPage = new Map(pinned.map(({ name }) => [name, { name: detach(name), hash: '' }]));
  const lackedBy = (whole: typeof onPage) =>
    removals(lock, (name) => whole.has(name) || lock.conditionalTools.has(name));
  const [cursor, nextCursor] = [listing.cursor ?? undefined, listing.nextCursor ?? undefined];
  if (cursor === undefined && nextCursor === undefined) return lackedBy(onPage);
  const view = digest('pins', viewOf(viewer, ''), [...lock.tools.keys()]);
  const page = { cursor, nextCursor, sessionId: viewer.sessionId };
  return andThen(run(turnPage({ store, namespace, now }, view, page, onPage)), ([whole]) =>
    whole ? lackedBy(whole) : [],
  );
}

/** Compares each listing with a lock file, and reports each definition that differs once. */
export const pinTracker = {
  option: { name: 'pins', check: checkPins } as const,

  configure: (pins: Pins | undefined) => (pins === undefined ? undefined : lockOf(pins)),

  onListing(listing, lock, { store }): Found<PinFinding> {
    const report = ({ tool, type, breaking, paths, previousHash: pinnedHash, currentHash }: Drift, identity = '') =>
      reportOnce<PinFinding>(store, digest(listing.namespace, 'pin', tool, pinnedHash, identity), {
        kind: 'pinMismatch',
        tool: listing.labelOf(tool),
        type,
        breaking,
        paths,
        pinnedHash,
        currentHash,
      });
    const tools = toCompare(lock, listing.tools);
    const changed = tools.flatMap((tool) => {
      const drift = compareWithPin(lock, tool, listing.viewer.era);
      return drift ? [report(drift, identityOf(tool))] : [];
    });
    return andThen(missing(listing, lock, tools, store), (gone) =>
      andThen(allOf([...gone.map((drift) => report(drift)), ...changed]), (lists) => lists.flat()),
    );
  },
} satisfies Tracker<PinFinding, Pins | undefined, Lock>;
