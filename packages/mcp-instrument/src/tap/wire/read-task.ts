import { isObject, type JsonObject } from '../../json.js';
import type { Evidence, TaskNews, WireRequest } from './exchange.js';
import { FAILURES } from './failure-kinds.js';

const MAX_ID_LENGTH = 256;

const isTaskId = (id: unknown): id is string => typeof id === 'string' && id.length <= MAX_ID_LENGTH;

/** The task that a pending result announces. The legacy protocol nests it, and the modern one does not. */
export function startedTask(result: JsonObject): TaskNews | undefined {
  const { taskId } = isObject(result.task) ? result.task : result;
  return isTaskId(taskId) ? { id: taskId } : undefined;
}

/** What the reply to a `tasks/*` request says of its task. */
export function polledTask({ method, params: { taskId: id } }: WireRequest, reply: JsonObject): TaskNews | undefined {
  if (!isTaskId(id)) return undefined;
  const result = method === 'tasks/result' ? reply : reply.result;
  if (isObject(result)) {
    if (result.isError !== true) return { id, status: 'completed', result };
    return { id, status: 'failed', result, evidence: { kind: FAILURES.returned, value: result } };
  }
  if (reply.status === 'failed') {
    const value = reply.error ?? reply.statusMessage ?? 'The task failed';
    return { id, status: 'failed', evidence: { kind: FAILURES.threw, value } };
  }
  // In the legacy protocol, `completed` does not yet say whether the result is an error.
  return { id, status: reply.status === 'cancelled' ? 'cancelled' : undefined };
}

/** In the legacy protocol, a task that failed with a JSON-RPC error gives that error as its result. */
export function failedTask({ params: { taskId: id } }: WireRequest, evidence: Evidence): TaskNews | undefined {
  return isTaskId(id) && !evidence.kind.callersMistake ? { id, status: 'failed', evidence } : undefined;
}
