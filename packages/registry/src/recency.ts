import { LRUCache } from 'lru-cache';

/** A map in order of use. */
export type Recent<Key extends string | number, Value extends object | string | number | boolean> = LRUCache<
  Key,
  Value
>;

/** Makes a map that drops its least recently used key past `max`. lru-cache's own `max` allocates every slot at once. */
export const recent = <Key extends string | number, Value extends object | string | number | boolean>(
  max: number,
): Recent<Key, Value> => new LRUCache({ maxSize: max, sizeCalculation: () => 1 });

/** Makes a map in order of use, which its owner trims. */
export const byRecency = <Value extends object>(): Recent<string, Value> => recent(Number.MAX_SAFE_INTEGER);
