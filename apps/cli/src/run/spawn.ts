import type { ChildProcess, StdioOptions } from 'node:child_process';
import spawn from 'cross-spawn';
import { quoted, Stop } from '../command.js';
import { ON_WINDOWS } from './process-tree.js';

/** Starts a server in a process group of its own. It gets none of our variables, so that it exports nothing twice. */
export function spawnServer(program: string, args: readonly string[], stdio: StdioOptions): ChildProcess {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^OTEL_MCP_/i.test(name)));
  return spawn(program, args, { env, stdio, detached: !ON_WINDOWS, windowsHide: true });
}

/** Says why, with the exit code that a shell would give. */
export function whyNotStarted(program: string, error: unknown): Stop {
  const { code } = error as NodeJS.ErrnoException;
  if (code !== 'ENOENT') return new Stop(`${quoted(program)} cannot be started (${code ?? 'unknown error'}).`, 126);
  const advice = /\s/.test(program)
    ? 'Give the command and each argument as words of their own.'
    : 'Check PATH, or give its full path.';
  return new Stop(`${quoted(program)} was not found. ${advice}`, 127);
}
