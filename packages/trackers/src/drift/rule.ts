import type { Stepped } from '@x/registry';
import { isArrayOf, isNumber, isObject, isText } from '../json.js';
import { diffShapes, presenceDrift, type Drift } from './diff.js';
import { isToolShape, type ToolShape } from './shape.js';

/** One `tools/list` reply. */
export interface Listing {
  readonly tools: ReadonlyMap<string, ToolShape>;
  /** It is no page of a longer listing. */
  readonly complete: boolean;
}

/** The tools last seen in one view. */
export interface Baseline {
  readonly tools: readonly ToolShape[];
  /** These were all the tools, so any other is new. */
  readonly complete: boolean;
}

/** Compares a listing with its view's baseline, and moves the baseline on. */
export function driftStep(state: Baseline | undefined, listing: Listing, maxTools: number): Stepped<Baseline, Drift> {
  const findings: Drift[] = [];
  const tools: ToolShape[] = [];
  let stillListed = 0;
  for (const before of state?.tools ?? []) {
    const after = listing.tools.get(before.name);
    if (after) stillListed++;
    if (after && after.hash !== before.hash) findings.push(diffShapes(before, after));
    if (after || !listing.complete) tools.push(after ?? before);
    else findings.push(presenceDrift(before, 'tool_removed'));
  }

  const room = Math.max(0, maxTools - tools.length);
  const unseen = listing.tools.size - stillListed;
  if (unseen > 0) {
    const known = new Set(tools.map((tool) => tool.name));
    for (const tool of [...listing.tools.values()].filter(({ name }) => !known.has(name)).slice(0, room)) {
      tools.push(tool);
      if (state?.complete) findings.push(presenceDrift(tool, 'tool_added'));
    }
  }

  const complete = (listing.complete || state?.complete === true) && unseen <= room;
  const unchanged = findings.length === 0 && state?.complete === complete && state.tools.length === tools.length;
  return { state: unchanged ? state : { tools, complete }, findings };
}

interface Report {
  readonly changeId: string;
  readonly breaking: boolean;
  readonly at: number;
}

/** The changes of one tool that were reported lately. */
export type Reports = readonly Report[];

export const REPORT_WINDOW_MS = 3_600_000;
const MAX_REPORTS = 3;

/**
 * Lets a change through once an hour, and three changes of a tool an hour.
 * Breaking ones have three of their own, so that a date in a description cannot hide them.
 */
export function reportStep(state: Reports | undefined, drift: Drift, now: number): Stepped<Reports, Drift> {
  const recent = state?.filter(({ at }) => now - at < REPORT_WINDOW_MS) ?? [];
  const alike = recent.filter(({ breaking }) => breaking === drift.breaking);
  return alike.length >= MAX_REPORTS || recent.some(({ changeId }) => changeId === drift.changeId)
    ? { state, findings: [] }
    : { state: [...recent, { changeId: drift.changeId, breaking: drift.breaking, at: now }], findings: [drift] };
}

export const isBaseline = (value: unknown): value is Baseline =>
  isObject(value) && typeof value.complete === 'boolean' && isArrayOf(value.tools, isToolShape);

export const isReports = (value: unknown): value is Reports =>
  isArrayOf(value, (item): item is Report => isObject(item) && isText(item.changeId) && isNumber(item.at));
