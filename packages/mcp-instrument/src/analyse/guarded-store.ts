import type { Eventually, Store } from '@x/registry';
import { guard, reportFault, warnOnce } from '../diagnostics.js';

const guarded = new WeakMap<Store, Store>();

/** The boundary to a host's store: an error or a nonsensical answer becomes no verdict, and shows as trouble. */
export function guardedStore(store: Store): Store {
  let safe = guarded.get(store);
  if (!safe) guarded.set(store, (safe = wrap(store)));
  return safe;
}

function wrap(store: Store): Store {
  let faulty = false;

  function ask<T>(operation: () => Eventually<T>, isSensible: (answer: unknown) => boolean, nothing: T): Eventually<T> {
    const accept = (answer?: unknown): T => {
      faulty = !isSensible(answer);
      if (faulty) reportFault('options.store');
      else if (guard('options.store', () => store.trouble()) === 'store_down') warnOfOutage();
      return faulty ? nothing : (answer as T);
    };
    const answer = guard('options.store', operation);
    return answer instanceof Promise ? answer.then(accept, () => accept()) : accept(answer);
  }

  return {
    step: (pool, key, step) => ask(() => store.step(pool, key, step), Array.isArray, []),
    add: (pool, key, amount) => ask(() => store.add(pool, key, amount), Number.isFinite, 0),
    trouble: () => (faulty ? 'store_down' : guard('options.store', () => store.trouble())),
  };
}

function warnOfOutage(): void {
  warnOnce(
    'OTEL_MCP_STORE_DOWN',
    'The store is slow, away or refuses us, so each process keeps its own state until that ends. ' +
      'Check that the Redis client is connected, and that its user may run EVAL and write.',
  );
}
