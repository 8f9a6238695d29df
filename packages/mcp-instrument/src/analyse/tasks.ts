import { createMemoryStore, detach, type StatePool } from '@x/registry';
import type { Caller } from '@x/trackers';
import type { Evidence, TaskNews } from '../tap/wire/exchange.js';
import { saysNothing } from './reply-text.js';

interface OfCaller {
  readonly caller: Caller | undefined;
}

interface StartedTask<Call> {
  readonly call: Call;
  /** The text that the call brought, which its failure may echo. Only for the journal, and only if it is short. */
  readonly brought: string | undefined;
  /** A poll has shown its end, with or without the cause of its failure. */
  readonly counted?: 'with cause' | 'without cause';
}

/** What a poll adds to the tool call that started a task. */
export interface SettledTask<Call> extends Omit<StartedTask<Call>, 'counted'> {
  /** An earlier poll has shown how the task ended, and this one only adds its result. */
  readonly countedBefore: boolean;
  readonly evidence: Evidence | undefined;
  /** The poll gives no cause, and this caller is known to fetch the result, which will. */
  readonly causeFollows: boolean;
}

const MAX_BROUGHT_CHARS = 4096;

const poolOf = <Call>(): StatePool<StartedTask<Call>> => ({
  name: 'tasks',
  maxKeys: 10_000,
  ttlMs: 86_400_000,
  liveMs: 3_600_000,
  isState: (value): value is StartedTask<Call> => value !== undefined,
});

/** The tasks that tool calls have started, each until its result has been fetched. */
export class Tasks<Call extends OfCaller> {
  readonly #pool = poolOf<Call>();
  readonly #open = createMemoryStore();
  /** Callers who have fetched the result of a task that they knew had failed. */
  readonly #thorough = new WeakSet<Caller>();

  /** Whether a task that may still have been running was lately dropped for lack of room. */
  get overflowed(): boolean {
    return this.#open.trouble() !== undefined;
  }

  started(id: string, call: Call, text: string | undefined): void {
    const brought = text !== undefined && text.length <= MAX_BROUGHT_CHARS ? text : undefined;
    void this.#open.step(
      this.#pool,
      detach(id),
      () => ({ state: { call, brought }, findings: [] }),
      call.caller?.owner,
    );
  }

  /** Gives a task's end the first time that a poll shows it, and its result the first time that one holds it. */
  settle({ id, status, result, evidence }: TaskNews): SettledTask<Call> | undefined {
    if (!status) return undefined;
    const settled = this.#open.step(this.#pool, id, (task) => {
      if (!task || (task.counted && !result)) return { state: task, findings: [] };
      const { call, brought, counted } = task;
      const unexplained = !result && evidence !== undefined && saysNothing(evidence.value);
      if (counted === 'without cause' && call.caller) this.#thorough.add(call.caller);
      const news: SettledTask<Call> = {
        call,
        brought,
        countedBefore: counted !== undefined,
        evidence: counted === 'with cause' ? undefined : evidence,
        causeFollows: unexplained && call.caller !== undefined && this.#thorough.has(call.caller),
      };
      const state = result ? undefined : { call, brought, counted: unexplained ? 'without cause' : 'with cause' };
      return { state: state as StartedTask<Call> | undefined, findings: [news] };
    });
    return (settled as readonly SettledTask<Call>[])[0];
  }
}
