import { duration, joined, spending } from '@x/otel-attributes';
import type { Crash, Outcome, RequestRecord } from '../../record.js';
import { escaped } from '../../report/terminal.js';
import { crashSentence } from '../entries.js';
import { namesOf, type AnyFinding } from '../finding-names.js';

/** One line of the console: a word that says what happened, and the details. */
export interface Line {
  readonly label: string;
  readonly tone: 'good' | 'bad' | 'neutral' | 'finding';
  readonly text: string;
}

const OUTCOMES: Record<Outcome, Omit<Line, 'text'>> = {
  success: { label: 'ok', tone: 'good' },
  error: { label: 'FAILED', tone: 'bad' },
  cancelled: { label: 'cancelled', tone: 'neutral' },
  pending: { label: 'pending', tone: 'neutral' },
};

/** The result reads as a failure, but has no `isError`. */
const SUSPECTED = { label: 'FAILED?', tone: 'bad' } as const;

export function requestLine({ request, outcome, durationMs, spend, failure }: RequestRecord): Line {
  const name = joined(' ', escaped(request.method, 64), escaped(request.target, 64));
  const identity = failure?.identity;
  const cause = joined(' ', escaped(identity?.category), escaped(identity?.signature));
  const text = joined(
    '  ',
    name.padEnd(26),
    duration(durationMs).padStart(6),
    spend && spending(spend.inputTokens + spend.outputTokens, spend.usd),
    identity?.fingerprint,
    joined(': ', cause, escaped(failure?.exception?.message)),
    failure?.validationPaths && `(check ${escaped(failure.validationPaths.join(', '))})`,
  );
  return { ...(failure?.kind.channel === 'unflagged' ? SUSPECTED : OUTCOMES[outcome]), text };
}

export function findingLine(finding: AnyFinding): Line {
  const { title, sentence } = namesOf(finding);
  return { label: `>> ${title}`, tone: 'finding', text: escaped(sentence(finding), 300) };
}

/** Of an uncaught error, only the class is shown. Node prints the rest itself. */
export const crashLine = (crash: Crash): Line => ({
  label: 'CRASHED',
  tone: 'bad',
  text: escaped(crashSentence(crash)),
});
