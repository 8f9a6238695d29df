import type { Attributes } from '@opentelemetry/api';
import { ATTRIBUTE_KEYS as A, EVENT_NAMES, toSpanAttributes, type EventName } from '@x/otel-attributes';
import type { Finding } from '../analyse/analysis.js';
import { printable } from '../analyse/text.js';
import type { Instruments } from './instruments.js';

/** How a finding shows in each signal. */
export interface Announcement {
  /** For the span itself, where a tail sampler can see them. */
  readonly marks: Attributes;
  /** A span event, a log event and a count. A budget that is still over its limit has only marks. */
  readonly news?: {
    readonly event: EventName;
    readonly attributes: Attributes;
    count(instruments: Instruments): void;
  };
}

type Of<Kind> = Extract<Finding, { kind: Kind }>;

function announceLoop({ tool, loop, fingerprint }: Of<'loop'>): Announcement {
  const labels = {
    [A.TOOL_NAME]: tool,
    [A.CATEGORY]: fingerprint.category,
    [A.ORIGIN]: fingerprint.origin,
    [A.LOOP_KIND]: loop.kind,
  };
  const attributes: Attributes = toSpanAttributes(fingerprint);
  attributes[A.TOOL_NAME] = tool;
  attributes[A.LOOP_KIND] = loop.kind;
  attributes[A.LOOP_LENGTH] = loop.length;
  attributes[A.LOOP_DURATION_MS] = loop.durationMs;
  attributes[A.LOOP_WASTED_TOKENS] = loop.wastedTokens;
  attributes[A.LOOP_WASTED_COST_USD] = loop.wastedCostUsd;
  if (loop.firstTraceId) {
    attributes[A.LOOP_FIRST_TRACE_ID] = loop.firstTraceId;
    attributes[A.LOOP_FIRST_SPAN_ID] = loop.firstSpanId;
  }
  return {
    marks: { [A.THRASH_DETECTED]: true, [A.LOOP_KIND]: loop.kind },
    news: {
      event: EVENT_NAMES.LOOP_DETECTED,
      attributes,
      count: (to) => to.count('mcp.tool.loop.detected', 1, labels),
    },
  };
}

function announceOverrun({ tool, overrun }: Of<'budget'>): Announcement {
  const marks = { [A.BUDGET_EXCEEDED]: true, [A.BUDGET_SCOPE]: overrun.scope };
  if (!overrun.crossed) return { marks };
  const labels = { [A.TOOL_NAME]: tool, [A.BUDGET_SCOPE]: overrun.scope };
  const attributes = { ...labels, [A.BUDGET_LIMIT_USD]: overrun.limitUsd, [A.BUDGET_SPENT_USD]: overrun.spentUsd };
  return {
    marks,
    news: {
      event: EVENT_NAMES.BUDGET_EXCEEDED,
      attributes,
      count: (to) => to.count('mcp.tool.budget.exceeded', 1, labels),
    },
  };
}

function announceDrift({ tool, drift }: Of<'drift'>): Announcement {
  const labels = { [A.TOOL_NAME]: tool, [A.DRIFT_TYPE]: drift.type, [A.DRIFT_BREAKING]: drift.breaking };
  const attributes: Attributes = { ...labels, [A.DRIFT_CHANGED_PATHS]: drift.paths.map(printable) };
  if (drift.previousHash) attributes[A.DRIFT_PREVIOUS_HASH] = drift.previousHash;
  if (drift.currentHash) attributes[A.DRIFT_CURRENT_HASH] = drift.currentHash;
  return {
    marks: { [A.DRIFT_DETECTED]: true, [A.DRIFT_TYPE]: drift.type, [A.DRIFT_BREAKING]: drift.breaking },
    news: {
      event: EVENT_NAMES.DRIFT_DETECTED,
      attributes,
      count: (to) => to.count('mcp.tool.schema_drift.detected', 1, labels),
    },
  };
}

export function announce(finding: Finding): Announcement {
  if (finding.kind === 'loop') return announceLoop(finding);
  return finding.kind === 'budget' ? announceOverrun(finding) : announceDrift(finding);
}

/** Sums up a request's findings. The first to set an attribute wins, except that any breaking change is breaking. */
export function marksOf(announcements: readonly Announcement[]): Attributes {
  const all: Attributes = {};
  for (const { marks } of announcements) {
    if (all[A.DRIFT_TYPE] && all[A.DRIFT_TYPE] !== marks[A.DRIFT_TYPE]) all[A.DRIFT_TYPE] = 'multiple';
    for (const key in marks) all[key] ||= marks[key];
  }
  return all;
}
