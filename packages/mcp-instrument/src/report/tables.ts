import { dollars, duration } from '@x/otel-attributes';
import { percentile, type Summary, type ToolTotals } from './summary.js';
import { columns, escaped } from './terminal.js';

const SHOWN_FINGERPRINTS = 20;

/** Rounding never turns "some" into "none" or "all". */
function failureRate({ calls, failures }: ToolTotals): string {
  const percent = (100 * failures) / calls;
  if (percent > 0 && percent < 1) return '<1%';
  return percent > 99 && percent < 100 ? '>99%' : `${Math.round(percent)}%`;
}

function toolTable({ tools }: Summary): string[] {
  const rows = [...tools]
    .sort(([, a], [, b]) => b.calls - a.calls)
    .map(([name, tool]) => [
      escaped(name, 64),
      String(tool.calls),
      failureRate(tool),
      duration(percentile(tool, 0.5)),
      duration(percentile(tool, 0.95)),
      tool.usd === undefined ? '-' : dollars(tool.usd),
    ]);
  return columns([['Tool', 'Calls', 'Failed', 'p50', 'p95', 'Cost'], ...rows], 'lr');
}

function failureTable({ failures, failed }: Summary): string[] {
  const shown = [...failures.values()].sort((a, b) => b.count - a.count).slice(0, SHOWN_FINGERPRINTS);
  const rows = shown.map(({ count, where, identity: { fingerprint, category, signature } }) => [
    fingerprint,
    String(count),
    escaped(where, 64),
    escaped(category),
    escaped(signature),
  ]);
  const rest = shown.reduce((left, { count }) => left - count, failed);
  if (rest) rows.push(['all others', String(rest)]);
  return columns([['Fingerprint', 'Count', 'Where', 'Category', 'Signature'], ...rows], 'lrl');
}

/** The tables of tools and of failures, each after an empty line. One with no rows is left out. */
export const summaryTables = (summary: Summary): string[] =>
  [toolTable(summary), failureTable(summary)].flatMap((lines) => (lines.length > 1 ? ['', ...lines] : []));
