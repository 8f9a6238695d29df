import { ATTRIBUTE_KEYS as A, EVENT_NAMES } from '@x/otel-attributes';
import { amount, dollars, duration, escaped, target, type Fields } from './format.js';

/** One line of the report: a word that says what happened, and the details. */
export interface Line {
  readonly label: string;
  readonly tone: 'good' | 'bad' | 'neutral' | 'finding';
  readonly text: string;
}

const OUTCOMES = new Map<unknown, Omit<Line, 'text'>>([
  ['success', { label: 'ok', tone: 'good' }],
  ['error', { label: 'FAILED', tone: 'bad' }],
  ['cancelled', { label: 'cancelled', tone: 'neutral' }],
]);

function join(separator: string, ...parts: (string | false)[]): string {
  return parts.filter(Boolean).join(separator);
}

function usage(tokens: unknown, usd: unknown): string {
  return join(', ', !!amount(tokens) && `${amount(tokens)} tokens`, !!amount(usd) && dollars(amount(usd)));
}

function request(fields: Fields): Line {
  const name = join(' ', escaped(fields[A.METHOD], 64), target(fields));
  const failure = join(' ', escaped(fields[A.CATEGORY]), escaped(fields[A.SIGNATURE]));
  const text = join(
    '  ',
    name.padEnd(26),
    duration(amount(fields[A.DURATION_MS])).padStart(6),
    usage(fields[A.TOKENS_TOTAL], fields[A.COST_USD]),
    escaped(fields[A.FINGERPRINT]),
    join(': ', failure, escaped(fields[A.EXCEPTION_MESSAGE])),
  );
  return { ...(OUTCOMES.get(fields[A.OUTCOME]) ?? { label: 'pending', tone: 'neutral' }), text };
}

function loop(fields: Fields): Line {
  const times = `${amount(fields[A.LOOP_LENGTH])} times in ${duration(amount(fields[A.LOOP_DURATION_MS]))}`;
  const wasted = usage(fields[A.LOOP_WASTED_TOKENS], fields[A.LOOP_WASTED_COST_USD]);
  const text = `${target(fields)} failed the same way ${times}, with ${escaped(fields[A.LOOP_KIND])} arguments`;
  return { label: '>> LOOP', tone: 'finding', text: join('; wasted ', text, wasted) };
}

function budget(fields: Fields): Line {
  const [spent, limit] = [fields[A.BUDGET_SPENT_USD], fields[A.BUDGET_LIMIT_USD]].map((usd) => dollars(amount(usd)));
  const scope = escaped(fields[A.BUDGET_SCOPE]);
  const text = `${target(fields)} passed the ${scope} budget of ${limit ?? ''}: ${spent ?? ''} spent`;
  return { label: '>> BUDGET', tone: 'finding', text };
}

function drift(fields: Fields): Line {
  const change = join(', ', escaped(fields[A.DRIFT_TYPE]), fields[A.DRIFT_BREAKING] === true && 'breaking');
  const text = join(': ', `${target(fields)} changed (${change})`, escaped(fields[A.DRIFT_CHANGED_PATHS]));
  return { label: '>> DRIFT', tone: 'finding', text };
}

/** The events that get a line. */
export const LINES = new Map<string | undefined, (fields: Fields) => Line>([
  [EVENT_NAMES.REQUEST_FINISHED, request],
  [EVENT_NAMES.LOOP_DETECTED, loop],
  [EVENT_NAMES.BUDGET_EXCEEDED, budget],
  [EVENT_NAMES.DRIFT_DETECTED, drift],
]);
