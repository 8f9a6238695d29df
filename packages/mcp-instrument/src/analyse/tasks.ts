import { isObject, type Caller, type JsonObject } from '@x/trackers';
import { FAILURES } from '../tap/read-reply.js';
import type { Failure, Request } from '../tap/record.js';
import type { Analysis, NamedTool } from './analysis.js';

interface StartedTask {
  readonly tool: NamedTool;
  readonly caller: Caller | undefined;
  /** Its failure is counted, but its result, with the cost, may still be fetched. */
  counted?: true;
}

/** The final state of a tool call that ran as a task. */
interface SettledTask extends StartedTask {
  /** Absent if it was given before. */
  readonly status: Analysis['taskStatus'];
  readonly result: JsonObject | undefined;
  readonly failure?: Failure;
}

const MAX_TASKS = 1000;
const MAX_ID_LENGTH = 256;

/** The tasks that tool calls have started, each until a poll shows how it ended. */
export class Tasks {
  readonly #open = new Map<unknown, StartedTask>();

  /** Reads the pending result of a tool call: v1 nests the task, v2 does not. */
  started(result: JsonObject, tool: NamedTool, caller: Caller | undefined): void {
    const { taskId } = isObject(result.task) ? result.task : result;
    if (typeof taskId !== 'string' || taskId.length > MAX_ID_LENGTH) return;
    if (this.#open.size >= MAX_TASKS) this.#open.delete(this.#open.keys().next().value);
    this.#open.set(taskId, { tool, caller });
  }

  /** Reads the reply to a `tasks/*` request, and gives a task's final state the first time it shows. */
  settle({ method, params }: Request, reply: JsonObject): SettledTask | undefined {
    const task = this.#open.get(params.taskId);
    if (!task) return undefined;
    const result = method === 'tasks/result' ? reply : isObject(reply.result) ? reply.result : undefined;
    if (result) this.#open.delete(params.taskId);
    if (task.counted) return result && { ...task, status: undefined, result };
    let failure: Failure | undefined;
    if (result?.isError === true) failure = { kind: FAILURES.returned, value: result };
    else if (!result && reply.status === 'failed') {
      failure = { kind: FAILURES.threw, value: reply.error ?? reply.statusMessage ?? 'The task failed' };
    }
    // v1's `completed` does not yet say whether the result is an error.
    const status = failure ? 'failed' : result ? 'completed' : reply.status === 'cancelled' ? 'cancelled' : undefined;
    if (!status) return undefined;
    task.counted = true;
    return { ...task, status, result, failure };
  }
}
