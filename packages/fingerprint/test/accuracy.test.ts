import { join } from 'node:path';
import { computeFingerprint } from '../src/index.js';
import { loadGroups } from './failures/load.js';

/** A group is right when its occurrences share one fingerprint that no other group has. */
function score(file: string) {
  const groups = loadGroups(join(__dirname, 'failures', `${file}.jsonl`)).map(({ category, values }) => {
    const results = values.map((value) => computeFingerprint(value));
    return { category, results, ids: [...new Set(results.map((result) => result.fingerprint))] };
  });
  const everyId = groups.flatMap(({ ids }) => ids);
  const right = groups.filter(({ ids }) => ids.length === 1 && everyId.indexOf(ids[0]) === everyId.lastIndexOf(ids[0]));
  const labelled = groups.filter(({ category }) => category !== null);
  const named = labelled.filter(({ category, results }) => results.every((result) => result.category === category));
  return { right: right.length, groups: groups.length, named: named.length, labelled: labelled.length };
}

const report: string[] = [];
afterAll(() => process.stdout.write(`${report.join('\n')}\n`));

test.each([
  ['call-sites', 0.95, 0.95],
  ['same-site', 0.95, 0.95],
  ['messages', 0.95, 0.95],
  ['echoes', 0.9, 0.9],
  ['assorted', 0.9, 0.85],
])('the failures of %s are grouped with an accuracy of %d and categorised with %d', (file, grouped, categorised) => {
  const { right, groups, named, labelled } = score(file);
  report.push(`${file.padEnd(12)}groups ${right}/${groups}, categories ${named}/${labelled}`);
  expect(right / groups).toBeGreaterThanOrEqual(grouped);
  expect(named / labelled).toBeGreaterThanOrEqual(categorised);
});
