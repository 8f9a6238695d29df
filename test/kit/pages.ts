import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './folders.js';

/** The folder in which the pages' examples find their imports. */
export const UMBRELLA = join(ROOT, 'packages/mcp-instrument');

/** Every page of the manual. */
export const PAGES = [
  'README.md',
  ...readdirSync(join(ROOT, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
  ...readdirSync(join(ROOT, 'packages')).map((name) => `packages/${name}/README.md`),
  'apps/cli/README.md',
];
