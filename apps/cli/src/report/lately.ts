// Says how a failure stands now. A journal keeps a week, and a fix or an outage changes little in a week's totals.
import type { FailureTotals, ToolTotals } from '@x/mcp-instrument/internal';

/** A failure may depend on who calls, so with no deploy it has to stay away this long. */
const QUIET_MS = 600_000;
/** It also has to stay away for this many calls, and for as many as would have held it this often. */
const LEAST_CALLS = 10;
const LEAST_MISSED = 3;

/** A failure among its tool's last calls, of which there are up to 100. */
export interface Lately {
  readonly calls: number;
  readonly count: number;
  /** How many of those calls came after it was last seen. */
  readonly callsSince: number;
  /** It has been fixed, or its cause has passed. */
  readonly stopped: boolean;
}

export function latelyOf({ fingerprint, seen }: FailureTotals, tool: ToolTotals | undefined): Lately {
  const calls = tool?.recent.all ?? [];
  const count = calls.filter((it) => it.fingerprint === fingerprint).length;
  const since = calls.filter(({ at }) => at > seen.lastAt);
  const { at = 0, version } = since.at(-1) ?? {};
  const deployed = version !== undefined && !seen.versions.ranked.some(({ name }) => name === version);
  const missed = count > 0 ? (since.length * count) / (calls.length - since.length) : Infinity;
  const stopped = since.length >= LEAST_CALLS && missed >= LEAST_MISSED && (deployed || at - seen.lastAt >= QUIET_MS);
  return { calls: calls.length, count, callsSince: since.length, stopped };
}
