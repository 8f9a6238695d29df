export { check, type Check } from './checks.js';
export { detach } from './detach.js';
export { digest } from './digest.js';
export { createMemoryStore } from './memory-store.js';
export { sha256 } from './platform/hash.js';
export { recent, type Recent } from './recency.js';
export type { RedisClient } from './redis/link.js';
export { createRedisStore } from './redis/redis-store.js';
export { createRegistry, type EvictionReason, type Registry, type RegistryOptions } from './registry.js';
export {
  allOf,
  andThen,
  type Eventually,
  type Pool,
  type StatePool,
  type Step,
  type Stepped,
  type Store,
} from './store.js';
