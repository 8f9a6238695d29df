import { dollars, duration } from '@x/otel-attributes';
import type { Summary, ToolTotals } from './summary.js';
import { columns, escaped } from './terminal.js';

/** Rounding never turns "some" into "none" or "all". */
export function failureRate({ calls, failures }: Pick<ToolTotals, 'calls' | 'failures'>): string {
  const percent = calls > 0 ? Math.min(100, (100 * failures) / calls) : 0;
  if (percent > 0 && percent < 1) return '<1%';
  return percent > 99 && percent < 100 ? '>99%' : `${Math.round(percent)}%`;
}

/** The most called tools. Where there are several servers, each tool has its server's name in front. */
export function toolTable({ tools }: Summary, limit = Infinity): string[] {
  const several = new Set(tools.map(({ server }) => server)).size > 1;
  const rows = tools
    .sort((a, b) => b.calls - a.calls)
    .slice(0, limit)
    .map((tool) => [
      escaped(several && tool.server !== tool.name ? `${tool.server}: ${tool.name}` : tool.name, 64),
      String(tool.calls),
      failureRate(tool),
      duration(tool.durations.percentile(0.5)),
      duration(tool.durations.percentile(0.95)),
      tool.usd === undefined ? '-' : dollars(tool.usd),
    ]);
  if (tools.length > limit) rows.push([`and ${tools.length - limit} more`]);
  return rows.length > 0 ? columns([['Tool', 'Calls', 'Failed', 'p50', 'p95', 'Cost'], ...rows], 'lr') : [];
}

/** The most frequent failures. */
export function failureTable({ failures, failed }: Summary, limit = 20): string[] {
  const shown = [...failures.values()].sort((a, b) => b.seen.count - a.seen.count).slice(0, limit);
  const rows = shown.map(({ fingerprint, seen, where, latest }) => [
    escaped(fingerprint),
    String(seen.count),
    escaped(where, 64),
    escaped(latest.category),
    escaped(latest.signature),
  ]);
  const rest = shown.reduce((left, { seen }) => left - seen.count, failed);
  if (rest) rows.push(['all others', String(rest)]);
  return rows.length > 0 ? columns([['Fingerprint', 'Count', 'Where', 'Category', 'Signature'], ...rows], 'lrl') : [];
}
