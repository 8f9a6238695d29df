import { costTracker, thrashTracker, TRACKERS } from '@x/trackers';
import type { CallObservation, ListingObservation, SpendObservation } from '@x/trackers';
import type { CostSettings, Finding, Found, Switchable, Tracker, TrackerState } from '@x/trackers';
import type { InstrumentOptions } from './options.js';

/** One hook of a tracker that is on, with that tracker's settings. */
export interface Listener<Observation> {
  readonly hook: (observation: Observation, settings: unknown, state: TrackerState) => Found<Finding>;
  readonly settings: unknown;
}

/** The trackers that are on. */
export interface ConfiguredTrackers {
  readonly onCall: readonly Listener<CallObservation>[];
  readonly onLateSpend: readonly Listener<SpendObservation>[];
  readonly onListing: readonly Listener<ListingObservation>[];
  readonly cost: CostSettings | undefined;
  readonly findsLoops: boolean;
}

export const ALL_TRACKERS: readonly Tracker<Finding>[] = TRACKERS;

const NO_OPTIONS = Object.freeze({});
const OPTION_NAMES = ['fingerprinting', ...ALL_TRACKERS.flatMap(({ option }) => option?.name ?? [])];

/** A part's own options, or `undefined` if it is off. */
export function optionsIfOn<Options extends object>(option: Switchable<Options> = true): Partial<Options> | undefined {
  if (typeof option === 'boolean') return option ? NO_OPTIONS : undefined;
  return option.enabled === false ? undefined : option;
}

/** A tracker's settings for the host's options, or `undefined` if it is off. */
function settingsOf(tracker: Tracker, options: InstrumentOptions): unknown {
  if (tracker.needsFingerprints && !optionsIfOn(options.fingerprinting)) return undefined;
  const given = tracker.option && (options as Record<string, unknown>)[tracker.option.name];
  if (tracker.option && 'check' in tracker.option) return tracker.configure(given);
  const own = optionsIfOn(given as Switchable<object> | undefined);
  return own && tracker.configure(own);
}

function configure(options: InstrumentOptions): ConfiguredTrackers {
  const on = ALL_TRACKERS.map((tracker) => ({ tracker, settings: settingsOf(tracker, options) })).filter(
    ({ settings }) => settings !== undefined,
  );
  const listeners = <Name extends 'onCall' | 'onLateSpend' | 'onListing'>(name: Name) =>
    on
      .filter(({ tracker }) => tracker[name])
      .map(({ tracker, settings }) => ({ hook: tracker[name] as NonNullable<Tracker<Finding>[Name]>, settings }));
  return {
    onCall: listeners('onCall'),
    onLateSpend: listeners('onLateSpend'),
    onListing: listeners('onListing'),
    cost: on.find(({ tracker }) => tracker === costTracker)?.settings as CostSettings | undefined,
    findsLoops: on.some(({ tracker }) => tracker === thrashTracker),
  };
}

/** Made once, because a stateless host resolves its options for every request. */
const BY_DEFAULT = configure(NO_OPTIONS);

/** `options` have passed their checks. */
export function configureTrackers(options: InstrumentOptions): ConfiguredTrackers {
  const isGiven = (name: string) => (options as Record<string, unknown>)[name] !== undefined;
  return OPTION_NAMES.some(isGiven) ? configure(options) : BY_DEFAULT;
}
