import type { ChildProcessByStdio } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import type { Readable, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { relay } from '../relay.js';
import { ON_WINDOWS, treeOf, type ProcessTree } from './process-tree.js';
import { spawnServer, whyNotStarted } from './spawn.js';

// An SDK client closes stdin, sends SIGTERM 2 s later, and kills us at 4 s. These leave time for a last export.
const GRACE_MS = 3000;
const LEAST_GRACE_MS = 1000;
/** A server may take SIGHUP as a request to reload. If it fails later than this, that is a crash. */
const STOPS_WITHIN_MS = 10_000;
const POLL_MS = 10;

/** A terminal sends these to a whole group, so shells and launchers do not pass them on. */
const FROM_TERMINAL: readonly NodeJS.Signals[] = ['SIGINT', 'SIGHUP', ON_WINDOWS ? 'SIGBREAK' : 'SIGQUIT'];
const STOPPING: readonly NodeJS.Signals[] = [...FROM_TERMINAL, 'SIGTERM'];
const FORWARDED: readonly NodeJS.Signals[] = ON_WINDOWS ? STOPPING : [...STOPPING, 'SIGUSR1', 'SIGUSR2'];

/** How a process ended. */
export interface Exit {
  /** For a signal, what a shell would report. */
  readonly code: number;
  readonly signal: NodeJS.Signals | null;
}

type Child = ChildProcessByStdio<Writable, Readable, Readable | null>;

/**
 * The server shares our stderr, and expects writes to it to block. Node makes a pipe non-blocking when it first opens
 * it, and blocking again when it spawns, so it has to be opened first. The console report must never block, however:
 * with that on, the server gets a pipe of its own, which we pass on.
 */
function stderrOfServer(): 'inherit' | 'pipe' {
  const { isTTY } = process.stderr;
  const reports = Object.entries(process.env).some((pair) => /^OTEL_MCP_\w*PROTOCOL=\W*console/i.test(pair.join('=')));
  return reports && !isTTY ? 'pipe' : 'inherit';
}

/** A stdio server that we have started. It gets our signals, and nothing that it starts outlives it. */
export class ServerProcess {
  readonly stdin: Writable;
  /** Only where it does not share ours. */
  readonly stderr: Readable | null;
  /** Settles when the server and all that it started have gone. Its stdout may still hold output. */
  readonly exited: Promise<Exit>;
  /** Settles at the first signal that asks for an end. */
  readonly askedToStop: Promise<void>;
  readonly #child: Child;
  readonly #tree: ProcessTree;
  #inputEndedAt: number | undefined;
  #signalledAt = -Infinity;
  #killAt: number | undefined;
  #killTimer: NodeJS.Timeout | undefined;

  /** Throws a `Stop` with a shell's exit code if the command cannot be started. */
  static async start([program = '', ...args]: readonly string[]): Promise<ServerProcess> {
    try {
      const child = spawnServer(program, args, ['pipe', 'pipe', stderrOfServer()]);
      if (child.pid === undefined) await once(child, 'spawn');
      return new ServerProcess(child as Child, program);
    } catch (error) {
      throw whyNotStarted(program, error);
    }
  }

  private constructor(child: Child, program: string) {
    const forward = (signal: NodeJS.Signals) => this.signal(signal);
    for (const signal of FORWARDED) process.on(signal, forward);
    this.#child = child;
    this.#tree = treeOf(child, child.pid as number);
    // A write to a server that has gone fails, and its exit says the rest.
    this.stdin = child.stdin.on('error', () => undefined);
    this.stderr = child.stderr;
    if (child.stderr) relay(child.stderr, process.stderr, () => undefined);
    // Node throws away the output of a child that has exited, unless someone waits to read it.
    child.stdout.on('readable', () => undefined);
    this.askedToStop = new Promise((resolve) => {
      for (const signal of STOPPING) process.once(signal, () => resolve());
    });
    this.exited = this.#waitForExit(program);
  }

  /** When its stdin was closed or it was told to stop, whichever came first. */
  get stoppingSince(): number | undefined {
    return this.#inputEndedAt ?? (this.#killAt && this.#killAt - GRACE_MS);
  }

  /** Whether it has just been sent a signal that asks for an end. */
  get wasSignalled(): boolean {
    return performance.now() - this.#signalledAt < STOPS_WITHIN_MS;
  }

  /** Its stdout, which flows from now on. */
  takeOutput(): Readable {
    return this.#child.stdout.removeAllListeners('readable');
  }

  endInput(): void {
    this.#inputEndedAt ??= performance.now();
    this.stdin.end();
  }

  /** After SIGTERM, a server that does not exit in time is killed. */
  signal(signal: NodeJS.Signals): void {
    if (STOPPING.includes(signal)) this.#signalledAt = performance.now();
    if (ON_WINDOWS || FROM_TERMINAL.includes(signal)) this.#tree.signal(signal);
    else this.#child.kill(signal);
    if (signal !== 'SIGTERM' || this.#killAt) return;
    const now = performance.now();
    this.#killAt = Math.max((this.#inputEndedAt ?? now) + GRACE_MS, now + LEAST_GRACE_MS);
    this.#killTimer = setTimeout(() => this.#tree.signal('SIGKILL'), this.#killAt - now);
  }

  async #waitForExit(program: string): Promise<Exit> {
    // On Windows, a missing command shows only now.
    const [code, signal] = (await once(this.#child, 'exit').catch((error: unknown) => {
      throw whyNotStarted(program, error);
    })) as [number | null, NodeJS.Signals | null];
    await this.#endLeftovers(signal);
    return { code: code ?? 128 + (signal ? constants.signals[signal] : 0), signal };
  }

  /** A shell dies of SIGTERM without passing it on, and a server that crashes leaves its own children. */
  async #endLeftovers(diedOf: NodeJS.Signals | null): Promise<void> {
    const allWereSignalled = diedOf !== null && FROM_TERMINAL.includes(diedOf);
    const deadline = this.#killAt ?? performance.now() + (allWereSignalled ? GRACE_MS : LEAST_GRACE_MS);
    if (!allWereSignalled) this.#tree.signal('SIGTERM');
    while (this.#tree.isAlive() && performance.now() < deadline) await sleep(POLL_MS);
    this.#tree.signal('SIGKILL');
    clearTimeout(this.#killTimer);
    this.#tree.release();
  }
}
