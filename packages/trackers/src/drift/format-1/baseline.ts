import type { StatePool } from '@x/registry';
import { isArrayOf, isObject } from '../../json.js';
import { isFlatShape, type FlatShape } from './fields.js';

/** What version 0.1 stored for one view. */
export interface FlatBaseline {
  readonly tools: readonly FlatShape[];
  readonly complete: boolean;
}

/** Its keys are digests of a namespace and a view. They are only read, and deleted once they have been carried over. */
export const FLAT_BASELINES: StatePool<FlatBaseline> = {
  name: 'drift',
  maxKeys: 256,
  ttlMs: 30 * 86_400_000,
  liveMs: 0,
  isState: (value): value is FlatBaseline =>
    isObject(value) && typeof value.complete === 'boolean' && isArrayOf(value.tools, isFlatShape),
};
