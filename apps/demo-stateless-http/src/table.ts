import type { Sighting } from './telemetry.js';

const COLUMNS: readonly (readonly [title: string, width: number, cell: (seen: Sighting) => string | undefined])[] = [
  ['failures', 10, (seen) => String(seen.failuresSoFar)],
  [
    'retry loop',
    13,
    (seen) =>
      seen.loopLength ? `LOOP of ${seen.loopLength}` : seen.callerSource === 'none' ? 'no verdict' : undefined,
  ],
  [
    'cost',
    19,
    ({ costUsd, overBudget }) =>
      costUsd
        ?.toFixed(2)
        .replace(/^/, '$')
        .concat(overBudget ? ' OVER BUDGET' : ''),
  ],
  ['drift', 13, (seen) => seen.drift?.toUpperCase()],
];
const FIRST_WIDTH = 28;

const line = (first: string, cells: readonly string[]) =>
  console.log(`   ${first.padEnd(FIRST_WIDTH)}${cells.join('')}`.trimEnd());

export function printHeader(): void {
  line(
    'request',
    COLUMNS.map(([title, width]) => title.padEnd(width)),
  );
}

export function printRow(label: string, seen: Sighting): void {
  const cells = COLUMNS.map(([, width, cell]) => (cell(seen) ?? '.').padEnd(width));
  line(label, [...cells, seen.evictions.map((reason) => `evicted: ${reason}`).join(', ')]);
}

/** Prints prose, wrapped to the table's width. */
export function printText(text: string, indent = '   '): void {
  for (const [part] of text.matchAll(/\S.{0,92}(?=\s|$)/g)) console.log(indent + part);
}
