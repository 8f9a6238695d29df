// Turns answers into what needs attention: the worst first, in plain sentences, each with what to do next.
import { counted, dollars, FINDINGS, joined, OTHER } from '@x/mcp-instrument/internal';
import type { Answers, FailureAnswer, FindingAnswer, Seen, ToolAnswer } from './answers.js';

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
  /** Orders the items. */
  readonly weight: number;
}

/** Writes an ISO time for the reader. */
export type Clock = (time: string) => string;

const listed = (names: readonly string[]) =>
  names.length > 3 ? `${names.slice(0, 3).join(', ')} and more` : names.join(', ');

function who({ count, callers, moreCallers, clients }: Seen): string | undefined {
  const [first] = callers;
  const many = `${moreCallers ? 'over ' : ''}${counted(callers.length, 'caller')}, ${first && first.count * 2 > count ? 'mostly' : 'among them'} ${first?.name ?? ''}`;
  const caller = first && (callers.length === 1 ? `caller ${first.name}` : many);
  const client = listed(clients.map(({ name }) => name));
  return caller || client ? `From ${joined(', using ', caller, client && `the client ${client}`)}.` : undefined;
}

function when({ firstSeen, firstVersion, count }: Seen, before: string | undefined, clock: Clock): string {
  const version =
    firstVersion &&
    (before && before !== firstVersion
      ? `with version ${firstVersion} (it was ${before})`
      : `on version ${firstVersion}`);
  return `${joined(', ', `${count > 1 ? 'Since' : 'At'} ${clock(firstSeen)}`, version)}.`;
}

/** Looks up a key from the journal, which may be any text, such as `constructor`. */
const own = <Value>(table: Readonly<Record<string, Value>>, key: string) =>
  Object.hasOwn(table, key) ? table[key] : undefined;

const ofCalls = (count: number, calls: number) => `in ${count.toLocaleString('en-US')} of ${counted(calls, 'call')}`;

const BY_CHANNEL: Readonly<Record<string, string>> = {
  'protocol.not_found':
    'Callers ask for something that the server does not have. Check for a rename, or a misleading description.',
  'protocol.output': "The result does not fit the tool's output schema, or the protocol. Fix one or the other.",
  unflagged:
    'If this is an error, set isError so that agents can tell. If it is content, say so with isFailure, or set unflaggedFailures to false.',
};

const BY_CATEGORY: Readonly<Record<string, string>> = {
  validation: "Say in the tool's description and schema what it accepts.",
  timeout: 'Find what the tool waits for, or run long work as a task.',
  network: 'Check that what the tool connects to is up, and that its address is right.',
  auth: "Check the tool's credentials and permissions.",
  dependency: 'A service behind the tool is failing or limiting it. Check that service.',
  serialization: 'Check the format of the data that the tool reads.',
};

/** What to do about a failure. `change` is a breaking change to its tool that came before it. */
function adviceFor(failure: FailureAnswer, change?: FindingAnswer): string {
  const { channel, category = '', origin, opaque, signature = '', validationPaths } = failure;
  if (change && category === 'validation')
    return 'Callers still send the old arguments. Accept those again for a while, or have clients list the tools again.';
  if (validationPaths.length > 0)
    return `Say in the tool's description and schema what ${listed(validationPaths)} must be.`;
  if (origin === 'transport' && /\bHTTP 40[04]\b/.test(failure.message))
    return 'The server refused the request. If it has restarted, its clients have to connect again.';
  if (origin === 'transport' && category !== 'timeout' && category !== 'auth')
    return 'The server went away or could not be reached. Look at its stderr.';
  const place = signature.includes('@')
    ? `Start at ${signature.slice(signature.indexOf('@') + 1)}, where it was thrown.`
    : undefined;
  if (opaque && !place) return 'The reply tells an agent nothing. Return the cause, or call recordError with it.';
  return (
    own(BY_CHANNEL, channel) ?? own(BY_CATEGORY, category) ?? place ?? "Look for this message in the server's code."
  );
}

const isAbout = (failure: FailureAnswer, finding: FindingAnswer) =>
  finding.server === failure.server &&
  (finding.failure as { fingerprint?: unknown } | undefined)?.fingerprint === failure.fingerprint;

/** One failure, with the loops that it caused and the change that it followed. */
export function failureItem(failure: FailureAnswer, { tools, findings }: Answers, clock: Clock): Item {
  const { server, tool, fingerprint, count, channel, validationPaths: paths, usd } = failure;
  const calls = tools.find((it) => it.server === server && it.name === tool)?.calls ?? 0;
  const longest = Math.max(
    0,
    ...findings.filter((it) => isAbout(failure, it)).map(({ length }) => Number(length) || 0),
  );
  const change = findings.findLast(
    (it) => it.server === server && it.tool === tool && it.breaking === true && it.firstSeen <= failure.lastSeen,
  );
  const verb = channel === 'unflagged' ? 'returned what reads as an error' : 'failed';
  const howOften = calls >= count ? ofCalls(count, calls) : counted(count, 'time');
  const details = [
    paths.length > 0 && `The ${paths.length > 1 ? 'arguments at fault are' : 'argument at fault is'} ${listed(paths)}.`,
    when(failure, failure.lastGoodVersion, clock),
    who(failure),
    longest > 0 && `An agent tried it at least ${longest} times in a row.`,
    usd > 0 && `These calls cost ${dollars(usd)}.`,
  ];
  // A failure that is rare, or only suspected, or the caller's own mistake, can wait.
  const share = calls > 0 ? count / calls : 0;
  const certain = channel !== 'unflagged' && channel !== 'protocol.not_found';
  const urgent = longest > 0 || (certain && count >= 3 && (share >= 0.2 || failure.lastGoodVersion !== undefined));
  return {
    urgent,
    server,
    tool,
    fingerprint,
    title:
      tool === OTHER && channel === 'protocol.not_found'
        ? `Callers asked for something that does not exist, ${counted(count, 'time')}`
        : `${tool} ${verb} ${howOften}`,
    quote: failure.text ?? (failure.message || failure.signature),
    details: details.filter((it) => typeof it === 'string'),
    advice: adviceFor(failure, change),
    seen: failure,
    weight: count * (certain ? 1 : 0.5),
  };
}

/** What to do about each kind of finding. The journal also writes a crash as a finding. */
const GUIDES: Readonly<Record<string, { readonly advice?: string; readonly urgent?: boolean }>> = {
  ...FINDINGS,
  crash: { advice: "Look at the server's stderr, which its client may keep in a log.", urgent: true },
};

function findingItem(finding: FindingAnswer, clock: Clock): Item {
  const { kind, server, tool, message, count, breaking, length, previousVersion } = finding;
  const row = own(GUIDES, kind) ?? {};
  const details = [when(finding, previousVersion, clock), who(finding)].filter((it) => it !== undefined);
  const harmless = breaking === false;
  const weight = harmless ? 0 : Number(length) || count;
  return {
    urgent: row.urgent ?? breaking === true,
    server,
    tool,
    title: kind === 'crash' && count > 1 ? `${message} (${count} crashes in all)` : message,
    details,
    advice: harmless ? undefined : finding.loopKind === 'abandoned' ? BY_CATEGORY.timeout : row.advice,
    seen: finding,
    weight,
  };
}

/** A cancellation is no failure, but a tool that callers often give up on is too slow for them. */
function cancellationItems({ server, name, calls, cancelled }: ToolAnswer, clock: Clock): Item[] {
  if (!cancelled || cancelled.count < 3 || cancelled.count / calls < 0.2) return [];
  const item = {
    urgent: cancelled.count / calls >= 0.5,
    server,
    tool: name,
    title: `Callers gave up on ${name} ${ofCalls(cancelled.count, calls)}`,
    details: [when(cancelled, undefined, clock), who(cancelled)].filter((it) => it !== undefined),
    advice: BY_CATEGORY.timeout,
    seen: cancelled,
    weight: cancelled.count,
  };
  return [item];
}

/** Only this many of the most frequent failures are weighed, since no screen shows more. */
const MAX_FAILURES = 200;

/** What needs attention, the worst first. A loop of a failure is part of that failure's item. */
export function attentionOf(answers: Answers, clock: Clock): Item[] {
  const failures = answers.failures.slice(0, MAX_FAILURES);
  const alone = answers.findings.filter((finding) => !finding.failure || !failures.some((it) => isAbout(it, finding)));
  const cancellations = answers.tools.flatMap((it) => cancellationItems(it, clock));
  const isTold = ({ server, tool, loopKind }: FindingAnswer) =>
    loopKind === 'abandoned' && cancellations.some((it) => it.server === server && it.tool === tool);
  const items = [
    ...failures.map((it) => failureItem(it, answers, clock)),
    ...alone.filter((it) => !isTold(it)).map((it) => findingItem(it, clock)),
    ...cancellations,
  ];
  return items.sort((a, b) => Number(b.urgent) - Number(a.urgent) || b.weight - a.weight);
}
