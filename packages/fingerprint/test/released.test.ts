// Users have stored the fingerprints that release 0.1.0 gave, so `released.tsv` is never edited.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { computeFingerprint } from '../src/index.js';
import { loadGroups } from './failures/load.js';

const SETS = ['call-sites', 'same-site', 'messages', 'echoes', 'assorted'];
const inFolder = (file: string) => join(__dirname, 'failures', file);

function readTable(file: string): Map<string, string[]> {
  const rows = readFileSync(inFolder(file), 'utf8').trim().split(/\r?\n/);
  return new Map(rows.map((row) => row.split('\t')).map(([name, ...columns]) => [name, columns]));
}

/** `fingerprint:causeFingerprint` of each occurrence, or just one if they all agree. */
function spell(values: unknown[]): string {
  const pairs = values
    .map((value) => computeFingerprint(value))
    .map((id) => `${id.fingerprint}:${id.causeFingerprint}`);
  return new Set(pairs).size === 1 ? pairs[0] : pairs.join(' ');
}

const released = readTable('released.tsv');
const moved = readTable('moved.tsv');

test.each(SETS)('each failure in %s keeps its released fingerprints, unless it is listed as moved', (set) => {
  const now = loadGroups(inFolder(`${set}.jsonl`)).map(({ group, values }) => [`${set}/${group}`, spell(values)]);
  const expected = [...released]
    .filter(([name]) => name.startsWith(`${set}/`))
    .map(([name, [pairs]]) => [name, moved.get(name)?.[1] ?? pairs]);
  expect(Object.fromEntries(now)).toEqual(Object.fromEntries(expected));
});

test.each([...moved])('%s did move, because its released value was wrong', (name, [kind, pairs]) => {
  expect(kind).toMatch(/^(?:split|merged|misfiled|rebuilt): /);
  expect(released.has(name)).toBe(true);
  expect(released.get(name)).not.toEqual([pairs]);
});
