import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { callsIn, entriesOf, newFolder, textIn, write } from './kit/journals.js';

test('writers at once each get a file that only its owner reads, and lose nothing however they exit', async () => {
  const folder = newFolder();
  await Promise.all(['exit', 'end', 'exit', 'crash'].map((ending) => write(folder, [1500, ending]).ended));
  const names = readdirSync(folder);
  expect([folder, ...names.map((name) => join(folder, name))].map((path) => statSync(path).mode & 0o777)).toEqual([
    0o700,
    ...Array(4).fill(0o600),
  ]);
  for (const name of names) expect(new Set(entriesOf(textIn(folder, name)).map(({ server }) => server)).size).toBe(1);
  const calls = callsIn(folder);
  expect(calls.filter(({ outcome }) => outcome === 'success')).toHaveLength(6000);
  expect(calls.filter(({ outcome }) => outcome !== 'success')).toMatchObject([
    {
      tool: 'hang',
      outcome: 'error',
      failure: { origin: 'transport', signature: expect.stringMatching(/^TypeError/) },
    },
  ]);
});

test('a full file is followed by one that stands alone', async () => {
  const folder = newFolder();
  await write(folder, [1300, 'end', 8000]).ended;
  const files = readdirSync(folder).map((name) => entriesOf(textIn(folder, name)));
  expect(files.map((entries) => entries.filter(({ type }) => type !== 'request').map(({ type }) => type))).toEqual(
    Array(2).fill(['definition', 'definition', 'listing']),
  );
  expect(callsIn(folder)).toHaveLength(1300);
});
