import type { Pool, StatePool } from '../store.js';

// Users' stored state depends on this file. A change needs a new version and a migration.
const VERSION = 1;
const PREFIX = `mcp-instrument:v${VERSION}`;

export const PROBE_KEY = `${PREFIX}:probe`;

export const keyOf = (pool: Pool, key: string): string => `${PREFIX}:${pool.name}:${key}`;

export const ttlOf = (pool: Pool): string => String(Math.ceil(pool.ttlMs));

export const encode = (state: unknown): string => (state === undefined ? '' : JSON.stringify({ v: VERSION, state }));

/** A missing or corrupt value, or one of another version, is no state. */
export function decode<State>(pool: StatePool<State>, text: string): State | undefined {
  if (text === '') return undefined;
  try {
    const { v, state } = JSON.parse(text) as { v: unknown; state: unknown };
    return v === VERSION && pool.isState(state) ? state : undefined;
  } catch {
    return undefined;
  }
}
