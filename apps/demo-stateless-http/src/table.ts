import { columns } from '@x/mcp-instrument/internal';
import type { Sighting } from './telemetry.js';

const COLUMNS: readonly (readonly [title: string, width: number, cell: (seen: Sighting) => string | undefined])[] = [
  ['failures', 8, (seen) => String(seen.failuresSoFar)],
  [
    'retry loop',
    11,
    (seen) =>
      seen.loopLength ? `LOOP of ${seen.loopLength}` : seen.callerSource === 'none' ? 'no verdict' : undefined,
  ],
  [
    'cost',
    17,
    ({ costUsd, overBudget }) =>
      costUsd
        ?.toFixed(2)
        .replace(/^/, '$')
        .concat(overBudget ? ' OVER BUDGET' : ''),
  ],
  ['drift', 11, (seen) => seen.drift?.toUpperCase()],
];
const WIDTHS = [26, ...COLUMNS.map(([, width]) => width)];

const line = (first: string, cells: readonly string[]) =>
  console.log(`   ${columns([[first, ...cells]], 'l', WIDTHS).join()}`);

export function printHeader(): void {
  line(
    'request',
    COLUMNS.map(([title]) => title),
  );
}

export function printRow(label: string, seen: Sighting): void {
  const cells = COLUMNS.map(([, , cell]) => cell(seen) ?? '.');
  const notes = [...(seen.varied ? ['kind: varied'] : []), ...seen.evictions.map((reason) => `evicted: ${reason}`)];
  line(label, [...cells, notes.join(', ')]);
}

/** Prints prose, wrapped to the table's width. */
export function printText(text: string, indent = '   '): void {
  for (const [part] of text.matchAll(/\S.{0,92}(?=\s|$)/g)) console.log(indent + part);
}
