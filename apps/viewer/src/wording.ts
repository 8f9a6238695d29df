// Numbers are written as `report` writes them. The package's own entry point needs Node, so these come from its sources.
import { failureRate } from '../../../packages/mcp-instrument/src/report/tables.js';
import { counted } from '../../../packages/otel-attributes/src/wording.js';

export { failureRate };
export { counted, dollars, duration, joined } from '../../../packages/otel-attributes/src/wording.js';

const NUMBER = new Intl.NumberFormat('en-US');
const TIME = new Intl.DateTimeFormat('en-GB', { timeStyle: 'medium' });
const DAY = new Intl.DateTimeFormat('en-GB', { day: 'numeric', month: 'short' });

export const number = (value: number): string => NUMBER.format(value);

/** The note under a count of failures. */
export const failedNote = (totals: Record<'calls' | 'failures' | 'suspected', number>): string =>
  `${failureRate(totals)} of calls${totals.suspected > 0 ? `, including ${number(totals.suspected)} suspected` : ''}`;

export const day = (at: number): string => DAY.format(at);

export const timeOfDay = (at: number): string => TIME.format(at);

/** The time, with the date unless that is today's. */
export const moment = (at: number): string =>
  day(at) === day(Date.now()) ? timeOfDay(at) : `${day(at)} ${timeOfDay(at)}`;

const UNITS = [
  [86_400_000, 'day'],
  [3_600_000, 'hour'],
  [60_000, 'minute'],
] as const;

/** A length of time in its largest whole unit, as in `5 minutes`. */
export function roughly(ms: number): string {
  const [size, unit] = UNITS.find(([least]) => ms >= least) ?? [1000, 'second'];
  return counted(Math.floor(ms / size), unit);
}
