import { OTHER } from '@x/otel-attributes';
import type { Eventually } from '@x/registry';
import { NO_FINDINGS, type Finding } from '@x/trackers';
import type { Config } from '../config.js';
import { guard, warnOnce } from '../diagnostics.js';
import { isObject } from '../json.js';
import type { RunningCall } from '../process-state.js';
import type { Failure, RequestFacts, RequestRecord } from '../record.js';
import type { Listed } from '../tap/wire/catalog.js';
import type { Ending, Evidence, TaskNews, WireRequest } from '../tap/wire/exchange.js';
import { FAILURES } from '../tap/wire/failure-kinds.js';
import { Unread } from '../tap/wire/unread.js';
import { broughtText } from './brought-words.js';
import { identify, namespaceOf } from './caller.js';
import { epochOffset } from './clock.js';
import { resultContent } from './content.js';
import { spendOf } from './cost.js';
import { describeFailure, type Asked } from './failure.js';
import type { Instance } from './instance.js';
import { judgeResult } from './judge-result.js';
import { listingFacts, listingOf } from './listing.js';
import type { Names } from './names.js';
import { saysNothing } from './reply-text.js';
import { callerFacts, metaParentOf, requestFacts } from './request-facts.js';
import { sizeOf } from './result-size.js';
import { runTrackers } from './run-trackers.js';
import { ToolCall, type CallEnd, type LateOutlet, type SpanIds, type Surroundings } from './tool-call.js';

/** A request's record, and its findings, which a store in another process gives later. */
export interface Analysed {
  readonly record: RequestRecord;
  readonly findings: Eventually<readonly Finding[]>;
}

type Draft = { -readonly [Key in keyof RequestRecord]: RequestRecord[Key] };

/** What a handler says through `recordError` and `recordUsage`. Its timers may keep this alive, so it holds no message. */
class HandlerReports implements RunningCall {
  recorded: { readonly error: unknown } | undefined;

  constructor(private readonly call: ToolCall | undefined) {}

  recordError(error: unknown): void {
    this.recorded ??= { error };
  }

  recordUsage(report: unknown): void {
    this.call?.recordUsage(report);
  }
}

/** Turns one request and its ending into a record, and shows them to the trackers. */
export class Analyser {
  /** What is known as the request opens. */
  readonly facts: RequestFacts;
  readonly reports: HandlerReports;
  /** Only for a tool call. */
  readonly call: ToolCall | undefined;
  readonly #around: Surroundings & { readonly instance: Instance };
  readonly #request: WireRequest;
  readonly #listed: Listed | undefined;

  constructor(config: Config, request: WireRequest, instance: Instance, names: Names) {
    const { targetKind, target, params, startTick } = request;
    const state = instance.trackerState(config.options.store);
    const around = (this.#around = { config, instance, state, names, namespace: namespaceOf(config, request) });
    this.#request = request;
    const metaParent = metaParentOf(request);
    const identity = targetKind === 'tool' ? identify(request, metaParent, config.options, instance) : undefined;
    const named = identity && identity.parts[0] !== 'none';
    const caller = named ? instance.callers.get(around.namespace, identity) : undefined;
    if (identity && !named) warnOfNoCaller(config);
    if (identity && target !== undefined) this.#listed = instance.catalogOf(request).tool(target);
    const who = identity && callerFacts(identity, caller, config.options);
    this.facts = requestFacts(request, metaParent, who, this.#listed, config.options, names);
    const tool = { name: target ?? OTHER, label: this.facts.target ?? OTHER };
    this.call = identity && new ToolCall(around, tool, caller, who, params.arguments, startTick);
    this.reports = new HandlerReports(this.call);
  }

  /** `span` is the request's own, which a loop's finding may point back to. */
  close(given: Ending, span: SpanIds | undefined, outlet: LateOutlet): Analysed {
    const { config, instance, names, state } = this.#around;
    const request = this.#request;
    const { call } = this;
    const ending = this.#withRecordedError(call ? this.#judge(given, call, request.params.arguments) : given);
    const { evidence, result, task } = ending;
    const statusCode = ending.code === undefined ? undefined : names.admit('code', String(ending.code));
    const record: Draft = {
      request: this.#finalFacts(ending),
      outcome: ending.outcome,
      durationMs: ending.endTick - request.startTick,
      server: instance.softwareOf(request),
      statusCode,
      errorType: ending.errorType && (statusCode ?? ending.errorType),
      tool: undefined,
      caller: undefined,
      failure: evidence && this.#describe(evidence, ending, this.#asked()),
      spend: undefined,
      taskStatus: undefined,
      listing: undefined,
      resultSize: undefined,
      result: resultContent(request, ending, config.options),
      findings: NO_FINDINGS,
    };
    if (call) {
      call.span = span;
      if (record.request !== this.facts) call.tool = { name: call.tool.name, label: record.request.target ?? OTHER };
      if (task) instance.tasks.started(task.id, call, this.#brought());
      return { record, findings: this.#account(record, call, ending, 'reply', outlet) };
    }
    if (task) return { record, findings: this.#accountForTask(record, task, ending, outlet) };
    const listing = result && listingOf(config, request, ending, names);
    if (listing && config.journal)
      record.listing = guard('Reading a listing', () => listingFacts(listing, config, request));
    return { record, findings: listing ? runTrackers(config.trackers.onListing, listing, state) : NO_FINDINGS };
  }

  #judge(ending: Ending, { tool }: ToolCall, args: unknown): Ending {
    const { config, instance } = this.#around;
    const flagging = instance.flaggingToolsOf(this.#request);
    const call = { toolName: tool.name, arguments: args, recorded: this.reports.recorded, flagging };
    return judgeResult(ending, call, config.options);
  }

  /** What the handler gave to `recordError` is better evidence than whatever a framework made of it. */
  #withRecordedError(ending: Ending): Ending {
    const { recorded } = this.reports;
    const applies = ending.evidence ? ending.evidence.kind.channel === 'execution' : ending.outcome === 'cancelled';
    return recorded && applies ? { ...ending, evidence: { kind: FAILURES.threw, value: recorded.error } } : ending;
  }

  #asked(): Asked {
    const { target: name, params, session } = this.#request;
    const brought = this.#brought();
    if (!this.call || name === undefined) return { name, arguments: params.arguments, call: undefined, brought };
    const given = this.#listed?.definition.inputSchema;
    const schema = isObject(given) && !(params.arguments instanceof Unread) ? given : undefined;
    // A schema that may be out of date, or another tenant's, must not turn an outage into bad arguments.
    const isCurrent = !session.toolsChanged && session.toolListing >= (this.#listed?.changedIn ?? 0);
    const call = {
      toolName: name,
      arguments: params.arguments,
      inputSchema: isCurrent ? schema : undefined,
      argumentNames: () => session.insider?.argumentNames(name) ?? schema,
    };
    return { name, arguments: params.arguments, call, brought };
  }

  #brought(): string | undefined {
    return this.#around.config.journal ? guard('Reading arguments', () => broughtText(this.#request)) : undefined;
  }

  #describe(evidence: Evidence, ending: Ending, asked: Asked): Failure | undefined {
    return guard('Reading an error', () => describeFailure(evidence, ending, asked, this.#around.config));
  }

  /** A name that no listing has shown is `_OTHER` at first. It becomes a label unless the reply refuses it. */
  #finalFacts({ outcome, evidence, errorType }: Ending): RequestFacts {
    const { targetKind, target, targetKnown } = this.#request;
    if (!targetKind || target === undefined || targetKnown !== undefined) return this.facts;
    const refusedByStatus = evidence?.kind === FAILURES.unsent && Number(errorType) > 0;
    if (evidence?.kind.callersMistake || refusedByStatus) return this.facts;
    const label = this.#around.names.admitUnlisted(targetKind, target, outcome !== 'cancelled' && !evidence);
    return label === this.facts.target ? this.facts : { ...this.facts, target: label };
  }

  /** A poll is neither an error nor a retry, but the first to show how a task ended accounts for its tool call. */
  #accountForTask(record: Draft, task: TaskNews, poll: Ending, outlet: LateOutlet): Analysed['findings'] {
    const settled = this.#around.instance.tasks.settle(task);
    if (!settled) return NO_FINDINGS;
    const { call, countedBefore, causeFollows } = settled;
    const outcome = task.status === 'completed' ? 'success' : task.status === 'failed' ? 'error' : 'cancelled';
    const ofTask: Ending = { ...poll, outcome, result: task.result, evidence: settled.evidence };
    const ending = countedBefore ? ofTask : this.#judge(ofTask, call, undefined);
    const asked = { name: call.tool.name, arguments: undefined, call: undefined, brought: settled.brought };
    const failure = ending.evidence && this.#describe(ending.evidence, ending, asked);
    record.failure = failure && { ...failure, countedBefore, identity: causeFollows ? undefined : failure.identity };
    record.taskStatus = countedBefore ? undefined : task.status;
    return this.#account(record, call, ending, countedBefore ? 'task result' : 'task end', outlet);
  }

  /** Adds what a tool call cost and returned to the record, and shows the call to the trackers. */
  #account(record: Draft, call: ToolCall, ending: Ending, stage: CallEnd['stage'], outlet: LateOutlet) {
    const { outcome, result, evidence, endTick } = ending;
    const { failure } = record;
    if (failure) this.#around.instance.flaggingToolsOf(this.#request).learn(call.tool.name, failure, ending);
    const offset = epochOffset(this.#request);
    const cost = call.costBy(result, offset + endTick, outlet);
    const size = result && outcome !== 'pending' ? guard('Measuring a result', () => sizeOf(result)) : undefined;
    record.tool = call.tool.label;
    record.caller = call.who;
    record.spend = cost && spendOf(cost, this.#around.names);
    record.resultSize = size?.all ?? ending.unreadBytes;
    const end: CallEnd = {
      outcome: outcome === 'success' && !result ? 'unreadable' : outcome,
      stage,
      channel: failure?.kind.channel,
      failure: failure?.identity,
      // Where the real error is known, the fingerprint tells failures apart although the reply does not.
      opaque: failure?.opaque === true && saysNothing(evidence?.value),
      result,
      textSize: size?.text ?? ending.unreadBytes ?? 0,
      cost,
      epochOffset: offset,
      endTick,
    };
    return call.track(end, outlet);
  }
}

function warnOfNoCaller({ trackers: { findsLoops, cost } }: Config): void {
  if (!findsLoops && !cost?.budget?.perSessionUsd) return;
  warnOnce(
    'OTEL_MCP_NO_CALLER',
    'A tool call came with no session, conversation or user id, so retry loops and per-session budgets give no ' +
      'verdict on it. Pass callerId, or assumeSingleSession if the server only ever has one caller.',
  );
}
