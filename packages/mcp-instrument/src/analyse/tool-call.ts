import type { Eventually } from '@x/registry';
import { addCosts, costOfReport } from '@x/trackers';
import type { Caller, CallObservation, Cost, Finding, NamedTool, Outlet, TrackerState } from '@x/trackers';
import type { Config } from '../config.js';
import { guard } from '../diagnostics.js';
import { isObject, type JsonObject } from '../json.js';
import type { CallerFacts, Spend, TraceParent } from '../record.js';
import { readCost, spendOf, warnIfUnpriced } from './cost.js';
import type { Names } from './names.js';
import { runTrackers } from './run-trackers.js';

export type SpanIds = Pick<TraceParent, 'traceId' | 'spanId'>;

/** Takes what comes to light after a request's record has been made. */
export interface LateOutlet extends Outlet {
  spent(tool: string, spend: Spend): void;
  reportAll(findings: Eventually<readonly Finding[]>): void;
}

/** What a request shares with all others of its server or client. */
export interface Surroundings {
  readonly config: Config;
  readonly state: TrackerState;
  readonly names: Names;
  readonly namespace: readonly unknown[];
}

/** What one reply says about a call. */
export type CallEnd = Pick<
  CallObservation,
  'outcome' | 'stage' | 'channel' | 'failure' | 'opaque' | 'result' | 'textSize' | 'cost' | 'epochOffset'
> & { readonly endTick: number };

/** One tool call as the trackers know it. It holds no message, so it can be kept for as long as its task runs. */
export class ToolCall {
  span: SpanIds | undefined;
  /** What its handler has given to `recordUsage` so far. */
  #recorded: Cost | undefined;
  /** Set once its record has been made. */
  #outlet: LateOutlet | undefined;
  readonly #argumentsDigest: string;

  /** The arguments are read now, before a handler can change them. `startTick` is a `performance.now()` reading. */
  constructor(
    private readonly around: Surroundings,
    public tool: NamedTool,
    readonly caller: Caller | undefined,
    readonly who: CallerFacts | undefined,
    args: unknown,
    private readonly startTick: number,
  ) {
    const digest =
      caller && around.config.trackers.findsLoops && guard('Reading arguments', () => caller.digest(args ?? {}));
    this.#argumentsDigest = digest || '';
  }

  recordUsage(report: unknown): void {
    const { config } = this.around;
    const settings = config.trackers.cost;
    const cost = settings && costOfReport(report, settings, Date.now());
    if (!cost) return;
    warnIfUnpriced(cost, config);
    this.#recorded = this.#recorded ? addCosts(this.#recorded, cost) : cost;
    this.#spendLate(cost);
  }

  /** What the call cost by this reply. Usage that the handler has recorded wins, since the result may repeat it. */
  costBy(result: JsonObject | undefined, now: number, outlet: LateOutlet): Cost | undefined {
    const isFirst = !this.#outlet;
    this.#outlet ??= outlet;
    if (this.#recorded) return isFirst ? this.#recorded : undefined;
    return result && readCost(result, this.tool.name, this.around.config, now);
  }

  /** Takes the result of a call that was given up on. */
  lateResult(result: unknown): void {
    guard('Pricing a call', () => {
      if (!isObject(result) || this.#recorded) return;
      const cost = readCost(result, this.tool.name, this.around.config, Date.now());
      if (cost) this.#spendLate(cost);
    });
  }

  /** Shows the trackers how the call, or its task, ended. */
  track(end: CallEnd, outlet: Outlet): Eventually<readonly Finding[]> {
    const { config, namespace, state } = this.around;
    const offset = end.epochOffset;
    const observation: CallObservation = {
      namespace,
      tool: this.tool,
      caller: this.caller,
      cost: end.cost,
      outlet,
      outcome: end.outcome,
      stage: end.stage,
      channel: end.channel,
      failure: end.failure,
      opaque: end.opaque,
      result: end.result,
      textSize: end.textSize,
      argumentsDigest: this.#argumentsDigest,
      startedAt: offset + this.startTick,
      endedAt: offset + end.endTick,
      epochOffset: offset,
      traceId: this.span?.traceId ?? '',
      spanId: this.span?.spanId ?? '',
    };
    return runTrackers(config.trackers.onCall, observation, state);
  }

  #spendLate(cost: Cost): void {
    const { tool, caller } = this;
    const outlet = this.#outlet;
    if (!outlet) return;
    const { config, names, namespace, state } = this.around;
    outlet.spent(tool.label, spendOf(cost, names));
    outlet.reportAll(runTrackers(config.trackers.onLateSpend, { namespace, tool, caller, cost, outlet }, state));
  }
}
