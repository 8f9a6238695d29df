import { spawn } from 'node:child_process';
import { say } from '../command.js';

const OPENERS: Partial<Record<NodeJS.Platform, readonly string[]>> = {
  darwin: ['open'],
  win32: ['rundll32', 'url.dll,FileProtocolHandler'],
};

/** Shows an address in the user's browser, which outlives us. */
export function openInBrowser(url: string): void {
  const [program = 'xdg-open', ...args] = OPENERS[process.platform] ?? [];
  const failed = () => say('No browser could be started. Open the address yourself.');
  spawn(program, [...args, url], { stdio: 'ignore', detached: true })
    .on('error', failed)
    .on('exit', (code) => code && failed())
    .unref();
}
