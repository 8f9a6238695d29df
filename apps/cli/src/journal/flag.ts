// Apart from the reader, because `run` must not load the library before it starts the server.
export const JOURNAL_FLAG = {
  journal: { value: 'DIR', help: "The journal's folder. Default: OTEL_MCP_JOURNAL, or your state folder." },
} as const;
