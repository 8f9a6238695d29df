import type { Pool, StatePool } from '../store.js';
import { tagOf } from './slots.js';

// Users' stored state depends on this file. Fields may be added; any other change needs a new version and a migration.
const VERSION = 1;
const PREFIX = `mcp-instrument:v${VERSION}`;

export const keyOf = (pool: Pool, key: string): string => `${PREFIX}:${pool.name}:${key}`;

/** A key that records a write to another key of this slot, so that the write is not made again if it is sent twice. */
export const receiptKey = (slot: number, id: string): string => `${PREFIX}:receipt:${tagOf(slot)}:${id}`;

/** A key that a script writes and deletes again. */
export const probeKey = (slot: number): string => `${PREFIX}:probe:${tagOf(slot)}`;

export const wholeMs = (ms: number): string => String(Math.max(1, Math.ceil(ms)));

/** A state as it was found in Redis. */
export interface Stored<State> {
  readonly state: State;
  /** When it was written, by the store's clock. Zero if that is not known. */
  readonly at: number;
  /** A process has missed a step on it since. */
  readonly gap: boolean;
}

/** Empty text removes the key. */
export const encode = <State>(pool: StatePool<State>, state: State | undefined, at: number): string =>
  state === undefined ? '' : JSON.stringify({ v: VERSION, state, at: pool.afterGap && Math.ceil(at) });

/** A missing or corrupt value, or one of another version, is no state. */
export function decode<State>(pool: StatePool<State>, text: string): Stored<State> | undefined {
  if (text === '') return undefined;
  try {
    const { v, state, at, gap } = JSON.parse(text) as Record<string, unknown>;
    if (v !== VERSION || !pool.isState(state)) return undefined;
    return { state, at: typeof at === 'number' ? at : 0, gap: gap === true };
  } catch {
    return undefined;
  }
}
