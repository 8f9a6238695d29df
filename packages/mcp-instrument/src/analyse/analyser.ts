import { OTHER } from '@x/otel-attributes';
import type { Eventually } from '@x/registry';
import { NO_FINDINGS, type Caller, type Cost, type Finding, type NamedTool, type Outlet } from '@x/trackers';
import type { Config } from '../config.js';
import { guard, warnOnce } from '../diagnostics.js';
import type { RequestFacts, RequestRecord, TaskStatus, TraceParent } from '../record.js';
import type { Ending, Evidence, WireRequest } from '../tap/wire/exchange.js';
import { identify, namespaceOf } from './caller.js';
import { epochOffset } from './clock.js';
import { resultContent } from './content.js';
import { readCost, spendOf } from './cost.js';
import { describeFailure } from './failure.js';
import type { Instance } from './instance.js';
import { listingOf } from './listing.js';
import type { Names } from './names.js';
import { metaParentOf, requestFacts } from './request-facts.js';
import { runTrackers } from './run-trackers.js';

const TASK_OUTCOMES = { completed: 'success', failed: 'error', cancelled: 'cancelled' } as const;

type SpanIds = Pick<TraceParent, 'traceId' | 'spanId'>;

/** A request's record, and its findings, which a store in another process gives later. */
export interface Analysed {
  readonly record: RequestRecord;
  readonly findings: Eventually<readonly Finding[]>;
}

/** The tool call that a reply accounts for: its own request, or the one that started the task which it polls. */
interface Accounted {
  readonly tool: NamedTool;
  readonly caller: Caller | undefined;
  readonly result: Ending['result'];
  readonly evidence: Evidence | undefined;
  readonly taskStatus?: TaskStatus | undefined;
}

/** Turns one request and its ending into a record, and shows them to the trackers. */
export class Analyser {
  /** What is known as the request opens. */
  readonly facts: RequestFacts;
  readonly #config: Config;
  readonly #request: WireRequest;
  readonly #instance: Instance;
  readonly #names: Names;
  readonly #caller: Caller | undefined;

  constructor(config: Config, request: WireRequest, instance: Instance, names: Names) {
    this.#config = config;
    this.#request = request;
    this.#instance = instance;
    this.#names = names;
    const metaParent = metaParentOf(request);
    const identity =
      request.targetKind === 'tool' ? identify(request, metaParent, config.options, instance) : undefined;
    this.facts = requestFacts(request, metaParent, identity?.parts[0], config.options, names);
    if (identity?.parts[0] === 'none') warnOfNoCaller(config);
    else this.#caller = identity && instance.callers.get(namespaceOf(config, request), identity);
  }

  /** `span` is the request's own, which a loop's finding may point back to. */
  close(ending: Ending, span: SpanIds | undefined, outlet: Outlet): Analysed {
    const [config, request, names] = [this.#config, this.#request, this.#names];
    const facts = this.#finalFacts(ending);
    const call = this.#account(facts, ending);
    const evidence = call?.evidence ?? ending.evidence;
    const name = request.targetKind ? request.target : call?.tool.name;
    const failure = evidence && guard('Reading an error', () => describeFailure(evidence, name, ending, config));
    const cost = call?.result && readCost(call.result, call.tool.name, config);
    const statusCode = ending.code === undefined ? undefined : names.admit('code', String(ending.code));
    const record: RequestRecord = {
      request: facts,
      outcome: ending.outcome,
      durationMs: ending.endedAt - request.startedAt,
      statusCode,
      errorType: ending.errorType && (statusCode ?? ending.errorType),
      tool: call?.tool.label,
      failure,
      spend: cost && spendOf(cost, names),
      taskStatus: call?.taskStatus,
      result: resultContent(request, ending, config.options.capture),
      findings: NO_FINDINGS,
    };
    if (call) return { record, findings: this.#trackCall(call, record, ending, cost, span, outlet) };
    const listing = failure ? undefined : listingOf(config, request, ending, names);
    if (!listing) return { record, findings: NO_FINDINGS };
    return { record, findings: runTrackers('onListing', listing, config, this.#instance) };
  }

  /** A name that no listing has shown is `_OTHER` at first. It becomes a label once a reply shows that it exists. */
  #finalFacts({ outcome, evidence }: Ending): RequestFacts {
    const { targetKind, target, targetKnown } = this.#request;
    if (!targetKind || target === undefined || targetKnown !== undefined) return this.facts;
    const channel = evidence?.kind.channel;
    if (outcome === 'cancelled' || channel === 'protocol.not_found' || channel === 'protocol.other') return this.facts;
    const label = this.#names.admit(targetKind, target);
    return label === this.facts.target ? this.facts : { ...this.facts, target: label };
  }

  #account(facts: RequestFacts, { result, evidence, task }: Ending): Accounted | undefined {
    if (facts.targetKind !== 'tool') return task && !evidence ? this.#instance.tasks.settle(task) : undefined;
    const tool = { name: this.#request.target ?? OTHER, label: facts.target ?? OTHER };
    if (task) this.#instance.tasks.started(task.id, tool, this.#caller);
    return { tool, caller: this.#caller, result, evidence };
  }

  #trackCall(
    { tool, caller, result, taskStatus }: Accounted,
    { outcome, failure }: RequestRecord,
    { endedAt }: Ending,
    cost: Cost | undefined,
    span: SpanIds | undefined,
    outlet: Outlet,
  ): Analysed['findings'] {
    const [config, request] = [this.#config, this.#request];
    const namespace = namespaceOf(config, request);
    // A task whose end was counted before can still show its cost, when its result is fetched.
    if (request.targetKind !== 'tool' && !taskStatus) {
      return runTrackers('onLateSpend', { namespace, tool, caller, cost, outlet }, config, this.#instance);
    }
    const offset = epochOffset();
    const call = {
      namespace,
      tool,
      caller,
      cost,
      outlet,
      outcome: taskStatus ? TASK_OUTCOMES[taskStatus] : outcome === 'success' && !result ? 'unreadable' : outcome,
      endsTask: taskStatus !== undefined,
      channel: failure?.kind.channel,
      failure: failure?.identity,
      argumentsDigest: failure && caller ? caller.digest(request.params.arguments ?? {}) : '',
      epochOffset: offset,
      startedAt: offset + request.startedAt,
      endedAt: offset + endedAt,
      traceId: span?.traceId ?? '',
      spanId: span?.spanId ?? '',
    } as const;
    return runTrackers('onCall', call, config, this.#instance);
  }
}

function warnOfNoCaller({ findsLoops, cost }: Config): void {
  if (!findsLoops && !cost?.budget?.perSessionUsd) return;
  warnOnce(
    'OTEL_MCP_NO_CALLER',
    'A tool call came with no session, conversation or user id, so retry loops and per-session budgets give no ' +
      'verdict on it. Pass callerId, or assumeSingleSession if the server only ever has one caller.',
  );
}
