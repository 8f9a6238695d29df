export { check, type Check } from './checks.js';
export { detach } from './detach.js';
export { digest } from './digest.js';
export { FairMap } from './fair-map.js';
export { createMemoryStore } from './memory-store.js';
export { sha256 } from './platform/hash.js';
export { recent, type Recent } from './recency.js';
export type { RedisClient } from './redis/driver.js';
export { createRedisStore } from './redis/redis-store.js';
export { createRegistry, type EvictionReason, type Registry, type RegistryOptions } from './registry.js';
export {
  allOf,
  andThen,
  type Estimate,
  type Eventually,
  type Pool,
  type Rise,
  type StatePool,
  type Step,
  type Stepped,
  type Store,
  type StoreClock,
} from './store.js';
export { sendWaitingWork } from './platform/exit.js';
