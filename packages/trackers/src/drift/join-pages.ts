import { andThen, type Eventually, type Store } from '@x/registry';
import type { ListingObservation } from '../observation.js';
import { readListing, recentDefinition } from './listing.js';
import { isOnlyPage, pageOf, turnPage } from './state/pages.js';
import { run } from './state/work.js';

/** Takes in a reply. Gives the definitions on all its listing's pages, if it is the last and this process saw each. */
export function joinPages(
  store: Store,
  listing: ListingObservation,
  viewId: string,
): Eventually<readonly unknown[] | undefined> {
  const { namespace, endedAt: now, tools } = listing;
  const page = pageOf(listing);
  if (isOnlyPage(page)) return tools;
  return andThen(run(turnPage({ store, namespace, now }, viewId, page, readListing(tools))), ([whole]) => {
    const definitions = whole && [...whole.values()].map(recentDefinition);
    return definitions?.includes(undefined) ? undefined : definitions;
  });
}
