// A record as the journal keeps it and the fold reads it. Ids that a client or a header supplied are left out.
import { FINDINGS } from '@x/otel-attributes';
import { quickDigest } from '@x/trackers';
import type { Addendum, Crash, Failure, RequestRecord, Side, Software } from '../record.js';
import {
  JOURNAL_VERSION,
  UNNAMED,
  type FailureEntry,
  type FindingEntry,
  type LateEntry,
  type RequestEntry,
} from '../report/entry.js';
import { isDefaultName } from '../text.js';
import { isNews, namesOf, type AnyFinding } from './finding-names.js';

function findingEntries(findings: readonly AnyFinding[]): FindingEntry[] | undefined {
  if (findings.length === 0) return undefined;
  const news = findings.filter(isNews).map((finding) => {
    const { event, sentence } = namesOf(finding);
    return { ...finding, event, message: sentence(finding) };
  });
  return news.length > 0 ? news : undefined;
}

const failureEntry = ({
  kind,
  identity,
  maskedMessage,
  validationPaths,
  opaque,
  countedBefore,
  exception,
}: Failure): FailureEntry => ({
  fingerprint: identity?.fingerprint,
  cause: identity?.causeFingerprint,
  signature: identity?.signature,
  category: identity?.category,
  channel: kind.channel,
  origin: kind.origin,
  message: maskedMessage,
  paths: validationPaths,
  opaque: opaque || undefined,
  countedBefore: countedBefore || undefined,
  text: exception?.message,
  stack: exception?.stack,
});

/** 72 bits tell callers apart, and keep each line short. */
const shortDigest = (caller: Addendum['caller']) => caller?.digest?.slice(0, 12);

/** Four digits tell apart the requests that are open together, and are too few to give away a long or random id. */
const idTagOf = (id: string) => quickDigest(id, 0, true) % 10_000;

/** `fallback` stands for a server that has no name of its own. The command always gives one, and the library never. */
function nameOf(server: Software | undefined, fallback: string | undefined): string {
  const name = server?.name ?? UNNAMED;
  return fallback !== undefined && (name === UNNAMED || isDefaultName(name)) ? fallback : name;
}

function sideOf(side: Side, fallback: string | undefined): LateEntry['side'] {
  if (fallback !== undefined) return 'command';
  return side === 'client' ? 'client' : undefined;
}

export function requestEntry(record: RequestRecord, fallback?: string): RequestEntry {
  const { request, server, caller, spend, failure } = record;
  return {
    v: JOURNAL_VERSION,
    type: 'request',
    at: request.startedAt,
    server: nameOf(server, fallback),
    version: server?.version,
    side: sideOf(request.side, fallback),
    method: request.method,
    idTag: idTagOf(request.id),
    standIn: (fallback !== undefined && server?.name === undefined) || undefined,
    tool: record.tool,
    prompt: request.targetKind === 'prompt' ? request.target : undefined,
    transport: request.connection.transport,
    ms: Math.round(record.durationMs * 1000) / 1000,
    outcome: record.outcome,
    errorType: record.errorType,
    statusCode: record.statusCode,
    taskStatus: record.taskStatus,
    caller: shortDigest(caller),
    callerSource: caller?.source,
    callerId: caller?.id,
    client: request.client?.name,
    clientVersion: request.client?.version,
    definition: request.definitionHash,
    size: record.resultSize,
    inputTokens: spend?.inputTokens,
    outputTokens: spend?.outputTokens,
    model: spend?.model,
    pricing: spend?.pricing,
    usd: spend?.usd,
    failure: failure && failureEntry(failure),
    findings: findingEntries(record.findings),
    arguments: request.arguments,
    result: record.result,
    resourceUri: request.resourceUri,
  };
}

export const lateEntry = (
  { request, server, tool, caller, spend, findings }: Addendum,
  fallback?: string,
): LateEntry => ({
  ...noticeEntry(findings, server, fallback),
  side: sideOf(request.side, fallback),
  tool,
  caller: shortDigest(caller),
  callerSource: caller?.source,
  callerId: caller?.id,
  client: request.client?.name,
  clientVersion: request.client?.version,
  inputTokens: spend?.inputTokens,
  outputTokens: spend?.outputTokens,
  model: spend?.model,
  pricing: spend?.pricing,
  usd: spend?.usd,
});

export const noticeEntry = (
  findings: readonly AnyFinding[],
  server: Software | undefined,
  fallback?: string,
): LateEntry => ({
  v: JOURNAL_VERSION,
  type: 'late',
  at: Date.now(),
  server: nameOf(server, fallback),
  version: server?.version,
  side: sideOf('server', fallback),
  findings: findingEntries(findings),
});

/** `mayNotHaveRun` is for a server that has never answered, whose exit code may be a shell's. */
export function crashSentence({ exitCode, uncaught }: Crash, mayNotHaveRun = false): string {
  const errorClass = uncaught instanceof Error ? uncaught.constructor.name.slice(0, 64) : undefined;
  return FINDINGS.crash.sentence({ exitCode, errorClass, mayNotHaveRun });
}

export const crashEntry = (crash: Crash, server: Software | undefined, fallback?: string): LateEntry => ({
  ...noticeEntry([], server, fallback),
  findings: [{ kind: 'crash', event: FINDINGS.crash.event, message: crashSentence(crash, !server) }],
});
