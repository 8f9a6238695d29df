// A record as the journal keeps it and the fold reads it. Ids that a client or a header supplied are left out.
import { EVENT_NAMES } from '@x/otel-attributes';
import type { Crash } from '../process-state.js';
import type { Addendum, Failure, RequestRecord, Software } from '../record.js';
import {
  JOURNAL_VERSION,
  type FailureEntry,
  type FindingEntry,
  type LateEntry,
  type RequestEntry,
} from '../report/entry.js';
import { isNews, namesOf, type AnyFinding } from './finding-names.js';

/** The name of a server that has given none. */
const UNNAMED = 'unnamed';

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

/** `fallback` names a server that has not named itself. */
export function requestEntry(record: RequestRecord, fallback = UNNAMED): RequestEntry {
  const { request, server, caller, spend, failure } = record;
  return {
    v: JOURNAL_VERSION,
    type: 'request',
    at: request.startedAt,
    server: server?.name ?? fallback,
    version: server?.version,
    side: request.side === 'client' ? 'client' : undefined,
    method: request.method,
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
  fallback = UNNAMED,
): LateEntry => ({
  ...noticeEntry(findings, server, fallback),
  side: request.side === 'client' ? 'client' : undefined,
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
  fallback = UNNAMED,
): LateEntry => ({
  v: JOURNAL_VERSION,
  type: 'late',
  at: Date.now(),
  server: server?.name ?? fallback,
  version: server?.version,
  findings: findingEntries(findings),
});

export function crashSentence({ exitCode, uncaught }: Crash): string {
  const cause = uncaught instanceof Error ? ` on an uncaught ${uncaught.constructor.name.slice(0, 64)},` : '';
  return `The server crashed${cause} with exit code ${exitCode}`;
}

/** The exit codes that shells and `run` give for a command that never ran. */
const NOT_STARTED: Partial<Record<number, string>> = {
  126: "The server's command could not be run",
  127: "The server's command was not found",
};

export function crashEntry(crash: Crash, server: Software | undefined, fallback?: string): LateEntry {
  const message = (server ? undefined : NOT_STARTED[crash.exitCode]) ?? crashSentence(crash);
  return {
    ...noticeEntry([], server, fallback),
    findings: [{ kind: 'crash', event: EVENT_NAMES.SERVER_FAILED, message }],
  };
}
