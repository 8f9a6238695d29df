import { recent } from '@x/registry';
import type { Caller, NamedTool } from '@x/trackers';
import type { TaskStatus } from '../record.js';
import type { TaskNews } from '../tap/wire/exchange.js';

interface StartedTask {
  readonly tool: NamedTool;
  readonly caller: Caller | undefined;
  /** Its end is counted, but its result, with the cost, may still be fetched. */
  counted?: true;
}

/** What a poll adds to the tool call that started a task. */
interface SettledTask extends StartedTask {
  /** Absent if an earlier poll gave it. */
  readonly taskStatus: TaskStatus | undefined;
  readonly result: TaskNews['result'];
  readonly evidence: TaskNews['evidence'];
}

const MAX_TASKS = 1000;

/** The tasks that tool calls have started, each until a poll shows how it ended. */
export class Tasks {
  readonly #open = recent<string, StartedTask>(MAX_TASKS);

  started(id: string, tool: NamedTool, caller: Caller | undefined): void {
    this.#open.set(id, { tool, caller });
  }

  /** Gives a task's end the first time that a poll shows it, and its result the first time that one holds it. */
  settle({ id, status, result, evidence }: TaskNews): SettledTask | undefined {
    const task = this.#open.get(id);
    if (!task || !status) return undefined;
    if (result) this.#open.delete(id);
    if (task.counted) return result && { ...task, taskStatus: undefined, result, evidence: undefined };
    task.counted = true;
    return { ...task, taskStatus: status, result, evidence };
  }
}
