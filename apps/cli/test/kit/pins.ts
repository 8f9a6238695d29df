import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { emptyFolder } from '../../../../test/kit/folders.js';
import { fixture, launch } from './command.js';

export const lister = (script: object) => ['--', process.execPath, fixture('lister.mjs'), JSON.stringify(script)];
export const tool = (name: string, more = {}) => ({ name, inputSchema: { type: 'object' }, ...more });
export const lockOf = (tools: object[]) => JSON.stringify({ lockVersion: 1, era: 'legacy', tools });

/** A folder with a lock file, and the two commands on that file. */
export function project(content?: string, name = 'mcp-tools.lock.json') {
  const folder = emptyFolder(content === undefined ? {} : { [name]: content }).path;
  const lock = join(folder, name);
  const start = (command, args) => launch([command, '--lock', lock, ...args]);
  const run =
    (command) =>
    async (...args: string[]) => {
      const { ended, output } = start(command, args);
      const { code } = await ended;
      return { code, stdout: output.stdout.replaceAll(`${folder}/`, ''), stderr: output.stderr };
    };
  const text = () => readFileSync(lock, 'utf8');
  const names = () => JSON.parse(text()).tools.map((each) => each.name);
  return { folder, lock, text, names, start, pin: run('pin'), check: run('check') };
}
