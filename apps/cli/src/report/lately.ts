// Says whether a failure or a hang still happens. A fix or an outage changes little in the totals of a whole week.
import type { Occurrences, RecentCall, ToolTotals } from '@x/mcp-instrument/internal';

/** A problem has stopped only if at least this many calls have been free of it. */
const LEAST_CALLS = 10;
/** At its earlier rate, it would also have had to come this many times since. */
const LEAST_MISSED = 3;
/** With no deploy, it must be gone for as long as it lasted, within these limits. The upper one covers a daily job. */
const [LEAST_QUIET_MS, MOST_QUIET_MS] = [600_000, 25 * 3_600_000];

/** A failure or a cancellation among its tool's last calls, of which there are up to 100. */
export interface Lately {
  readonly calls: number;
  readonly count: number;
  /** How many of those calls came after it was last seen. */
  readonly callsSince: number;
  /** It has been fixed, or its cause has passed. */
  readonly stopped: boolean;
}

const callsSince = ({ lastAt }: Occurrences, tool: ToolTotals | undefined) =>
  tool?.recent.all.filter(({ at }) => at > lastAt) ?? [];

/** Whether a tool's last ten calls were all served since then, by versions that never had this. */
export function wasDeployedOver(seen: Occurrences, tool: ToolTotals | undefined): boolean {
  const last = callsSince(seen, tool).slice(-LEAST_CALLS);
  const hadIt = new Set(seen.versions.ranked.map(({ name }) => name));
  return last.length === LEAST_CALLS && last.every(({ version }) => version !== undefined && !hadIt.has(version));
}

export function latelyOf(seen: Occurrences, tool: ToolTotals | undefined, isIt: (call: RecentCall) => boolean): Lately {
  const { count, firstAt, lastAt } = seen;
  const [calls, since] = [tool?.recent.all ?? [], callsSince(seen, tool)];
  const [lastedMs, quietMs] = [lastAt - firstAt, (since.at(-1)?.at ?? lastAt) - lastAt];
  const missedByCalls = (count / (tool?.calls ?? Infinity)) * since.length;
  const missedByTime = count >= LEAST_MISSED ? (count / lastedMs) * quietMs : 0;
  const isQuiet = quietMs >= Math.min(Math.max(lastedMs, LEAST_QUIET_MS), MOST_QUIET_MS);
  const stopped =
    Math.max(missedByCalls, missedByTime) >= LEAST_MISSED &&
    (wasDeployedOver(seen, tool) || (isQuiet && since.length >= LEAST_CALLS));
  return { calls: calls.length, count: calls.filter(isIt).length, callsSince: since.length, stopped };
}

/** Its share of the tool's last calls. */
export const shareLately = ({ count, calls }: Lately): number => (count > 0 ? count / calls : 0);
