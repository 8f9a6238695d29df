import { sendWaitingWork, type Estimate, type Eventually, type Store } from '@x/registry';
import { guard, reportFault, warnOnce } from '../diagnostics.js';
import { processState } from '../process-state.js';

const guarded = new WeakMap<Store, Store>();

/** Wraps a host's store, so that an error or a malformed answer gives no findings and shows as `store_down`. */
export function guardedStore(store: Store): Store {
  let safe = guarded.get(store);
  if (!safe) guarded.set(store, (safe = wrap(store)));
  return safe;
}

function wrap(store: Store): Store {
  processState.beforeKill.add(sendWaitingWork);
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
    step: (pool, key, step, owner) => ask(() => store.step(pool, key, step, owner), Array.isArray, []),
    add: (pool, key, amount, owner) => ask(() => store.add(pool, key, amount, owner), isTotal, 0),
    trouble: () => (faulty ? 'store_down' : guard('options.store', () => store.trouble())),
  };
}

function isTotal(answer: unknown): boolean {
  const estimate = answer as Partial<Estimate> | undefined;
  return Number.isFinite(answer) || (Number.isFinite(estimate?.atLeast) && estimate?.stored instanceof Promise);
}

function warnOfOutage(): void {
  warnOnce(
    'OTEL_MCP_STORE_DOWN',
    'The store is slow, away or refuses us. Until it is back, spend is held, budget alerts wait, and no loop or ' +
      'schema change is reported. Check that the Redis client is connected, and that its user may run EVAL and write.',
  );
}
