// Each root command installs and builds what it needs, so that a fresh clone needs only node and npm.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';

const root = join(import.meta.dirname, '..');
const { packageManager } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
const [task = '', ...rest] = process.argv.slice(2);

/**
 * Runs a command and exits if it fails. With `doing`, its output is shown only then, and its stdout is returned.
 * Meanwhile those words are printed every few seconds.
 * @param {string[]} command
 * @param {{ doing?: string, cwd?: string, variables?: Record<string, string> }} [options]
 */
async function run([program = '', ...args], { doing, cwd = '.', variables = {} } = {}) {
  const child = spawn(program, args, {
    cwd: join(root, cwd),
    env: { ...process.env, TURBO_TELEMETRY_DISABLED: '1', X_WORKSPACE: '1', ...variables },
    shell: process.platform === 'win32' && program !== 'node',
    stdio: doing ? ['ignore', 'pipe', 'pipe'] : 'inherit',
  });
  let [stdout, stderr, seconds] = ['', '', 0];
  child.stdout?.setEncoding('utf8').on('data', (text) => (stdout += text));
  child.stderr?.setEncoding('utf8').on('data', (text) => (stderr += text));
  const progress = doing ? setInterval(() => console.error(`${doing} (${(seconds += 5)} s)...`), 5000) : undefined;
  const [status] = await once(child, 'close').finally(() => clearInterval(progress));
  if (status === 0) return stdout;
  console.error(`${stdout}${stderr}Failed: ${program} ${args.join(' ')}`);
  process.exit(status ?? 1);
}

/** Takes the PATH that npx makes, which has pnpm and the workspace's tools. npx takes seconds, so it runs only once. */
async function findTools() {
  const command = ['npx', '--yes', '--package', packageManager, 'node', '-p', 'process.env.PATH'];
  process.env.PATH = (await run(command, { doing: 'Fetching pnpm' })).trim();
}

async function pack() {
  const artifacts = join(root, 'artifacts');
  rmSync(artifacts, { recursive: true, force: true });
  await run(['pnpm', '--filter', '@x/*', 'pack', '--pack-destination', artifacts], { doing: 'Packing' });
  return readdirSync(artifacts).map((file) => `artifacts/${file}`);
}

/** @param {'quick' | 'slow'} suite */
const test = (suite) => run(['jest', ...rest], { variables: { X_SUITE: suite } });

/** @type {Record<string, () => unknown>} */
const tasks = {
  build() {},
  // Installed from git, the root stands in for the umbrella, with the same layout as its tarball, and has the bin.
  prepare() {
    cpSync(join(root, 'packages/mcp-instrument/dist'), join(root, 'dist'), { recursive: true });
    cpSync(join(root, 'apps/cli/dist'), join(root, 'dist/cli'), { recursive: true });
  },
  demo: () => run(['node', 'apps/demo-stateless-http/dist/main.mjs', ...rest]),
  pack: async () => console.log((await pack()).join('\n')),
  test: () => test('quick'),
  'test:slow': () => pack().then(() => test('slow')),
  soak: () => run(['node', '--expose-gc', 'packages/mcp-instrument/test/fixtures/soak.mjs', ...rest]),
  async bench() {
    await run(['npm', 'ci', '--ignore-scripts'], { doing: 'Installing the peers', cwd: 'apps/benchmark/peers' });
    await run(['node', 'apps/benchmark/dist/main.mjs', ...rest]);
  },
  async check() {
    await run(['eslint', '--max-warnings', '0', '.']);
    await run(['tsc']);
    await run(['tsc', '-p', 'apps/viewer']);
    await run(['prettier', '--check', '.']);
    await run(['depcruise', 'packages', 'apps']);
    for (const tarball of await pack()) {
      await run(['publint', '--strict', tarball]);
      // The command has nothing to import, and so no types.
      if (tarball.includes('x-cli-')) continue;
      await run(['attw', '--no-definitely-typed', '--profile', 'node16', '--format', 'table-flipped', tarball]);
    }
  },
};

const chosen = tasks[task];
// `prepare` and `prepack` build for an install from git. Our own install and pack must not set them off again.
if (['prepare', 'build'].includes(task) && process.env.X_WORKSPACE) process.exit(0);

if (!chosen) throw new Error(`Unknown task "${task}". Use one of: ${Object.keys(tasks).join(', ')}.`);
if (!existsSync(join(root, '.turbo'))) console.error('Installing and building, which takes about half a minute...');
await findTools();
await run(['pnpm', 'install', '--frozen-lockfile', '--prod=false', '--config.confirmModulesPurge=false'], {
  doing: 'Installing',
});
await run(['turbo', 'run', 'build'], { doing: 'Building' });
await chosen();
