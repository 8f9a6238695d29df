import type { SpanContext } from '@opentelemetry/api';
import type { Fingerprint } from '@x/fingerprint';
import { OTHER } from '@x/otel-attributes';

import { observationStep, type Caller, type JsonObject } from '@x/trackers';
import type { Config } from '../config.js';
import { warnOnce } from '../diagnostics.js';
import type { Ending, Failure, Request } from '../tap/record.js';
import type { Analysis, Subject } from './analysis.js';
import { identify, type Identity } from './caller.js';
import { costOf } from './cost.js';
import { fingerprintOf } from './failure.js';
import type { Instance } from './instance.js';
import { noteKeylessServer } from './keyless.js';
import type { Names } from './names.js';
import { findDrift, findLoops, findOverruns, joinFindings, namespaceOf } from './tracking.js';

const TALLIED = { success: 'success', error: 'failure', cancelled: 'unknown', pending: 'unknown' } as const;
const TASK_TALLIED = { completed: 'success', failed: 'failure', cancelled: 'unknown' } as const;

/** Runs the fingerprint and the trackers for one instrumented server or client. */
export class Analyser {
  readonly #config: Config;
  #mayBeStateless: boolean;

  constructor(config: Config) {
    this.#config = config;
    this.#mayBeStateless = config.instanceKey === undefined;
  }

  /** Names a request and its caller. */
  open(request: Request, instance: Instance, names: Names): Subject {
    const { side, method, targetKind, target } = request;
    if (this.#mayBeStateless && request.channel.transport === 'http') {
      this.#mayBeStateless = false;
      if (!request.channel.singlePeer && request.sessionId === undefined) noteKeylessServer(request.serverName);
    }
    let label = OTHER;

    if (targetKind && target !== undefined) {
      const targetKnown = (request.targetKnown ??= instance.catalogOf(request).offers(targetKind, target));
      if (targetKnown !== false)
        label = targetKnown ? names.admit('declared', target) : names.known(targetKind, target);
    }
    const identity = targetKind === 'tool' ? identify(request, this.#config.options, instance) : undefined;
    return {
      config: this.#config,
      request,
      instance,
      names,
      method: request.methodKnown ? method : side === 'client' ? names.admit('method', method) : OTHER,
      target: targetKind && label,
      source: identity?.[0],
      caller: identity && this.#callerOf(request, identity, instance),
    };
  }

  /** Fingerprints a request's failure and shows the request to the trackers. */
  close(subject: Subject, ending: Ending, span: SpanContext | undefined): Analysis {
    const { request, instance } = subject;
    const { targetKind, target, method } = request;
    const { failure, result } = ending;
    if (targetKind && target !== undefined && request.targetKnown === undefined && reachedTarget(ending)) {
      subject.target = subject.names.admit(targetKind, target);
    }
    const fingerprint = this.#fingerprint(failure, target);
    if (targetKind === 'tool') return toolCalled(subject, ending, fingerprint, span);
    if (failure || !result) return { failure, fingerprint };
    if (method === 'tools/list') {
      instance.catalogOf(request).learn('tool', result);
      return { findings: findDrift(subject, result) };
    }
    if (method === 'prompts/list') instance.catalogOf(request).learn('prompt', result);
    return method.startsWith('tasks/') ? this.#taskPolled(subject, result) : {};
  }

  #fingerprint(failure: Failure | undefined, name: string | undefined): Fingerprint | undefined {
    const options = this.#config.fingerprint;
    return failure && options && fingerprintOf(failure, name, options);
  }

  /** A poll is neither an error nor a retry, but the first to show a task's final state accounts for the task. */
  #taskPolled(subject: Subject, reply: JsonObject): Analysis {
    const { request, instance, config } = subject;
    const task = instance.tasks.settle(request, reply);
    if (!task) return {};
    const { tool, caller, status, result, failure } = task;
    if (status) {
      instance.tally = observationStep(instance.tally, {
        outcome: TASK_TALLIED[status],
        identified: true,
        settlesTask: true,
      });
    }
    const cost = result && costOf(result, tool.name, config);
    const findings = findOverruns(subject, tool, caller, cost);
    return {
      tool: tool.label,
      failure,
      fingerprint: this.#fingerprint(failure, tool.name),
      cost,
      taskStatus: status,
      findings,
    };
  }

  #callerOf(request: Request, identity: Identity, instance: Instance): Caller | undefined {
    if (identity[0] === 'none') {
      if (this.#config.thrash ?? this.#config.cost?.budget?.perSessionUsd) warnOfNoCaller();
      return undefined;
    }
    return instance.callers.get(namespaceOf(this.#config, request), identity);
  }
}

function reachedTarget({ outcome, failure }: Ending): boolean {
  const channel = failure?.kind.channel;
  return outcome !== 'cancelled' && channel !== 'protocol.not_found' && channel !== 'protocol.other';
}

function toolCalled(
  subject: Subject,
  ending: Ending,
  fingerprint: Fingerprint | undefined,
  span: SpanContext | undefined,
): Analysis {
  const { request, instance, caller, config } = subject;
  const { outcome, result, failure } = ending;
  const tool = { name: request.target ?? OTHER, label: subject.target ?? OTHER };
  const tallied = outcome === 'success' && !result ? 'unknown' : TALLIED[outcome];
  instance.tally = observationStep(instance.tally, { outcome: tallied, identified: caller !== undefined });
  if (outcome === 'pending' && result) instance.tasks.started(result, tool, caller);

  const cost = result && costOf(result, tool.name, config);
  // A result that fails its schema, like a cancelled or pending call, says nothing of how the agent behaves.
  const neutral = tallied === 'unknown' || failure?.kind.channel === 'protocol.output';
  const loops = neutral ? undefined : findLoops(subject, tool, ending, fingerprint, cost, span);
  const findings = joinFindings(loops, findOverruns(subject, tool, caller, cost));
  return { tool: tool.label, failure, fingerprint, cost, findings };
}

function warnOfNoCaller(): void {
  warnOnce(
    'OTEL_MCP_NO_CALLER',
    'A tool call came with no session, conversation or user id, so retry loops and per-session budgets give no ' +
      'verdict on it. Pass callerId, or assumeSingleSession if the server only ever has one caller.',
  );
}
