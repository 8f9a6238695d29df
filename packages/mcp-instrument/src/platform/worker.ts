import { Worker, type WorkerOptions } from 'node:worker_threads';

/** Runs a program in a thread that the host does not notice. The caller adds its listeners and then calls `unref`. */
export function startWorker(source: string, options: WorkerOptions): Worker {
  return new Worker(source, {
    eval: true,
    // Without NODE_OPTIONS and execArgv, the host's preloads stay out of the thread.
    env: { ...process.env, NODE_OPTIONS: '', NODE_NO_WARNINGS: '1' },
    execArgv: [],
    // Node would pipe these into the host's streams, and a stream with a pipe into it throws where `console` would not.
    stdout: true,
    stderr: true,
    ...options,
  });
}
