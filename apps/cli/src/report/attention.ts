// Turns answers into what needs attention: the worst first, in plain sentences, each with what to do next.
import { counted, FINDINGS } from '@x/mcp-instrument/internal';
import { isNotFound, SLOW_TOOL } from './advice.js';
import type { Answers, FailureAnswer, FindingAnswer, ToolAnswer } from './answers.js';
import { failureItem, isAbout, isCertain } from './failure-item.js';
import { courseOf, ofCalls, when, type Clock, type Item } from './item.js';
import { shareLately } from './lately.js';
import { who } from './who.js';

/** A kind that comes from the journal may be any text, such as `constructor`. */
const ROWS = new Map<string, { readonly advice: string; readonly urgent?: boolean }>(Object.entries(FINDINGS));

function findingItem(finding: FindingAnswer, clock: Clock): Item {
  const { kind, server, tool, message, count, breaking, length, previousVersion, stopped } = finding;
  const row = ROWS.get(kind);
  const details = [
    when(finding, previousVersion, clock),
    stopped && 'Another version is serving now.',
    who(finding),
  ].filter((it) => typeof it === 'string');
  const ofFailedStart = kind === 'crash' ? FINDINGS.crash.adviceOnFailedStart(message) : undefined;
  const harmless = breaking === false;
  const weight = harmless ? 0 : Number(length) || count;
  return {
    urgent: !stopped && (row?.urgent ?? breaking === true),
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

const isTimeout = ({ origin, category }: FailureAnswer) => origin === 'transport' && category === 'timeout';
const total = (failures: readonly FailureAnswer[]) => failures.reduce((sum, { count }) => sum + count, 0);

/** A cancellation is no failure, but a tool that callers often give up on is too slow for them. */
function cancellationItems(tool: ToolAnswer, failures: readonly FailureAnswer[], clock: Clock): Item[] {
  const { server, name, calls, cancelled } = tool;
  // What a server sees as a cancellation may be a timeout that its client has reported, and that has an item already.
  if (!cancelled || cancelled.count === total(failures.filter(isTimeout))) return [];
  const { count, lately } = cancelled;
  const share = Math.max(count / calls, shareLately(lately));
  if (count < 3 || share < 0.2) return [];
  const item = {
    urgent: share >= 0.5 && !lately.stopped,
    server,
    tool: name,
    title: `Callers gave up on ${name} ${ofCalls(count, calls)}`,
    details: [courseOf(cancelled, undefined, count / calls, clock), who(cancelled)].filter((it) => it !== undefined),
    advice: SLOW_TOOL,
    seen: cancelled,
    weight: lately.stopped ? 0 : count,
  };
  return [item];
}

/** A tool may fail on most calls, but in so many ways that none of them is urgent by itself. */
function scatteredItems({ server, name, calls }: ToolAnswer, all: readonly FailureAnswer[]): Item[] {
  const failures = all.filter((it) => isCertain(it) && !it.lately.stopped && !isNotFound(it));
  const count = total(failures);
  if (count < 10 || count > calls || count / calls < 0.5) return [];
  const item = {
    urgent: true,
    server,
    tool: name,
    title: `${name} failed ${ofCalls(count, calls)}, in ${counted(failures.length, 'way')}`,
    details: [],
    advice: "Look at this tool's failures together. They may have one cause, which its messages word in many ways.",
    seen: failures.reduce((latest, it) => (it.lastSeen > latest.lastSeen ? it : latest)),
    weight: count,
  };
  return [item];
}

/** Only this many failures are weighed, since no screen shows more: regressions, and then the most frequent. */
const MAX_FAILURES = 200;

const regressionsFirst = (a: Pick<Item, 'regression'>, b: Pick<Item, 'regression'>) =>
  Number(b.regression ?? false) - Number(a.regression ?? false);

/** Gives a function that finds the things of one tool. */
function byTool<Thing extends { readonly server: string; readonly tool?: string | undefined }>(
  things: readonly Thing[],
) {
  const groups = new Map<string, Thing[]>();
  for (const thing of things) {
    const key = JSON.stringify([thing.server, thing.tool]);
    const group = groups.get(key) ?? [];
    group.push(thing);
    groups.set(key, group);
  }
  return (server: string, tool: string | undefined) => groups.get(JSON.stringify([server, tool])) ?? [];
}

/** What needs attention, the worst first. A loop of a failure is part of that failure's item. */
export function attentionOf(answers: Answers, clock: Clock): Item[] {
  const failures = answers.failures.toSorted(regressionsFirst).slice(0, MAX_FAILURES);
  const alone = answers.findings.filter((finding) => !finding.failure || !failures.some((it) => isAbout(it, finding)));
  const failuresOf = byTool(answers.failures);
  const failureItems = failures.map((it) => failureItem(it, answers, clock));
  const cancellations = answers.tools.flatMap((it) => cancellationItems(it, failuresOf(it.server, it.name), clock));
  const [urgentOf, cancellationsOf] = [byTool(failureItems.filter((it) => it.urgent)), byTool(cancellations)];
  const isTold = ({ server, tool, loopKind }: FindingAnswer) =>
    loopKind === 'abandoned' && (cancellationsOf(server, tool).length > 0 || failuresOf(server, tool).some(isTimeout));
  const items = [
    ...failureItems,
    ...alone.filter((it) => !isTold(it)).map((it) => findingItem(it, clock)),
    ...cancellations,
    ...answers.tools
      .filter(({ server, name }) => urgentOf(server, name).length === 0)
      .flatMap((it) => scatteredItems(it, failuresOf(it.server, it.name))),
  ];
  return items.sort((a, b) => Number(b.urgent) - Number(a.urgent) || regressionsFirst(a, b) || b.weight - a.weight);
}
