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
  /** How many keys a process holds. Past it, the owner with the most keys loses its least recently used one. */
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
  /**
   * Gives what is still true of a state after steps may have been missed, such as nothing for a count of calls in a
   * row. It must be pure, and harmless to apply twice. Leave it out if a missed step cannot make the state wrong.
   */
  readonly afterGap?: (state: State) => State | undefined;
}

/** What a rule returns. The same `state` object means no change, and `undefined` removes the key. */
export interface Stepped<State, Finding> {
  readonly state: State | undefined;
  readonly findings: readonly Finding[];
}

/** A shared store's time, as one process has measured it. Times that processes compare should be taken from it. */
export interface StoreClock {
  /** Differs between processes. Times from one process are exact against each other, less their offsets. */
  readonly id: number;
  /** What to add to a `performance.now()` reading. */
  readonly offsetMs: number;
  /** How far the offset may be out. It is zero while the process's own clock agrees with the store's. */
  readonly errorMs: number;
}

/**
 * A rule bound to an observation. It must be pure: a shared store runs it again after a conflict.
 * Only a shared store passes `clock`.
 */
export type Step<State, Finding> = (state: State | undefined, clock?: StoreClock) => Stepped<State, Finding>;

/** A key's total before and after some amounts were added to it. */
export interface Rise {
  readonly before: number;
  readonly after: number;
}

/** Stands in for a total while a shared store is away. */
export interface Estimate {
  /** The last total that this process saw, plus what it has added since. */
  readonly atLeast: number;
  /**
   * Resolves once the amount is stored, which may take as long as the outage. Amounts that wait together are stored as
   * one, and only the last one's estimate gets the rise. If the key expires first, the rise is this process's own view.
   */
  readonly stored: Promise<Rise | undefined>;
}

/**
 * Where tracker state lives. Both operations are atomic, and neither takes effect twice. `owner` names the user that a
 * key belongs to, so that one user with many keys cannot push out those of others.
 *
 * While a shared store is slow, away or overloaded, it still answers promptly:
 * - A step is missed: it gives no findings, and may or may not have changed the state. No step runs on a local copy.
 *   Before the key's next step, in whichever process, the state goes through the pool's `afterGap`. A process can only
 *   announce a gap once it reaches the store, so while it alone is cut off the others carry on without its steps.
 * - An amount is held and stored later, and the answer is an `Estimate`.
 */
export interface Store {
  /** Runs a step on a key's state, keeps the new state and gives the findings. */
  step<State, Finding>(
    pool: StatePool<State>,
    key: string,
    step: Step<State, Finding>,
    owner?: string,
  ): Eventually<readonly Finding[]>;
  /** Adds a whole amount to a key and gives the total. Zero only reads. */
  add(pool: Pool, key: string, amount: number, owner?: string): Eventually<number | Estimate>;
  /** Why answers may be incomplete right now, if they may. */
  trouble(): 'store_down' | 'state_evicted' | undefined;
}
