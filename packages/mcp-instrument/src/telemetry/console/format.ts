import { ATTRIBUTE_KEYS as A, type AttributeKey } from '@x/otel-attributes';

/** A log event's attributes. */
export type Fields = Readonly<Partial<Record<AttributeKey, unknown>>>;

/** Characters that move the cursor, start an escape sequence or reorder the line. */
const UNPRINTABLE = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;

/** A value as text that a terminal can only print. Empty for an absent value. */
export function escaped(value: unknown, maxLength = 200): string {
  if (Array.isArray(value)) return escaped(value.join(', '), maxLength);
  if (typeof value !== 'string' && typeof value !== 'number') return '';
  const text = String(value);
  const cut = text.length > maxLength ? `${text.slice(0, maxLength)}...` : text;
  return cut.replace(UNPRINTABLE, (character) => `\\u{${character.codePointAt(0)?.toString(16) ?? ''}}`);
}

/** A numeric attribute, or zero. */
export function amount(value: unknown): number {
  return typeof value === 'number' && Number.isFinite(value) ? value : 0;
}

export function duration(ms: number): string {
  const [value, unit] = ms < 999.5 ? [ms, 'ms'] : [ms / 1000, 's'];
  return `${value.toFixed(value < 9.95 ? 1 : 0)} ${unit}`;
}

/** Cents, or two significant digits of a sum that cents would hide. */
export function dollars(usd: number): string {
  const decimals = usd > 0 ? Math.min(Math.max(2, 1 - Math.floor(Math.log10(usd))), 9) : 2;
  return `$${usd.toFixed(decimals)}`;
}

/** The tool or prompt that a request names. */
export function target(fields: Fields): string {
  return escaped(fields[A.TOOL_NAME] ?? fields[A.PROMPT_NAME], 64);
}

/** Rows in columns, each of which `align` puts to the left (`l`) or the right (`r`). */
export function table(align: string, rows: string[][]): string[] {
  const width = (column: number) => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const pad = (cell: string, column: number) =>
    align[column] === 'r' ? cell.padStart(width(column)) : cell.padEnd(width(column));
  return rows.map((row) => row.map(pad).join('  ').trimEnd());
}
