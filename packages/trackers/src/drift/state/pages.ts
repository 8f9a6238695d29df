// Puts the pages of a listing together. They are kept in the store, since each may reach a different process.
import { digest } from '@x/registry';
import type { ListingObservation } from '../../observation.js';
import type { Baseline } from '../baseline.js';
import type { Version } from '../diff.js';
import { isTools, type Context } from './archive.js';
import { measured, Table, type Row } from './table.js';
import { ask, type Work } from './work.js';

/** One reply's place in a longer listing. */
export interface Page {
  /** Absent on the first page. */
  readonly cursor: unknown;
  /** Absent on the last page. */
  readonly nextCursor: unknown;
  /** Sessions may be given the same cursors for different tools. */
  readonly sessionId?: string | undefined;
}

/** Only a missing cursor marks the first or last page. An empty one is a cursor like any other. */
export const pageOf = ({ cursor, nextCursor, viewer }: ListingObservation): Page => ({
  cursor: cursor ?? undefined,
  nextCursor: nextCursor ?? undefined,
  sessionId: viewer.sessionId,
});

export const isOnlyPage = ({ cursor, nextCursor }: Page): boolean => cursor === undefined && nextCursor === undefined;

const MAX_TOOLS = 10_000;

/** A row holds the tools on the pages so far, under the cursor that leads on. */
const PAGES = new Table<Row & Pick<Baseline, 'tools'>>(
  'drift-pages',
  { keys: 32, rowsPerKey: 16, ttlMs: 5 * 60_000 },
  ({ tools }) => isTools(tools),
);

/** Takes in a page. Gives the whole listing if this is its last page, and all the others were seen in order. */
export function* turnPage(
  { store, namespace, now }: Context,
  viewId: string,
  { cursor, nextCursor, sessionId }: Page,
  page: ReadonlyMap<string, Version>,
): Work<Map<string, Version> | undefined> {
  const [from, to] = [cursor, nextCursor].map((each) => (each === undefined ? each : digest(viewId, sessionId, each)));
  const onPage = [...page.values()].map(({ name, hash }) => [name, hash] as const);
  const whole = yield* ask(store, PAGES.pool, PAGES.keyOf(namespace, PAGES.slotOf(viewId)), (rows) => {
    const earlier = from === undefined ? undefined : PAGES.find(rows, from, now);
    if (from !== undefined && !earlier) return [rows, undefined];
    // Used once, so that a late page is never joined to the start of an older listing.
    const others = rows?.filter((row) => row !== earlier) ?? [];
    const tools = [...(earlier?.tools ?? []), ...onPage];
    if (to === undefined || tools.length > MAX_TOOLS)
      return [others.length > 0 ? others : undefined, to ? undefined : tools];
    return [PAGES.put(others, measured({ id: to, at: now, group: viewId, tools }), now), undefined];
  });
  return whole && new Map(whole.map(([name, hash]) => [name, { name, hash }]));
}
