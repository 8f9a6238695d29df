// What a journal says, as plain data. `report` prints it, and `view` shows it.
import { EVENT_NAMES, FINDINGS, Summary } from '@x/mcp-instrument/internal';
import type {
  Counts,
  FailureTotals,
  FindingEntry,
  LateEntry,
  Occurrences,
  RequestEntry,
  ToolTotals,
} from '@x/mcp-instrument/internal';
import type { ToolChange } from '../journal/history.js';
import { latelyOf, wasDeployedOver } from './lately.js';

/** Which entries count. */
export interface Filter {
  /** Milliseconds since 1970. */
  readonly since?: number | undefined;
  readonly server?: string | undefined;
  readonly tool?: string | undefined;
}

/** What a filter reads of an entry or a change. */
export type Filtered = Pick<RequestEntry | LateEntry, 'at' | 'server' | 'tool'>;

export const newSummary = (): Summary => new Summary({ tools: 5000, failures: 10_000, findings: 5000 });

/** Names match in any letter case. */
export function matcherOf({ since = -Infinity, server, tool }: Filter): (entry: Filtered) => boolean {
  const [wantedServer, wantedTool] = [server?.toLowerCase(), tool?.toLowerCase()];
  return (entry) =>
    entry.at >= since &&
    (wantedServer === undefined || entry.server.toLowerCase() === wantedServer) &&
    (wantedTool === undefined || entry.tool?.toLowerCase() === wantedTool);
}

/** When something happened, in which versions and to whom. Times are in ISO 8601, and lists have the most frequent first. */
export interface Seen {
  readonly count: number;
  readonly firstSeen: string;
  readonly lastSeen: string;
  readonly firstVersion: string | undefined;
  readonly versions: Counts['ranked'];
  readonly clients: Counts['ranked'];
  readonly callers: Counts['ranked'];
  /** There were more callers than are listed. */
  readonly moreCallers: boolean;
  /** How many of `count` had no known caller, and how many no known client. */
  readonly withoutCaller: number;
  readonly withoutClient: number;
  /** Some came over HTTP with neither a session nor a client's name. */
  readonly stateless: boolean;
}

const iso = (at: number) => new Date(at).toISOString();

const seenOf = ({
  count,
  firstAt,
  lastAt,
  firstVersion,
  versions,
  clients,
  callers,
  stateless,
}: Occurrences): Seen => ({
  count,
  firstSeen: iso(firstAt),
  lastSeen: iso(lastAt),
  firstVersion,
  versions: versions.ranked,
  clients: clients.ranked,
  callers: callers.ranked,
  moreCallers: callers.overflowed,
  withoutCaller: callers.unnamed,
  withoutClient: clients.unnamed,
  stateless,
});

function toolAnswer(tool: ToolTotals) {
  const { server, name, calls, failures, suspected, cancelled, tokens, usd, durations } = tool;
  return {
    server,
    name,
    calls,
    failures,
    suspected,
    cancelled: cancelled && { ...seenOf(cancelled), lately: latelyOf(cancelled, tool, (call) => call.cancelled) },
    p50Ms: durations.percentile(0.5),
    p95Ms: durations.percentile(0.95),
    tokens,
    usd,
  };
}

function failureAnswer(
  { server, fingerprint, where, seen, message, paths, usd, latest }: FailureTotals,
  tool: ToolTotals | undefined,
) {
  const lately = latelyOf(seen, tool, (call) => call.fingerprint === fingerprint);
  const newestFirst = [...(tool?.versions ?? [])].sort(([, a], [, b]) => b - a);
  const lastGoodVersion = newestFirst.find(
    ([version, since]) => since < seen.firstAt && version !== seen.firstVersion,
  )?.[0];
  return {
    server,
    fingerprint,
    tool: where,
    message: message ?? '',
    validationPaths: [...paths].sort(),
    ...seenOf(seen),
    /** The version that served this tool before the failure was first seen, if there was another. */
    lastGoodVersion,
    lately,
    /** It came with a new version, the tool's newest version has it too, and it has not stopped. */
    regression:
      lastGoodVersion !== undefined &&
      !lately.stopped &&
      seen.versions.ranked.some(({ name }) => name === newestFirst[0]?.[0]),
    causeFingerprint: latest.cause,
    signature: latest.signature,
    category: latest.category,
    channel: latest.channel,
    origin: latest.origin,
    opaque: latest.opaque === true,
    usd,
    /** Both are of the latest occurrence, and are there only by `errorRecording`. */
    text: latest.text,
    stack: latest.stack,
  };
}

export type ToolAnswer = ReturnType<typeof toolAnswer>;
export type FailureAnswer = ReturnType<typeof failureAnswer>;
export type FindingAnswer = FindingEntry &
  Seen & {
    readonly server: string;
    readonly previousVersion?: string | undefined;
    /** Only for a crash: a version that never had it is serving now. */
    readonly stopped?: boolean;
  };

/** A change that the journal's listings show, as the finding that a process which saw both would have made. */
function changeAnswer({ server, at, version, previousVersion, changeId: _id, ...drift }: ToolChange): FindingAnswer {
  const versions = version ? [{ name: version, count: 1 }] : [];
  const seen = {
    count: 1,
    firstSeen: iso(at),
    lastSeen: iso(at),
    firstVersion: version,
    versions,
    clients: [],
    callers: [],
    moreCallers: false,
    withoutCaller: 1,
    withoutClient: 1,
    stateless: false,
  };
  return {
    ...drift,
    kind: 'drift',
    event: EVENT_NAMES.DRIFT_DETECTED,
    message: FINDINGS.drift.sentence(drift),
    server,
    previousVersion,
    ...seen,
  };
}

/** All that `report --json` prints. */
export interface Answers {
  readonly requests: number;
  readonly firstSeen: string | undefined;
  readonly lastSeen: string | undefined;
  /** The most called first. */
  readonly tools: readonly ToolAnswer[];
  /** The most frequent first. */
  readonly failures: readonly FailureAnswer[];
  readonly findings: readonly FindingAnswer[];
}

export function answersOf(summary: Summary, changes: readonly ToolChange[]): Answers {
  const { tools, requests } = summary;
  const byName = new Map(tools.map((tool) => [`${tool.server}\n${tool.name}`, tool]));
  const idOf = (it: { server: string; tool?: unknown; previousHash?: unknown; currentHash?: unknown }) =>
    JSON.stringify([it.server, it.tool, [it.previousHash, it.currentHash].sort()]);
  const fromListings = new Set(changes.map(idOf));
  const reported = [...summary.findings.values()].map(({ server, seen, finding }) => ({
    ...finding,
    server,
    ...seenOf(seen),
    ...(finding.kind === 'crash' && { stopped: tools.some((it) => it.server === server && wasDeployedOver(seen, it)) }),
  }));
  return {
    requests,
    firstSeen: requests > 0 ? iso(summary.firstAt) : undefined,
    lastSeen: requests > 0 ? iso(summary.lastAt) : undefined,
    tools: tools.map(toolAnswer).sort((a, b) => b.calls - a.calls),
    failures: [...summary.failures.values()]
      .map((failure) => failureAnswer(failure, byName.get(`${failure.server}\n${failure.where}`)))
      .sort((a, b) => b.count - a.count),
    findings: [...reported.filter((finding) => !fromListings.has(idOf(finding))), ...changes.map(changeAnswer)],
  };
}
