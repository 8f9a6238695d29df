import { Stop, type Values } from '../command.js';
import { JOURNAL_FLAG } from '../journal/flag.js';

/** The flags that `run` and `proxy` share. */
export const OBSERVING_FLAGS = {
  config: { value: 'FILE', help: 'Options in a .json, .mjs or .cjs file. Default: OTEL_MCP_CONFIG.' },
  ...JOURNAL_FLAG,
  'no-journal': { help: 'Keeps no journal.' },
} as const;

export type ObservingFlags = Values<typeof OBSERVING_FLAGS>;

export function checkObservingFlags(flags: ObservingFlags): void {
  if (flags.journal && flags['no-journal']) throw new Stop('--journal and --no-journal do not go together.');
}

/** Whether starting to observe may yet stop the command, so that no message may pass before it has started. */
export const mayBeStopped = ({ config }: ObservingFlags): boolean =>
  Boolean(config ?? (process.env.OTEL_MCP_CONFIG || process.env.OTEL_MCP_REQUIRE_SESSION));
