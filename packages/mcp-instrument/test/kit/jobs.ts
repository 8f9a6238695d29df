import { InMemoryTaskStore } from '@modelcontextprotocol/sdk/experimental/tasks/stores/in-memory.js';
import { instrumentMcpServer } from '../../src/index.js';
import { ask, connect, INFO, v1 } from './sdks.js';

/** A legacy server whose tasks end at once, with the result that `next` gives. */
export async function jobs(next) {
  const capabilities = { tasks: { requests: { tools: { call: {} } } } };
  const server = instrumentMcpServer(new v1.McpServer(INFO, { taskStore: new InMemoryTaskStore(), capabilities }));
  async function createTask({ taskStore }) {
    const [task, result] = [await taskStore.createTask({}), next()];
    await taskStore.storeTaskResult(task.taskId, result.isError ? 'failed' : 'completed', result);
    return { task };
  }
  server.experimental.tasks.registerToolTask('job', {}, { createTask } as any);
  const client = await connect(v1, server);
  const start = async () => (await ask(client, 'tools/call', { name: 'job', task: {} })).task.taskId;
  async function run(...polls) {
    const taskId = await start();
    for (const poll of polls) await ask(client, `tasks/${poll}`, { taskId });
  }
  return { server, client, start, run };
}
