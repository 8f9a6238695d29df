// Words one failure, and judges whether it is urgent.
import { counted, dollars, OTHER } from '@x/mcp-instrument/internal';
import { adviceFor, isNotFound, listed } from './advice.js';
import type { Answers, FailureAnswer, FindingAnswer } from './answers.js';
import { courseOf, ofCalls, type Clock, type Item } from './item.js';
import { thrownBy } from './kind.js';
import { shareLately } from './lately.js';
import { maskingNote } from './masking.js';
import { who } from './who.js';

export const isAbout = (failure: FailureAnswer, finding: FindingAnswer): boolean =>
  finding.server === failure.server &&
  (finding.failure as { fingerprint?: unknown } | undefined)?.fingerprint === failure.fingerprint;

/** A failure that is only suspected, or is about a name that a caller made up, may be no fault of the server. */
export const isCertain = ({ channel }: FailureAnswer): boolean =>
  channel !== 'unflagged' && channel !== 'protocol.not_found';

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

/** Whether a failure began with a change, or is about an argument that changed. A listing may show a change only later. */
function follows(failure: FailureAnswer, { firstSeen, firstVersion, previousVersion, paths }: FindingAnswer): boolean {
  const sameDeploy = firstVersion !== previousVersion && firstVersion === failure.firstVersion;
  const changed = (path: string) => Array.isArray(paths) && paths.includes(`input.${path}`);
  return firstSeen <= failure.firstSeen || sameDeploy || failure.validationPaths.some(changed);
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
  const changes = findings.filter((it) => it.server === server && it.breaking === true);
  const followsChange = changes.some((it) => it.tool === tool && follows(failure, it));
  const removed = changes.filter((it) => it.type === 'tool_removed' && follows(failure, it)).map((it) => it.tool ?? '');
  const verb = channel === 'unflagged' ? 'returned what reads as an error' : 'failed';
  const howOften = calls >= count ? ofCalls(count, calls) : counted(count, 'time');
  const isMadeUp = tool === OTHER && channel === 'protocol.not_found';
  const details = [
    isMadeUp && removed.length > 0 && `They may still call ${listed(removed)}, which the server has removed.`,
    isMadeUp &&
      `A name that the server does not list is the caller's content, so the journal has ${OTHER} in its place.`,
    paths.length > 0 && `The ${paths.length > 1 ? 'arguments at fault are' : 'argument at fault is'} ${listed(paths)}.`,
    courseOf(failure, failure.lastGoodVersion, share, clock),
    who(failure),
    longest > 0 && `An agent tried it at least ${longest} times in a row.`,
    usd > 0 && `These calls cost ${dollars(usd)}.`,
    maskingNote(failure, failures),
  ];
  return {
    urgent: !lately.stopped && (longest > 0 || isUrgent(failure, Math.max(share, shareLately(lately)))),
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
