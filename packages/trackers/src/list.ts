import { costTracker } from './cost/tracker.js';
import { definitionTracker } from './definitions/tracker.js';
import { driftTracker } from './drift/tracker.js';
import { outcomeTracker } from './outcomes/tracker.js';
import { pinTracker } from './pins/tracker.js';
import { repeatTracker } from './repeats/tracker.js';
import { sizeTracker } from './result-size/tracker.js';
import { secretTracker } from './secrets/tracker.js';
import { thrashTracker } from './thrash/tracker.js';
import type { Found } from './tracker.js';

/** Every tracker, in the order in which their findings are reported. */
export const TRACKERS = [
  thrashTracker,
  repeatTracker,
  costTracker,
  sizeTracker,
  secretTracker,
  definitionTracker,
  pinTracker,
  driftTracker,
  outcomeTracker,
] as const;

type Listed = (typeof TRACKERS)[number];

type FindingOf<Hook> = Hook extends (...args: never[]) => Found<infer Finding> ? Finding : never;

/** What any tracker finds. */
export type Finding = {
  [Hook in 'onCall' | 'onListing']: FindingOf<Extract<Listed, Record<Hook, unknown>>[Hook]>;
}['onCall' | 'onListing'];

/** A part's settings, or only whether it is on. */
export type Switchable<Options> = boolean | (Options & { enabled?: boolean });

type OptionsOf<One extends Listed> = Parameters<One['configure']>[0];

/** The option of each tracker. */
export type TrackerOptions = {
  [One in Extract<Listed, { option: unknown }> as One['option']['name']]?: One['option'] extends { check: unknown }
    ? OptionsOf<One>
    : Switchable<OptionsOf<One>>;
};
