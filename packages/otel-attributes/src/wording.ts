// How amounts are written for people.

/** Joins the parts that are not empty. */
export const joined = (separator: string, ...parts: (string | false | undefined)[]): string =>
  parts.filter(Boolean).join(separator);

/** As in `0.8 ms`, `23 ms` or `1.8 s`. */
export function duration(ms: number): string {
  const [value, unit] = ms < 999.5 ? [ms, 'ms'] : [ms / 1000, 's'];
  return `${value.toFixed(value < 9.95 ? 1 : 0)} ${unit}`;
}

/** Cents, or two significant digits of a sum that cents would hide. */
export function dollars(usd: number): string {
  const decimals = usd > 0 ? Math.min(Math.max(2, 1 - Math.floor(Math.log10(usd))), 9) : 2;
  return `$${usd.toFixed(decimals)}`;
}

/** As in `1500 tokens, $0.0060`. An amount of zero is left out. */
export const spending = (tokens: number, usd = 0): string =>
  joined(', ', tokens > 0 && `${tokens} tokens`, usd > 0 && dollars(usd));

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`;
