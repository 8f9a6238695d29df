// What each of the page's views shows. Totals and sentences are those of `report`.
import { FINDINGS, invalidDefinitions, type JsonObject } from '@x/mcp-instrument/internal';
import { structuredPatch } from 'diff';
import type { ListedTool } from '../journal/history.js';
import type { Answers, FailureAnswer, FindingAnswer, ToolAnswer } from '../report/answers.js';
import { attentionOf } from '../report/attention.js';
import { failureItem } from '../report/failure-item.js';
import type { Clock, Item } from '../report/item.js';
import { kindFacts, thrownBy } from '../report/kind.js';
import { finderOf, matchesLink } from './page-text.js';
import type { Everything, Totals } from './totals.js';
import type { Axis } from './trend.js';

const MAX_ITEMS = 50;
const MAX_ROWS = 200;
const MAX_TOOLS = 1000;
const MAX_CHANGES = 20;
const MAX_DIFF_LINES = 500;

/** What is known about one scope. */
export interface Known {
  readonly everything: Everything;
  readonly totals: Totals;
  readonly answers: Answers;
  readonly clock: Clock;
}

/** The server, and the tool or fingerprint, that a link names. */
export interface Named {
  readonly server: string | undefined;
  readonly name: string | undefined;
}

const itemRow = ({ seen, ...item }: Item) => ({
  ...item,
  lastSeen: seen.lastSeen,
  caller: seen.callers[0]?.name,
  kind: (seen as Partial<FindingAnswer>).kind,
});

function failureRow(failure: FailureAnswer, totals: Totals, axis: Axis) {
  const { server, fingerprint, tool, category, channel, validationPaths, count, firstSeen, lastSeen } = failure;
  const message = failure.text ?? (failure.message || thrownBy(failure));
  const trend = totals.trendOf(failure, axis);
  return { server, fingerprint, tool, message, category, channel, validationPaths, count, firstSeen, lastSeen, trend };
}

/** When each server was first seen in a version other than its oldest. */
function deploysOf({ summary }: Everything, { matches }: Totals) {
  const servers = new Map<string, Map<string, number>>();
  for (const { server, versions } of summary.tools) {
    const firsts = servers.get(server) ?? new Map<string, number>();
    for (const [version, at] of versions) firsts.set(version, Math.min(at, firsts.get(version) ?? at));
    servers.set(server, firsts);
  }
  const byTime = (a: { at: number }, b: { at: number }) => a.at - b.at;
  return [...servers]
    .flatMap(([server, firsts]) =>
      [...firsts]
        .map(([version, at]) => ({ server, version, at }))
        .sort(byTime)
        .slice(1),
    )
    .filter(matches)
    .sort(byTime)
    .slice(-MAX_CHANGES);
}

export function overview({ everything, totals, answers, clock }: Known) {
  const { axis } = totals;
  const items = attentionOf(answers, clock);
  const sum = (key: 'calls' | 'failures' | 'suspected' | 'usd' | 'tokens') =>
    answers.tools.reduce((total, tool) => total + (tool[key] ?? 0), 0);
  return {
    sums: {
      calls: sum('calls'),
      failures: sum('failures'),
      suspected: sum('suspected'),
      usd: sum('usd'),
      tokens: sum('tokens'),
    },
    axis,
    calls: totals.calls.along(axis),
    failures: totals.failures.along(axis),
    deploys: deploysOf(everything, totals),
    items: items.slice(0, MAX_ITEMS).map(itemRow),
    itemCount: items.length,
    urgentCount: items.filter(({ urgent }) => urgent).length,
    tools: answers.tools.slice(0, MAX_TOOLS),
  };
}

export function failures({ totals, answers }: Known, words: string | undefined) {
  const { axis } = totals;
  const finds = finderOf(words);
  const found = answers.failures.filter(({ server, fingerprint, tool, message, text, category, validationPaths }) =>
    finds([server, fingerprint, tool, message, text, category, ...validationPaths]),
  );
  return { rows: found.slice(0, MAX_ROWS).map((it) => failureRow(it, totals, axis)), count: found.length };
}

export function failure({ everything, totals, answers, clock }: Known, { server, name }: Named) {
  const found = answers.failures.find((it) => matchesLink(it.server, server) && matchesLink(it.fingerprint, name));
  if (!found) return null;
  const { axis } = totals;
  const sameCause = answers.failures.filter(
    (it) => it !== found && it.causeFingerprint && it.causeFingerprint === found.causeFingerprint,
  );
  return {
    failure: found,
    kind: kindFacts(found),
    item: itemRow(failureItem(found, answers, clock)),
    isTool: answers.tools.some((it) => it.server === found.server && it.name === found.tool),
    axis,
    trend: totals.trendOf(found, axis),
    deploys: deploysOf(everything, totals).filter((it) => it.server === found.server),
    sameCause: sameCause.slice(0, MAX_ITEMS).map((it) => failureRow(it, totals, axis)),
  };
}

const pretty = (definition: JsonObject | undefined) => (definition ? `${JSON.stringify(definition, null, 2)}\n` : '');

function listing({ definition, era }: ListedTool) {
  const [invalid] = invalidDefinitions([definition], era);
  return {
    size: JSON.stringify(definition).length,
    rejection: invalid && FINDINGS.invalidDefinition.sentence({ tool: invalid.name, problem: invalid.problem }),
  };
}

/** A tool may have been called, or listed, or both. */
export interface ToolRow extends Partial<ToolAnswer>, Partial<ReturnType<typeof listing>> {
  readonly server: string;
  readonly name: string;
  changes?: number;
  breaking?: boolean;
}

function toolRows({ everything: { compared }, totals, answers }: Known): ToolRow[] {
  const rows = new Map<string, ToolRow>();
  function merge(server: string, name: string, more: Partial<ToolRow>): ToolRow {
    const key = JSON.stringify([server, name]);
    const row = { ...rows.get(key), ...more, server, name };
    rows.set(key, row);
    return row;
  }
  for (const tool of answers.tools) merge(tool.server, tool.name, tool);
  // A definition holds until it changes, however long ago it was listed.
  for (const tool of compared.tools)
    if (totals.matches({ server: tool.server, at: Infinity }))
      merge(tool.server, String(tool.definition.name), listing(tool));
  for (const { server, tool, breaking } of compared.changes.filter(totals.matches)) {
    const row = merge(server, tool, {});
    row.changes = (row.changes ?? 0) + 1;
    row.breaking ||= breaking;
  }
  return [...rows.values()];
}

export function tools(known: Known, words: string | undefined) {
  const finds = finderOf(words);
  const rows = toolRows(known).filter(({ server, name }) => finds([server, name]));
  return {
    rows: rows.slice(0, MAX_TOOLS),
    count: rows.length,
    size: rows.reduce((sum, { size = 0 }) => sum + size, 0),
  };
}

/** The stretches of lines that differ. It gives up on definitions that have next to nothing in common. */
const diffOf = (before: JsonObject | undefined, after: JsonObject | undefined) =>
  structuredPatch('', '', pretty(before), pretty(after), '', '', { maxEditLength: MAX_DIFF_LINES })?.hunks.map(
    ({ lines }) => lines,
  );

export function tool(known: Known, { server, name }: Named) {
  const { everything, totals, answers } = known;
  const row = toolRows(known).find((it) => matchesLink(it.server, server) && matchesLink(it.name, name));
  if (!row) return null;
  const [{ compared, history }, { axis }] = [everything, totals];
  const isAbout = (it: { server: string; tool: string }) => it.server === row.server && it.tool === row.name;
  const definition = compared.tools.find(
    (it) => it.server === row.server && it.definition.name === row.name,
  )?.definition;
  const changes = compared.changes.filter((it) => isAbout(it) && totals.matches(it));
  return {
    row,
    description: typeof definition?.description === 'string' ? definition.description : undefined,
    definition: pretty(definition),
    failures: answers.failures
      .filter(isAbout)
      .slice(0, MAX_ITEMS)
      .map((it) => failureRow(it, totals, axis)),
    changes: changes
      .slice(-MAX_CHANGES)
      .reverse()
      .map((change) => ({
        ...change,
        sentence: FINDINGS.drift.sentence(change),
        diff: diffOf(
          history.definitions.get(change.previousHash ?? ''),
          history.definitions.get(change.currentHash ?? ''),
        ),
      })),
  };
}
