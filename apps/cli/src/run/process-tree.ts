// How a server and all that it starts are reached: by a process group, or on Windows by `taskkill`.
import { spawn, spawnSync, type ChildProcess } from 'node:child_process';

export interface ProcessTree {
  /** Signals every process of the tree. */
  signal(signal: NodeJS.Signals): void;
  isAlive(): boolean;
  /** The tree has ended, and its id may soon be another's. */
  release(): void;
}

export const ON_WINDOWS = process.platform === 'win32';

function processGroup(id: number): ProcessTree {
  const send = (signal: NodeJS.Signals | 0) => {
    try {
      return process.kill(-id, signal);
    } catch {
      return false;
    }
  };
  // SIGKILL leaves us no chance to pass it on. This shell then sees its stdin close, and kills the group for us.
  const watchdog = spawn('/bin/sh', ['-c', `read line || kill -s KILL -- -${id}`], {
    detached: true,
    env: {},
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  // An image without a shell has no watchdog, and works otherwise.
  watchdog.on('error', () => undefined).stdin.on('error', () => undefined);
  return { signal: send, isAlive: () => send(0), release: () => watchdog.stdin.end('\n') };
}

function windowsTree(child: ChildProcess, id: number): ProcessTree {
  const isAlive = () => child.exitCode === null && child.signalCode === null;
  return {
    signal(signal) {
      // Windows cannot send a signal, but the console has given these two to the server already.
      if (signal === 'SIGINT' || signal === 'SIGBREAK' || !isAlive()) return;
      spawnSync('taskkill', ['/pid', String(id), '/T', '/F'], { stdio: 'ignore', windowsHide: true });
    },
    isAlive,
    release: () => undefined,
  };
}

/** Outside Windows, the child must have been spawned `detached`, which makes it the leader of a group. */
export const treeOf = (child: ChildProcess, id: number): ProcessTree =>
  ON_WINDOWS ? windowsTree(child, id) : processGroup(id);
