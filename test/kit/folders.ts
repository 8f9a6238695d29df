import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

export const ROOT = join(__dirname, '../..');
export const read = (path: string) => readFileSync(join(ROOT, path), 'utf8');

/** The fenced blocks of one language in a page. */
export const snippets = (page: string, language: string) =>
  [...read(page).matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, 'gms'))].map(([, code]) => code);

/** A user's shell has nothing of the package manager that runs these tests. */
export const userEnv = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(p?npm_(?!config_registry)|X_WORKSPACE|NODE_PATH)/.test(name)),
);

const made = [];
afterAll(() => made.forEach((path) => rmSync(path, { recursive: true, force: true })));

/** An empty folder outside the workspace. `run` gives a command's output, and fails with it. */
export function emptyFolder(files: Record<string, string> = {}, env = {}) {
  const path = mkdtempSync(join(tmpdir(), 'x-test-'));
  made.push(path);
  const write = (name, text) => {
    mkdirSync(dirname(join(path, name)), { recursive: true });
    writeFileSync(join(path, name), text);
  };
  for (const [name, text] of Object.entries(files)) write(name, text);
  const run = (program, ...args) =>
    new Promise<string>((resolve, reject) =>
      execFile(program, args, { cwd: path, env: { ...userEnv, ...env } }, (error, stdout, stderr) =>
        error ? reject(new Error(`${program} ${args.join(' ')}\n${stdout}${stderr}`)) : resolve(stdout),
      ),
    );
  return { path, write, run };
}
