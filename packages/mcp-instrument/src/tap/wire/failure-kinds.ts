import type { FailureKind } from '../../record.js';

/** The table of failures. SDKs answer each of these differently; from here on they are the same. */
export const FAILURES = {
  returned: { channel: 'execution', origin: 'tool_error', callersMistake: false },
  threw: { channel: 'execution', origin: 'thrown', callersMistake: false },
  badArguments: { channel: 'protocol.input', origin: 'tool_error', callersMistake: false },
  threwAtArguments: { channel: 'protocol.input', origin: 'thrown', callersMistake: false },
  unflagged: { channel: 'unflagged', origin: 'tool_error', callersMistake: false },
  caught: { channel: 'unflagged', origin: 'thrown', callersMistake: false },
  badResult: { channel: 'protocol.output', origin: 'thrown', callersMistake: false },
  notFound: { channel: 'protocol.not_found', origin: 'thrown', callersMistake: true },
  badRequest: { channel: 'protocol.other', origin: 'thrown', callersMistake: true },
  unsent: { channel: 'protocol.other', origin: 'transport', callersMistake: false },
} as const satisfies Record<string, FailureKind>;
