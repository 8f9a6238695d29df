import type { Command } from '../command.js';

interface Row {
  readonly summary: string;
  /** Only the chosen subcommand is loaded, so that `run` starts its server at once. */
  load(): Promise<{ readonly default: Command }>;
}

/** One row for each subcommand. */
export const COMMANDS: ReadonlyMap<string, Row> = new Map(
  Object.entries({
    run: { summary: 'Starts a stdio server and observes it.', load: () => import('./run.js') },
    proxy: { summary: 'Stands in front of an HTTP server and observes it.', load: () => import('./proxy.js') },
    report: { summary: 'Says what is failing and what to fix, from the journal.', load: () => import('./report.js') },
    view: { summary: 'Shows the journal live in a browser.', load: () => import('./view.js') },
    pin: { summary: "Writes a server's tools to a lock file.", load: () => import('./pin.js') },
    check: { summary: "Compares a server's tools with the lock file.", load: () => import('./check.js') },
  }),
);
