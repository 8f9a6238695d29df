// Where the journal's masking hides what the owner of a server needs to read.
import type { FailureAnswer } from './answers.js';

/** What frameworks put around any error, such as `Error executing tool search:` or `KeyError:`. */
const WRAPPING =
  /\b(?:executing|calling|running|invoking|in) tool \S+|\b(?:\w*(?:error|exception)|mcp|code|tool|execution|failed)\b/gi;

/** Whether a text has any word that is about this error in particular. */
export const saysAnything = (text: string): boolean => /\p{L}/u.test(text.slice(0, 2000).replace(WRAPPING, ''));

const HOW = 'To see the real text of later calls, set OTEL_MCP_ERROR_RECORDING=full.';

/** Says how to see the real text, if masking has left no words, or the same words as another failure of the tool has. */
export function maskingNote(failure: FailureAnswer, all: readonly FailureAnswer[]): string | undefined {
  const { server, tool, message, text, opaque } = failure;
  if (text !== undefined || opaque) return undefined;
  const isMasked = message.includes('<*>');
  if ((isMasked || !message) && !saysAnything(message)) return `Masking has left nothing to go on. ${HOW}`;
  const hasTwin =
    isMasked && all.some((it) => it !== failure && it.message === message && it.tool === tool && it.server === server);
  return hasTwin ? `Another failure reads the same once it is masked. ${HOW}` : undefined;
}
