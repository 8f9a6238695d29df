// Text for a terminal.

/** Characters that move the cursor, start an escape sequence or reorder the line. */
const UNPRINTABLE = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;

/** Text that a terminal can only print, cut to a length. */
export function escaped(text = '', maxLength = 200): string {
  const cut = text.length > maxLength ? `${text.slice(0, maxLength)}...` : text;
  return cut.replace(UNPRINTABLE, (character) => `\\u{${character.codePointAt(0)?.toString(16) ?? ''}}`);
}

/**
 * Lays rows out in columns, two spaces apart.
 * @param align A letter for each column: `l` for left or `r` for right. The last one holds for any further columns.
 * @param minWidths For rows that are printed one at a time.
 */
export function columns(
  rows: readonly (readonly string[])[],
  align: string,
  minWidths: readonly number[] = [],
): string[] {
  const widths = [...minWidths];
  for (const row of rows) row.forEach((cell, at) => (widths[at] = Math.max(widths[at] ?? 0, cell.length)));
  const pad = (cell: string, at: number) =>
    (align[at] ?? align.at(-1)) === 'r' ? cell.padStart(widths[at] ?? 0) : cell.padEnd(widths[at] ?? 0);
  return rows.map((row) => row.map(pad).join('  ').trimEnd());
}
