import { counted, joined } from '@x/mcp-instrument/internal';
import type { Seen } from './answers.js';
import { shareLately, type Lately } from './lately.js';

/** One thing that needs attention. Its texts may hold anything that a server or client sent. */
export interface Item {
  readonly urgent: boolean;
  readonly server: string;
  readonly tool: string | undefined;
  /** Only for a failure. */
  readonly fingerprint?: string;
  readonly title: string;
  /** What the error said. */
  readonly quote?: string;
  /** Whole sentences. */
  readonly details: readonly string[];
  readonly advice: string | undefined;
  readonly seen: Seen;
  /** Among items of the same urgency, regressions come first, and then the greatest weights. */
  readonly regression?: boolean;
  readonly weight: number;
}

/** Writes an ISO time for the reader. */
export type Clock = (time: string) => string;

/** `before` is the version that came before it was first seen. */
export function when({ firstSeen, firstVersion, count }: Seen, before: string | undefined, clock: Clock): string {
  const time = `${count > 1 ? 'Since' : 'At'} ${clock(firstSeen)}`;
  if (!firstVersion) return `${time}.`;
  const isNew = before && before !== firstVersion;
  return isNew ? `${time}, new in version ${firstVersion} (after ${before}).` : `${time}, in version ${firstVersion}.`;
}

/** Like `when`, and says so where the tool's last calls differ from all its calls, of which it has this `share`. */
export function courseOf(
  seen: Seen & { readonly lately: Lately },
  before: string | undefined,
  share: number,
  clock: Clock,
): string {
  const { firstSeen, lastSeen, firstVersion, lately } = seen;
  if (lately.stopped) {
    const time = firstSeen === lastSeen ? `At ${clock(firstSeen)}` : `From ${clock(firstSeen)} to ${clock(lastSeen)}`;
    const past = joined(', ', time, firstVersion && `first in version ${firstVersion}`);
    return `${past}. It has stopped: the last ${lately.callsSince} calls were free of it.`;
  }
  const isWorse = shareLately(lately) >= 2 * share && lately.count >= 3;
  return joined(
    ' ',
    when(seen, before, clock),
    isWorse && `It was in ${lately.count} of the last ${lately.calls} calls.`,
  );
}

export const ofCalls = (count: number, calls: number): string =>
  `in ${count.toLocaleString('en-US')} of ${counted(calls, 'call')}`;
