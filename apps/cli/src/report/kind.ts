// A failure's channel, origin, category and signature in plain words.
import type { FailureAnswer } from './answers.js';

const BY_CHANNEL = new Map([
  ['protocol.input', "The arguments did not fit the tool's schema"],
  ['protocol.output', "The result did not fit the tool's schema, or the protocol"],
  ['protocol.not_found', 'The request named something that the server does not have'],
  ['protocol.other', 'The server refused the request'],
  ['unflagged', 'The result reads as an error, but has no isError'],
]);

function howItFailed({ channel, origin }: FailureAnswer): string {
  if (origin === 'transport') return 'The request or its reply did not get through';
  return BY_CHANNEL.get(channel) ?? (origin === 'thrown' ? 'The server raised an error' : 'The tool returned an error');
}

/** These stand in where no error object was seen, so they are in nobody's code. */
const STAND_INS = new Set(['MCPToolError', 'ProtocolError', 'Object']);

/** The class of the error, and where it was thrown if that is known. */
export const thrownBy = ({ signature }: FailureAnswer): string | undefined =>
  signature === undefined || STAND_INS.has(signature) ? undefined : signature.replace('@', ' at ');

/** Facts for a table, by their headings. */
export const kindFacts = (failure: FailureAnswer): Record<string, string | undefined> => ({
  How: howItFailed(failure),
  Thrown: thrownBy(failure),
  Category: failure.category === 'internal' ? 'internal (no other category fits)' : failure.category,
});
