import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text as readAll } from 'node:stream/consumers';
import { emptyFolder } from '../../../../test/kit/folders.js';

export const newFolder = () => join(emptyFolder().path, 'state', 'journal');
export const textIn = (folder, name) => readFileSync(join(folder, name), 'utf8');
export const entriesOf = (content) =>
  content
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
export const entriesIn = (folder) => readdirSync(folder).flatMap((name) => entriesOf(textIn(folder, name)));
export const callsIn = (folder) => entriesIn(folder).filter(({ method }) => method === 'tools/call');

/** Starts `journal-writer.mjs`, after the shell command `before`. */
export function write(folder, args, before = '') {
  const command = [process.execPath, join(__dirname, '../fixtures/journal-writer.mjs'), folder, ...args.map(String)];
  const child = spawn('sh', ['-c', `${before} exec "$@"`, 'sh', ...command]);
  const ended = Promise.all([once(child, 'exit'), readAll(child.stdout), readAll(child.stderr)]);
  return { child, ended: ended.then(([[code], stdout, stderr]) => ({ code, stdout, stderr })) };
}
