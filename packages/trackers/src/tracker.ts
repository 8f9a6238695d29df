import type { Check, Eventually, Store } from '@x/registry';
import type { CallObservation, FindingBase, ListingObservation, SpendObservation } from './observation.js';

/** A tracker's findings. They are a promise only where the store is in another process. */
export type Found<Finding> = Eventually<readonly Finding[]> | undefined;

/** Where trackers keep what they know of one server or client. */
export interface TrackerState {
  /** Shared with other processes, if the host gave a store. */
  readonly store: Store;
  /** What this process keeps to itself. Each tracker adds members of its own on first use. */
  readonly locals: Record<string, unknown>;
}

/** The shape of every tracker. */
export interface Tracker<Finding extends FindingBase = FindingBase, Options = unknown, Settings = unknown> {
  /**
   * How the host configures it. With `checks`, the option is an object of those members, or `false` to turn the tracker
   * off. With `check`, it is one plain value. A tracker without an option is always on.
   */
  readonly option?: { readonly name: string } & (
    { readonly checks: Readonly<Record<string, Check>> } | { readonly check: Check }
  );
  /** It is off while fingerprinting is. */
  readonly needsFingerprints?: boolean;
  /** Fills in the defaults of options that have passed their checks. `undefined` turns the tracker off. */
  configure(options: Options): Settings | undefined;
  onCall?(call: CallObservation, settings: Settings, state: TrackerState): Found<Finding>;
  /** Spend that comes to light after its call has been observed. */
  onLateSpend?(spend: SpendObservation, settings: Settings, state: TrackerState): Found<Finding>;
  onListing?(listing: ListingObservation, settings: Settings, state: TrackerState): Found<Finding>;
}

/** The answer of a tracker that has looked and found nothing. */
export const NO_FINDINGS: readonly never[] = [];
