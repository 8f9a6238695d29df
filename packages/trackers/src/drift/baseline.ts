import { digestJson } from '../json-digest.js';
import type { Version } from './diff.js';

/** The tools last seen in one view. */
export interface Baseline {
  /** A digest of the rest, so that views which see the same share one baseline. */
  readonly id: string;
  /** Each tool's name and hash, in the order of the names. */
  readonly tools: readonly (readonly [name: string, hash: string])[];
  /** `all` the view's tools, so any other is new; only `some` of them; or one `session`'s, which others may lack. */
  readonly covers: 'all' | 'some' | 'session';
}

/** A reply, or the pages of one listing put together. */
export interface Listing {
  readonly tools: ReadonlyMap<string, Version>;
  readonly covers: Baseline['covers'];
}

/** A tool whose hash differs. It lacks `before` if it came, and `after` if it went. */
export interface Difference {
  readonly name: string;
  readonly before?: string | undefined;
  readonly after?: string | undefined;
}

export function baselineOf(tools: Baseline['tools'], covers: Baseline['covers']): Baseline {
  const sorted = tools.toSorted(([a], [b]) => (a < b ? -1 : 1));
  return { id: digestJson(JSON.stringify([covers, sorted])), tools: sorted, covers };
}

/** The usual case, which must be quick. */
const isUnchanged = ({ tools, covers }: Baseline, listing: Listing) =>
  covers === 'all' &&
  tools.length === listing.tools.size &&
  tools.every((tool) => listing.tools.get(tool[0])?.hash === tool[1]);

/** Compares a listing with a baseline, and gives the next one. That is the same object if nothing has changed. */
export function advance(
  baseline: Baseline | undefined,
  listing: Listing,
  maxTools: number,
): { next: Baseline; differences: Difference[] } {
  if (baseline && isUnchanged(baseline, listing)) return { next: baseline, differences: [] };
  const { tools: known = [], covers: had = listing.covers } = baseline ?? {};
  const differences: Difference[] = [];
  const tools: Baseline['tools'][number][] = [];
  let stillListed = 0;
  for (const tool of known) {
    const [name, before] = tool;
    const after = listing.tools.get(name)?.hash;
    if (after === undefined) {
      if (listing.covers !== 'all') tools.push(tool);
      else if (had !== 'session') differences.push({ name, before });
      continue;
    }
    stillListed++;
    tools.push(after === before ? tool : [name, after]);
    if (after !== before) differences.push({ name, before, after });
  }

  // What one session has switched on does not become everyone's.
  const unseen = listing.covers === 'session' && had !== 'session' ? 0 : listing.tools.size - stillListed;
  const room = Math.max(0, maxTools - tools.length);
  if (unseen > 0) {
    const names = new Set(known.map(([name]) => name));
    for (const { name, hash } of [...listing.tools.values()].filter((tool) => !names.has(tool.name)).slice(0, room)) {
      tools.push([name, hash]);
      if (baseline?.covers === 'all') differences.push({ name, after: hash });
    }
  }

  let covers = listing.covers === 'all' ? listing.covers : had;
  if (covers === 'all' && unseen > room) covers = 'some';
  const unchanged = differences.length === 0 && baseline?.covers === covers && known.length === tools.length;
  return { next: unchanged ? baseline : baselineOf(tools, covers), differences };
}
