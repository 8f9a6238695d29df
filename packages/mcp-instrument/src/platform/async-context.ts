import { AsyncLocalStorage } from 'node:async_hooks';

/** Carries a value from a function to all that it awaits or schedules. */
export interface AsyncContext<Value> {
  run<Result>(value: Value, work: () => Result): Result;
  getStore(): Value | undefined;
}

export const createAsyncContext = <Value>(): AsyncContext<Value> => new AsyncLocalStorage<Value>();
