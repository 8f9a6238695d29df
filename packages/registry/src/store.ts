/** A value from a store that answers at once, or a promise from one that does not. */
export type Eventually<T> = T | Promise<T>;

/** Continues at once on a plain value, so that the memory store costs no promise. */
export function andThen<T, U>(value: Eventually<T>, next: (value: T) => Eventually<U>): Eventually<U> {
  return value instanceof Promise ? value.then(next) : next(value);
}

/** Waits for all values, and only if one of them is a promise. */
export function allOf<T>(values: Eventually<T>[]): Eventually<T[]> {
  return values.some((value) => value instanceof Promise) ? Promise.all(values) : (values as T[]);
}

/** One tracker's share of a store. */
export interface Pool {
  readonly name: string;
  /** In memory, the least recently used key past this many is dropped. */
  readonly maxKeys: number;
  /** How long a key lasts: after its last step, or after the first amount added to it. */
  readonly ttlMs: number;
  /** Dropping a key that was used within this time counts as lost state. Defaults to `ttlMs`. */
  readonly liveMs?: number;
}

/** A pool whose values are the states of a rule. */
export interface StatePool<State> extends Pool {
  /** Tells a state from a corrupt value that was read from outside the process. */
  isState(value: unknown): value is State;
}

/** What a rule returns. The same `state` object means no change, and `undefined` removes the key. */
export interface Stepped<State, Finding> {
  readonly state: State | undefined;
  readonly findings: readonly Finding[];
}

/** A rule bound to an observation. It must be pure: a shared store runs it again after a conflict. */
export type Step<State, Finding> = (state: State | undefined) => Stepped<State, Finding>;

/** Where tracker state lives. Both operations are atomic. */
export interface Store {
  /** Runs a step on a key's state, keeps the new state and gives the findings. */
  step<State, Finding>(pool: StatePool<State>, key: string, step: Step<State, Finding>): Eventually<readonly Finding[]>;
  /** Adds an integer to a key and gives the total. Zero only reads. */
  add(pool: Pool, key: string, amount: number): Eventually<number>;
  /** Why answers may be incomplete right now, if they may. */
  trouble(): 'store_down' | 'state_evicted' | undefined;
}
