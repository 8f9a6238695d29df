import type { Clock } from './item.js';

/** Writes the time in a zone, which is this machine's by default, with the date unless that is today's. */
export function clockIn(timeZone?: string): Clock {
  // Swedish dates are written as in ISO 8601.
  const format = new Intl.DateTimeFormat('sv', { dateStyle: 'short', timeStyle: 'medium', timeZone });
  return (time) => {
    const [day = '', hour = ''] = format.format(new Date(time)).split(' ');
    return format.format().startsWith(day) ? hour : `${day} ${hour.slice(0, 5)}`;
  };
}
