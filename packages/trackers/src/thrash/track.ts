import type { Eventually, StatePool, Store } from '@x/registry';
import {
  isThrashState,
  thrashAfterGap,
  thrashStep,
  type EndedCall,
  type Loop,
  type ThrashOptions,
  type ThrashState,
} from './rule.js';

/** A call reaches the store when it ends, so a state has to outlast the window by the length of a call. */
export const LONGEST_CALL_MS = 3_600_000;

const poolOf = (options: ThrashOptions): StatePool<ThrashState> => ({
  name: 'thrash',
  maxKeys: options.maxTrackedKeys,
  ttlMs: options.windowMs + LONGEST_CALL_MS,
  liveMs: options.windowMs,
  isState: isThrashState,
  afterGap: (state) => thrashAfterGap(state, options),
});

let last: { readonly options: ThrashOptions; readonly pool: StatePool<ThrashState> } | undefined;

/** Runs the thrash rule on a store. `key` is a caller's key for one tool, and `owner` is that caller's owner. */
export function trackThrash(
  store: Store,
  key: string,
  call: EndedCall,
  now: number,
  options: ThrashOptions,
  owner?: string,
): Eventually<readonly Loop[]> {
  if (last?.options !== options) last = { options, pool: poolOf(options) };
  return store.step(last.pool, key, (state, clock) => thrashStep(state, call, now, options, clock), owner);
}
