import { ATTRIBUTE_KEYS as A, OTHER } from '@x/otel-attributes';
import { amount, dollars, duration, escaped, table, target, type Fields } from './format.js';

const MAX_TOOLS = 200;
const MAX_FINGERPRINTS = 1000;
const SHOWN_FINGERPRINTS = 20;

interface Tool {
  calls: number;
  failures: number;
  usd?: number;
  /** Calls by their duration to two significant digits, which keeps this small however many there are. */
  readonly durations: Map<number, number>;
}

function percentile({ calls, durations }: Tool, share: number): string {
  let seen = 0;
  const found = [...durations].sort(([a], [b]) => a - b).find(([, count]) => (seen += count) >= calls * share);
  return duration(found?.[0] ?? 0);
}

/** Rounding never turns "some" into "none" or "all". */
function failureRate({ calls, failures }: Tool): string {
  const percent = (100 * failures) / calls;
  if (percent > 0 && percent < 1) return '<1%';
  return percent > 99 && percent < 100 ? '>99%' : `${Math.round(percent)}%`;
}

/** Totals by tool and by fingerprint, in bounded memory. */
export class Summary {
  private readonly tools = new Map<string, Tool>();
  private readonly failures = new Map<string, { count: number; readonly details: string[] }>();
  private failed = 0;

  /** Counts one finished request. */
  add(fields: Fields): void {
    if (fields[A.METHOD] === 'tools/call') this.addCall(fields);
    if (fields[A.FINGERPRINT]) this.addFailure(fields);
  }

  /** The tables, each after an empty line. Nothing if there was no tool call and no failure. */
  lines(): string[] {
    return [this.toolTable(), this.failureTable()].flatMap((lines) => (lines.length > 1 ? ['', ...lines] : []));
  }

  private addCall(fields: Fields): void {
    const given = target(fields) || OTHER;
    const name = this.tools.has(given) || this.tools.size < MAX_TOOLS ? given : OTHER;
    const tool: Tool = this.tools.get(name) ?? { calls: 0, failures: 0, durations: new Map() };
    this.tools.set(name, tool);
    tool.calls++;
    if (fields[A.OUTCOME] === 'error') tool.failures++;
    if (fields[A.COST_USD] !== undefined) tool.usd = (tool.usd ?? 0) + amount(fields[A.COST_USD]);
    const ms = Number(amount(fields[A.DURATION_MS]).toPrecision(2));
    tool.durations.set(ms, (tool.durations.get(ms) ?? 0) + 1);
  }

  private addFailure(fields: Fields): void {
    this.failed++;
    const fingerprint = escaped(fields[A.FINGERPRINT]);
    const known = this.failures.get(fingerprint);
    if (known) known.count++;
    else if (this.failures.size < MAX_FINGERPRINTS) {
      const where = target(fields) || escaped(fields[A.METHOD], 64);
      const details = [where, escaped(fields[A.CATEGORY]), escaped(fields[A.SIGNATURE])];
      this.failures.set(fingerprint, { count: 1, details });
    }
  }

  private toolTable(): string[] {
    const rows = [...this.tools]
      .sort(([, a], [, b]) => b.calls - a.calls)
      .map(([name, tool]) => {
        const cost = tool.usd === undefined ? '-' : dollars(tool.usd);
        return [name, String(tool.calls), failureRate(tool), percentile(tool, 0.5), percentile(tool, 0.95), cost];
      });
    return table('lrrrrr', [['Tool', 'Calls', 'Failed', 'p50', 'p95', 'Cost'], ...rows]);
  }

  private failureTable(): string[] {
    const shown = [...this.failures].sort(([, a], [, b]) => b.count - a.count).slice(0, SHOWN_FINGERPRINTS);
    const rows = shown.map(([fingerprint, { count, details }]) => [fingerprint, String(count), ...details]);
    const rest = shown.reduce((left, [, { count }]) => left - count, this.failed);
    if (rest) rows.push(['all others', String(rest)]);
    return table('lrlll', [['Fingerprint', 'Count', 'Where', 'Category', 'Signature'], ...rows]);
  }
}
