// Turns answers into what needs attention: the worst first, in plain sentences, each with what to do next.
import { counted, dollars, FINDINGS, joined, OTHER } from '@x/mcp-instrument/internal';
import { adviceFor, isNotFound, listed, SLOW_TOOL } from './advice.js';
import type { Answers, FailureAnswer, FindingAnswer, Seen, ToolAnswer } from './answers.js';
import { thrownBy } from './kind.js';
import { maskingNote } from './masking.js';
import { who } from './who.js';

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

function when({ firstSeen, firstVersion, count }: Seen, before: string | undefined, clock: Clock): string {
  const time = `${count > 1 ? 'Since' : 'At'} ${clock(firstSeen)}`;
  if (!firstVersion) return `${time}.`;
  const isNew = before && before !== firstVersion;
  return isNew ? `${time}, new in version ${firstVersion} (after ${before}).` : `${time}, in version ${firstVersion}.`;
}

/** Like `when`, and says so where the tool's last calls differ from all its calls. */
function courseOf(failure: FailureAnswer, share: number, clock: Clock): string {
  const { firstSeen, lastSeen, firstVersion, lately } = failure;
  if (lately.stopped) {
    const time = firstSeen === lastSeen ? `At ${clock(firstSeen)}` : `From ${clock(firstSeen)} to ${clock(lastSeen)}`;
    return `${joined(', ', time, firstVersion && `first in version ${firstVersion}`)}. It has stopped: the last ${counted(lately.callsSince, 'call')} were free of it.`;
  }
  const worse = shareLately(failure) >= 2 * share && lately.count >= 3;
  return joined(
    ' ',
    when(failure, failure.lastGoodVersion, clock),
    worse && `It was in ${lately.count} of the last ${lately.calls} calls.`,
  );
}

const shareLately = ({ lately }: FailureAnswer) => (lately.count > 0 ? lately.count / lately.calls : 0);

const ofCalls = (count: number, calls: number) => `in ${count.toLocaleString('en-US')} of ${counted(calls, 'call')}`;

const isAbout = (failure: FailureAnswer, finding: FindingAnswer) =>
  finding.server === failure.server &&
  (finding.failure as { fingerprint?: unknown } | undefined)?.fingerprint === failure.fingerprint;

/** A failure that is only suspected, or is about a name that a caller made up, may be no fault of the server. */
const isCertain = ({ channel }: FailureAnswer) => channel !== 'unflagged' && channel !== 'protocol.not_found';

/** `share` is of its tool's calls. A failure that is rare, or the caller's own mistake, can wait. */
function isUrgent(failure: FailureAnswer, share: number): boolean {
  const { count, regression, origin, validationPaths } = failure;
  if (!isCertain(failure)) return false;
  // A failure that is seldom seen may have spared the earlier version by chance.
  if (regression && count >= (share >= 0.05 ? 3 : 20)) return true;
  // Callers often ask for what is not there. Only a tool that hardly ever finds anything is likely to be broken.
  if (isNotFound(failure)) return count >= 10 && share >= 0.9;
  if (regression && share >= 0.05 && origin !== 'transport' && validationPaths.length === 0) return true;
  return count >= 3 && share >= 0.2;
}

/** One failure, with the loops that it caused and the change that it followed. */
export function failureItem(failure: FailureAnswer, { tools, failures, findings }: Answers, clock: Clock): Item {
  const { server, tool, fingerprint, count, channel, validationPaths: paths, usd, regression, lately } = failure;
  const calls = tools.find((it) => it.server === server && it.name === tool)?.calls ?? 0;
  const share = calls > 0 ? count / calls : 0;
  const longest = Math.max(
    0,
    ...findings.filter((it) => isAbout(failure, it)).map(({ length }) => Number(length) || 0),
  );
  const followsChange = findings.some(
    (it) => it.server === server && it.tool === tool && it.breaking === true && it.firstSeen <= failure.lastSeen,
  );
  const verb = channel === 'unflagged' ? 'returned what reads as an error' : 'failed';
  const howOften = calls >= count ? ofCalls(count, calls) : counted(count, 'time');
  const isMadeUp = tool === OTHER && channel === 'protocol.not_found';
  const details = [
    isMadeUp && `A made-up name is the caller's content, so the journal has ${OTHER} in its place.`,
    paths.length > 0 && `The ${paths.length > 1 ? 'arguments at fault are' : 'argument at fault is'} ${listed(paths)}.`,
    courseOf(failure, share, clock),
    who(failure),
    longest > 0 && `An agent tried it at least ${longest} times in a row.`,
    usd > 0 && `These calls cost ${dollars(usd)}.`,
    maskingNote(failure, failures),
  ];
  return {
    urgent: !lately.stopped && (longest > 0 || isUrgent(failure, Math.max(share, shareLately(failure)))),
    server,
    tool,
    fingerprint,
    title: isMadeUp
      ? `Callers asked for something that does not exist, ${counted(count, 'time')}`
      : `${tool} ${verb} ${howOften}`,
    quote: failure.text ?? (failure.message || thrownBy(failure)),
    details: details.filter((it) => typeof it === 'string'),
    advice: adviceFor(failure, followsChange),
    seen: failure,
    regression,
    weight: lately.stopped ? 0 : count * (isCertain(failure) ? 1 : 0.5),
  };
}

/** A kind that comes from the journal may be any text, such as `constructor`. */
const ROWS = new Map<string, { readonly advice: string; readonly urgent?: boolean }>(Object.entries(FINDINGS));

function findingItem(finding: FindingAnswer, clock: Clock): Item {
  const { kind, server, tool, message, count, breaking, length, previousVersion } = finding;
  const row = ROWS.get(kind);
  const details = [when(finding, previousVersion, clock), who(finding)].filter((it) => it !== undefined);
  const ofFailedStart = kind === 'crash' ? FINDINGS.crash.adviceOnFailedStart(message) : undefined;
  const harmless = breaking === false;
  const weight = harmless ? 0 : Number(length) || count;
  return {
    urgent: row?.urgent ?? breaking === true,
    server,
    tool,
    title:
      kind === 'crash' && count > 1
        ? `${message} (${count} ${ofFailedStart ? 'failures' : 'crashes'} in all)`
        : message,
    details,
    advice: harmless ? undefined : finding.loopKind === 'abandoned' ? SLOW_TOOL : (ofFailedStart ?? row?.advice),
    seen: finding,
    weight,
  };
}

/** A cancellation is no failure, but a tool that callers often give up on is too slow for them. */
function cancellationItems(
  { server, name, calls, cancelled }: ToolAnswer,
  { failures }: Answers,
  clock: Clock,
): Item[] {
  if (!cancelled) return [];
  // What a server sees as a cancellation may be a timeout that its client has reported, and that has an item already.
  const timeouts = failures
    .filter((it) => it.server === server && it.tool === name && it.origin === 'transport' && it.category === 'timeout')
    .reduce((sum, { count }) => sum + count, 0);
  if (cancelled.count < 3 || cancelled.count / calls < 0.2 || cancelled.count === timeouts) return [];
  const item = {
    urgent: cancelled.count / calls >= 0.5,
    server,
    tool: name,
    title: `Callers gave up on ${name} ${ofCalls(cancelled.count, calls)}`,
    details: [when(cancelled, undefined, clock), who(cancelled)].filter((it) => it !== undefined),
    advice: SLOW_TOOL,
    seen: cancelled,
    weight: cancelled.count,
  };
  return [item];
}

/** Only this many failures are weighed, since no screen shows more: regressions, and then the most frequent. */
const MAX_FAILURES = 200;

const regressionsFirst = (a: Pick<Item, 'regression'>, b: Pick<Item, 'regression'>) =>
  Number(b.regression ?? false) - Number(a.regression ?? false);

/** What needs attention, the worst first. A loop of a failure is part of that failure's item. */
export function attentionOf(answers: Answers, clock: Clock): Item[] {
  const failures = answers.failures.toSorted(regressionsFirst).slice(0, MAX_FAILURES);
  const alone = answers.findings.filter((finding) => !finding.failure || !failures.some((it) => isAbout(it, finding)));
  const cancellations = answers.tools.flatMap((it) => cancellationItems(it, answers, clock));
  const isTold = ({ server, tool, loopKind }: FindingAnswer) =>
    loopKind === 'abandoned' && cancellations.some((it) => it.server === server && it.tool === tool);
  const items = [
    ...failures.map((it) => failureItem(it, answers, clock)),
    ...alone.filter((it) => !isTold(it)).map((it) => findingItem(it, clock)),
    ...cancellations,
  ];
  return items.sort((a, b) => Number(b.urgent) - Number(a.urgent) || regressionsFirst(a, b) || b.weight - a.weight);
}
