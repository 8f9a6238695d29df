// Work of several steps on a store, written as a generator so that the memory store still answers at once.
import { allOf, type Eventually, type StatePool, type Store } from '@x/registry';

/** Yields each request to a store, and is resumed with its answer. */
export type Work<Result> = Generator<Eventually<unknown>, Result, unknown>;

/** Ends the work. A store that is away says nothing, which must not be read as an empty baseline. */
class NoAnswer extends Error {}

/** Waits for requests that were sent together, and gives the one finding of each. */
export function* answers<Answer>(requests: Eventually<readonly Answer[]>[]): Work<Answer[]> {
  const replies = (yield allOf(requests)) as (readonly Answer[])[];
  if (replies.some((reply) => reply.length === 0)) throw new NoAnswer();
  return replies.map((reply) => reply[0] as Answer);
}

/** What a step keeps, and what it tells. */
export type Exchange<State, Answer> = (state: State | undefined) => readonly [state: State | undefined, answer: Answer];

export const request = <State, Answer>(
  store: Store,
  pool: StatePool<State>,
  key: string,
  exchange: Exchange<State, Answer>,
): Eventually<readonly Answer[]> =>
  store.step(pool, key, (before) => {
    const [state, answer] = exchange(before);
    return { state, findings: [answer] };
  });

/** Sends one request and waits for its answer. */
export function* ask<State, Answer>(
  store: Store,
  pool: StatePool<State>,
  key: string,
  exchange: Exchange<State, Answer>,
): Work<Answer> {
  return (yield* answers([request(store, pool, key, exchange)]))[0] as Answer;
}

/** Runs the work and gives its result in a list, which is empty if one of its requests got no answer. */
export function run<Result>(work: Work<Result>, answer?: unknown): Eventually<Result[]> {
  try {
    for (let next = work.next(answer); ; next = work.next(next.value)) {
      if (next.done) return [next.value];
      if (next.value instanceof Promise) return next.value.then((value) => run(work, value));
    }
  } catch (error) {
    if (error instanceof NoAnswer) return [];
    throw error;
  }
}

const MAX_WAITING = 1000;

/** For each store, how much work is waiting, and the last in line for each key. */
const queues = new WeakMap<Store, { waiting: number; readonly last: Map<unknown, Promise<unknown>> }>();

/** Does the work once all earlier work with its key has ended. Past a limit on waiting work, it gets no answer. */
export function* inTurn<Result>(store: Store, key: unknown, work: Work<Result>): Work<Result> {
  const queue = queues.get(store) ?? { waiting: 0, last: new Map<unknown, Promise<unknown>>() };
  queues.set(store, queue);
  if (queue.waiting >= MAX_WAITING) throw new NoAnswer();
  const start = () => run(work);
  const done = queue.last.get(key)?.then(start, start) ?? start();
  if (done instanceof Promise) {
    const leave = () => {
      queue.waiting--;
      if (queue.last.get(key) === done) queue.last.delete(key);
    };
    queue.waiting++;
    queue.last.set(key, done);
    done.then(leave, leave);
  }
  return (yield* answers([done]))[0] as Result;
}
