import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { Stop } from '../command.js';
import { LineReader } from '../messages/lines.js';
import { treeOf } from '../run/process-tree.js';
import { spawnServer, whyNotStarted } from '../run/spawn.js';
import type { Channel, Link } from './channel.js';

/** How long a server has to exit: after its stdin is closed, and again after SIGTERM. */
const GRACE_MS = 1000;
/** How long the output of a server that has exited may take to arrive. */
const DRAIN_MS = 200;
const POLL_MS = 10;
const LOG_CHARS = 4000;
const LOG_LINES = 15;

/** Starts a server. Unlike under `run`, its stderr is held back, and a signal ends this process and with it the server. */
export function stdioLink([program = '', ...args]: readonly string[], channel: Channel): Link {
  const child = spawnServer(program, args, 'pipe') as ChildProcessWithoutNullStreams;
  const tree = child.pid === undefined ? undefined : treeOf(child, child.pid);
  const lines = new LineReader((message) => channel.receive(message));
  let log = '';

  child.stdin.on('error', () => undefined);
  child.stdout.on('data', (chunk: Buffer) => channel.admit(chunk.length) && lines.add(chunk));
  child.stdout.on('end', () => lines.endLine());
  child.stderr.setEncoding('utf8').on('data', (text: string) => (log = (log + text).slice(-LOG_CHARS)));
  child.on('error', (error) => channel.fail(new Stop(whyNotStarted(program, error).message)));
  child.on('exit', (code, signal) => {
    const how = signal ? `was ended by ${signal}` : `exited with code ${code}`;
    const fail = () => channel.fail(new Stop(`The server ${how} before it answered ${channel.step}.`));
    // Its own children may keep the pipes open, and `close` then never comes.
    child.on('close', fail);
    setTimeout(() => setImmediate(fail), DRAIN_MS).unref();
  });

  async function waitUntil(isDone: () => boolean): Promise<void> {
    const deadline = performance.now() + GRACE_MS;
    while (!isDone() && performance.now() < deadline) await sleep(POLL_MS);
  }

  return {
    send: (message) => Promise.resolve(void child.stdin.write(`${JSON.stringify(message)}\n`)),
    lastWords: () =>
      log
        .split(/\r?\n/)
        .filter((line) => line.trim())
        .slice(-LOG_LINES),
    async close() {
      child.stdin.end();
      if (tree) {
        await waitUntil(() => (child.exitCode ?? child.signalCode) !== null);
        tree.signal('SIGTERM');
        await waitUntil(() => !tree.isAlive());
        tree.signal('SIGKILL');
        tree.release();
      }
      for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
    },
  };
}
