import { cpus } from 'node:os';
import { benchCommand } from './command/compare.js';
import { benchFingerprint } from './fingerprint.js';
import { benchRedis } from './redis.js';
import { benchReport } from './report.js';
import { compare } from './requests/compare.js';
import { benchInstructions } from './requests/instructions.js';
import { benchStartup } from './startup.js';
import { benchTrackers } from './trackers.js';
import { benchView } from './view.js';

const MAIN_CASES = [
  'success',
  'isError',
  'thrown',
  'fresh server',
  '1 MB result',
  'list of 50',
  'list of 500',
] as const;

const PARTS: Record<string, () => void | Promise<void>> = {
  async requests() {
    await compare('v1', ['ours', 'autotel', 'Sentry'], MAIN_CASES);
    await compare('v2', ['ours', 'built-in', 'autotel', 'Sentry'], MAIN_CASES);
  },
  instructions: benchInstructions,
  async features() {
    for (const sdk of ['v1', 'v2']) {
      await compare(sdk, ['ours', 'no provider', 'log events'], ['success', 'priced', 'client', 'stateless HTTP']);
    }
  },
  fingerprint: benchFingerprint,
  trackers: benchTrackers,
  redis: benchRedis,
  startup: benchStartup,
  command: benchCommand,
  report: benchReport,
  view: benchView,
};

const chosen = process.argv.slice(2).map((name) => name.trim().toLowerCase());
if (chosen.some((name) => !Object.hasOwn(PARTS, name))) {
  console.error(`Usage: npm run bench -- [${Object.keys(PARTS).join('] [')}]`);
  process.exit(1);
}
console.log(`Node ${process.versions.node}, ${cpus().length} × ${cpus()[0]?.model ?? 'unknown CPU'}`);
console.log(
  '× is against the floor and % against the bare request. Each figure is for exactly one exported span a request.\n',
);
for (const [name, run] of Object.entries(PARTS)) if (chosen.length === 0 || chosen.includes(name)) await run();
