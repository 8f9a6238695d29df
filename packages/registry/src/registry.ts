import { check } from './checks.js';
import { LOSS_MATTERS_MS } from './memory-store.js';
import { byRecency, recent } from './recency.js';

/** Why a key was dropped: too many keys, or idle for too long. */
export type EvictionReason = 'cap' | 'ttl';

/** The limits and clock of a registry. */
export interface RegistryOptions {
  /** The least recently used key past this many is dropped. Default 1,000. */
  maxKeys?: number;
  /** A key that is idle this long is dropped. Default 24 hours. */
  ttlMs?: number;
  /** The clock, in milliseconds. */
  now?: () => number;
}

/** Keeps one value per key, so that state outlives the server object that made it. It keeps no timer. */
export interface Registry {
  /** Gives the key's value, made afresh if the key is new or was dropped, and renews the key. */
  use<Value>(key: string, create: () => Value, onEvict?: (reason: EvictionReason) => void): Value;
  /** Gives the key's value, if it has one, and does not count as use. */
  peek(key: string): unknown;
  /** Whether the cap pushed this key out within the last hour. */
  wasPushedOut(key: string): boolean;
  /** How many keys are held. */
  readonly size: number;
}

interface Entry {
  readonly key: string;
  readonly value: unknown;
  usedAt: number;
}

const OPTIONS = check.members({
  maxKeys: check.integer(1),
  ttlMs: check.is('a positive number', (value) => typeof value === 'number' && value > 0),
  now: check.callback,
});

/** Makes a registry. */
export function createRegistry(options: RegistryOptions = {}): Registry {
  OPTIONS(options, 'options');
  const { maxKeys = 1000, ttlMs = 86_400_000, now = () => Date.now() } = options;

  const entries = byRecency<Entry>();
  const pushedOutAt = recent<string, number>(Math.max(maxKeys, 1000));
  let nextExpiry = -Infinity;
  // Most processes have one key, and using the newest key again changes no order.
  let newest: Entry | undefined;

  const oldest = () => entries.rentries().next().value as [string, Entry] | undefined;

  function expire(time: number, onEvict?: (reason: EvictionReason) => void): void {
    newest = undefined;
    let next = oldest();
    for (; next && time - next[1].usedAt >= ttlMs; next = oldest()) {
      entries.delete(next[0]);
      onEvict?.('ttl');
    }
    nextExpiry = (next?.[1].usedAt ?? time) + ttlMs;
  }

  return {
    use<Value>(key: string, create: () => Value, onEvict?: (reason: EvictionReason) => void): Value {
      const time = now();
      if (time >= nextExpiry) expire(time, onEvict);
      let entry = newest?.key === key ? newest : entries.get(key);
      if (!entry) {
        const victim = entries.size >= maxKeys ? oldest() : undefined;
        if (victim) {
          newest = undefined;
          entries.delete(victim[0]);
          pushedOutAt.set(victim[0], time);
          onEvict?.('cap');
        }
        entries.set(key, (entry = { key, value: create(), usedAt: time }));
      }
      entry.usedAt = time;
      newest = entry;
      return entry.value as Value;
    },
    peek(key) {
      const entry = entries.peek(key);
      return entry && now() - entry.usedAt < ttlMs ? entry.value : undefined;
    },
    wasPushedOut: (key) => now() - (pushedOutAt.peek(key) ?? -Infinity) < LOSS_MATTERS_MS,
    get size() {
      return entries.size;
    },
  };
}
