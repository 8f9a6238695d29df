import type { Values } from '../command.js';

/** The flags that `run` and `proxy` share. */
export const OBSERVING_FLAGS = {
  config: { value: 'FILE', help: 'Options in a .json, .mjs or .cjs file. Default: OTEL_MCP_CONFIG.' },
  journal: { value: 'DIR', help: "The journal's folder. Default: OTEL_MCP_JOURNAL, or your state folder." },
  'no-journal': { help: 'Keeps no journal.' },
} as const;

export type ObservingFlags = Values<typeof OBSERVING_FLAGS>;
