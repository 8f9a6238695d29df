// Puts an ended request into each tracker's terms, and what the tracker finds into a `Finding`.
import type { SpanContext } from '@opentelemetry/api';
import type { Fingerprint } from '@x/fingerprint';
import { allOf, andThen, type Eventually, type Store } from '@x/registry';
import { digestArguments, trackBudget, trackDrift, trackThrash, type Caller, type JsonObject } from '@x/trackers';
import type { Config } from '../config.js';
import type { Ending, Request } from '../tap/record.js';
import type { Cost, Finding, NamedTool, Subject } from './analysis.js';
import { epochOffset } from './clock.js';
import { guardedStore } from './guarded-store.js';
import { viewOf } from './view.js';

type Findings = Eventually<readonly Finding[]> | undefined;

const NONE: readonly Finding[] = [];

/** A client keeps each server that it talks to apart, and all of them apart from a server under the same key. */
export const namespaceOf = ({ instanceKey }: Config, { side, serverName }: Request): readonly unknown[] =>
  side === 'server' ? [instanceKey, side] : [instanceKey, side, serverName];

const storeOf = ({ config: { options }, instance }: Subject): Store =>
  options.store ? guardedStore(options.store) : instance.memory;

export const joinFindings = (first: Findings, second: Findings): Findings =>
  first && second ? andThen(allOf([first, second]), ([a = NONE, b = NONE]) => a.concat(b)) : (first ?? second);

/** `fingerprint` is absent for a success. */
export function findLoops(
  subject: Subject,
  tool: NamedTool,
  ending: Ending,
  fingerprint: Fingerprint | undefined,
  cost: Cost | undefined,
  span: SpanContext | undefined,
): Findings {
  const { request, caller, instance, config } = subject;
  const { thrash } = config;
  if (!thrash || !caller) return undefined;
  const key = caller.key(tool.name);
  if (!fingerprint) {
    instance.endLoops(key);
    return andThen(trackThrash(storeOf(subject), key, 'success', 0, thrash), () => NONE);
  }
  const offset = epochOffset();
  const now = offset + ending.endedAt;
  const call = {
    fingerprint: fingerprint.fingerprint,
    argumentsDigest: digestArguments(request.params.arguments ?? {}),
    badInput: ending.failure?.kind.channel === 'protocol.input',
    startedAt: offset + request.startedAt,
    tokens: cost ? cost.usage.inputTokens + cost.usage.outputTokens : 0,
    costUsd: cost?.price.usd ?? 0,
    traceId: span?.traceId ?? '',
    spanId: span?.spanId ?? '',
  };
  return andThen(trackThrash(storeOf(subject), key, call, now, thrash), ([loop]): readonly Finding[] => {
    if (!loop) return NONE;
    instance.ledger.record(key, tool.label, call, loop, now + thrash.windowMs);
    return loop.stage === 'ongoing' ? NONE : [{ kind: 'loop', tool: tool.label, loop, fingerprint }];
  });
}

export function findOverruns(
  subject: Subject,
  tool: NamedTool,
  caller: Caller | undefined,
  cost: Cost | undefined,
): Findings {
  const { config, request } = subject;
  const budget = config.cost?.budget;
  if (!budget) return undefined;
  const spend = { namespace: namespaceOf(config, request), caller, tool: tool.name, usd: cost?.price.usd ?? 0 };
  return andThen(trackBudget(storeOf(subject), spend, budget), (overruns) =>
    overruns.map((overrun): Finding => ({ kind: 'budget', tool: tool.label, overrun })),
  );
}

export function findDrift(subject: Subject, { tools, nextCursor }: JsonObject): Findings {
  const { config, request, names } = subject;
  const view = config.drift && viewOf(request, config.drift);
  if (!view || !Array.isArray(tools)) return undefined;
  const complete = !request.params.cursor && !nextCursor;
  const listing = { namespace: namespaceOf(config, request), view, tools, complete };
  return andThen(trackDrift(storeOf(subject), listing, Date.now(), config.drift.maxTrackedTools), (drifts) =>
    drifts.map((drift): Finding => ({ kind: 'drift', tool: names.admit('declared', drift.tool), drift })),
  );
}
