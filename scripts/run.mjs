// Each root command installs and builds what it needs, so that a fresh clone needs only node and npm.
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';

const root = join(import.meta.dirname, '..');
const { packageManager } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
const env = { ...process.env, TURBO_TELEMETRY_DISABLED: '1', X_WORKSPACE: '1' };
const [task = '', ...rest] = process.argv.slice(2);

/**
 * Runs a command and exits if it fails. A quiet one prints only then.
 * @param {string[]} command
 * @param {{ quiet?: boolean, cwd?: string, variables?: Record<string, string> }} [options]
 */
function run([program = '', ...args], { quiet = false, cwd = '.', variables = {} } = {}) {
  const shell = process.platform === 'win32' && program !== 'node';
  const stdio = quiet ? 'pipe' : 'inherit';
  const result = spawnSync(program, args, {
    cwd: join(root, cwd),
    env: { ...env, ...variables },
    shell,
    stdio,
    encoding: 'utf8',
  });
  if (result.status === 0) return;
  console.error(result.error?.message ?? (quiet ? result.stdout + result.stderr : `Failed: ${args.join(' ')}`));
  process.exit(result.status ?? 1);
}

const pnpm = ['npx', '--yes', packageManager];
const exec = [...pnpm, 'exec'];

function pack() {
  rmSync(join(root, 'artifacts'), { recursive: true, force: true });
  run([...pnpm, '--filter', '@x/*', 'pack', '--pack-destination', join(root, 'artifacts')], { quiet: true });
  return readdirSync(join(root, 'artifacts')).map((file) => `artifacts/${file}`);
}

/** @param {'quick' | 'slow'} suite */
function test(suite) {
  pack();
  run([...exec, 'jest', ...rest], { variables: { X_SUITE: suite } });
}

/** @type {Record<string, () => void>} */
const tasks = {
  build() {},
  // Installed from git, the root stands in for the umbrella, with the same layout as its tarball, and has the bin.
  prepare() {
    cpSync(join(root, 'packages/mcp-instrument/dist'), join(root, 'dist'), { recursive: true });
    cpSync(join(root, 'apps/cli/dist'), join(root, 'dist/cli'), { recursive: true });
  },
  demo: () => run(['node', 'apps/demo-stateless-http/dist/main.mjs', ...rest]),
  pack: () => console.log(pack().join('\n')),
  test: () => test('quick'),
  'test:slow': () => test('slow'),
  soak: () => run(['node', '--expose-gc', 'packages/mcp-instrument/test/fixtures/soak.mjs', ...rest]),
  bench() {
    run(['npm', 'ci', '--ignore-scripts'], { quiet: true, cwd: 'apps/benchmark/peers' });
    run(['node', 'apps/benchmark/dist/main.mjs', ...rest]);
  },
  check() {
    run([...exec, 'eslint', '--max-warnings', '0', '.']);
    run([...exec, 'tsc']);
    run([...exec, 'tsc', '-p', 'apps/viewer']);
    run([...exec, 'prettier', '--check', '.']);
    run([...exec, 'depcruise', 'packages', 'apps']);
    for (const tarball of pack()) {
      run([...exec, 'publint', '--strict', tarball]);
      // The command has nothing to import, and so no types.
      if (tarball.includes('x-cli-')) continue;
      run([...exec, 'attw', '--no-definitely-typed', '--profile', 'node16', '--format', 'table-flipped', tarball]);
    }
  },
};

const chosen = tasks[task];
// `prepare` and `prepack` build for an install from git. Our own install and pack must not set them off again.
if (['prepare', 'build'].includes(task) && process.env.X_WORKSPACE) process.exit(0);

if (!chosen) throw new Error(`Unknown task "${task}". Use one of: ${Object.keys(tasks).join(', ')}.`);
if (!existsSync(join(root, '.turbo'))) console.error('Installing and building, which takes about a minute...');
run([...pnpm, 'install', '--frozen-lockfile', '--prod=false', '--config.confirmModulesPurge=false'], { quiet: true });
run([...exec, 'turbo', 'run', 'build'], { quiet: true });
chosen();
