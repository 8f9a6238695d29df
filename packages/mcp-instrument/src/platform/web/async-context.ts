import type { AsyncLocalStorage } from 'node:async_hooks';
import type * as node from '../async-context.js';
import { builtin } from '../builtins.js';

type Provider = { AsyncLocalStorage?: typeof AsyncLocalStorage } | undefined;

/** Without `AsyncLocalStorage`, a value lasts until its function first awaits. It never reaches another request. */
function untilFirstAwait<Value>(): node.AsyncContext<Value> {
  let current: Value | undefined;
  return {
    getStore: () => current,
    run(value, work) {
      const outer = current;
      current = value;
      try {
        return work();
      } finally {
        current = outer;
      }
    },
  };
}

/** Workers have the class under `nodejs_compat`, and an import of it would fail without that flag. */
export const createAsyncContext: typeof node.createAsyncContext = <Value>() => {
  const Storage = ((builtin('node:async_hooks') ?? globalThis) as Provider)?.AsyncLocalStorage;
  return Storage ? new Storage<Value>() : untilFirstAwait<Value>();
};
