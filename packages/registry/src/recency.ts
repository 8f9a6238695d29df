import { LRUCache } from 'lru-cache';

/** A map in order of use, which its owner trims. `max` is avoided because it allocates every slot up front. */
export const byRecency = <V extends object>(): LRUCache<string, V> =>
  new LRUCache({ maxSize: Number.MAX_SAFE_INTEGER, sizeCalculation: () => 1 });
