import type { Eventually, StatePool, Store } from '@x/registry';
import { isThrashState, thrashStep, type EndedCall, type Loop, type ThrashOptions, type ThrashState } from './rule.js';

// The window runs to the next call's start, but that call is seen only at its end.
const LONGEST_CALL_MS = 3_600_000;

/** Runs the thrash rule on a store. `key` is a caller's key for one tool. */
export function trackThrash(
  store: Store,
  key: string,
  call: EndedCall,
  now: number,
  options: ThrashOptions,
): Eventually<readonly Loop[]> {
  const pool: StatePool<ThrashState> = {
    name: 'thrash',
    maxKeys: options.maxTrackedKeys,
    ttlMs: options.windowMs + LONGEST_CALL_MS,
    liveMs: options.windowMs,
    isState: isThrashState,
  };
  return store.step(pool, key, (state) => thrashStep(state, call, now, options));
}
