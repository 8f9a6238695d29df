import { fork, type ForkOptions } from 'node:child_process';
import { once } from 'node:events';
import type { ContenderName } from './contenders.js';
import type { Order, Round } from './worker.js';

/** A contender's process. */
export interface Worker {
  readonly name: ContenderName;
  readonly pid: number | undefined;
  run(order: Order): Promise<Round>;
  stop(): Promise<unknown>;
}

export function startWorker(sdk: string, name: ContenderName, redisUrl = '', options: ForkOptions = {}): Worker {
  const child = fork(new URL('worker.mjs', import.meta.url), [sdk, name, redisUrl], { env: {}, ...options });
  child.on('exit', (code) => {
    if (code) throw new Error(`The ${name} process failed.`);
  });
  return {
    name,
    pid: child.pid,
    async run(order) {
      child.send(order);
      return ((await once(child, 'message')) as [Round])[0];
    },
    stop() {
      child.disconnect();
      return once(child, 'exit');
    },
  };
}
