import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { emptyFolder, read, ROOT } from './kit/folders.js';

test('there are exactly five packages, and the root installs as the umbrella', () => {
  expect(readdirSync(join(ROOT, 'packages'))).toEqual([
    'fingerprint',
    'mcp-instrument',
    'otel-attributes',
    'registry',
    'trackers',
  ]);
  const root = JSON.parse(read('package.json'));
  const umbrella = JSON.parse(read('packages/mcp-instrument/package.json'));
  for (const field of ['version', 'engines', 'exports', 'dependencies', 'peerDependencies', 'peerDependenciesMeta']) {
    expect({ [field]: root[field] }).toEqual({ [field]: umbrella[field] });
  }
});

test('dependency-cruiser fails on each wrong arrow', async () => {
  const wrong = {
    fingerprint: ['fingerprint/src/index.ts', 'lru-cache'],
    registry: ['registry/src/index.ts', '@x/fingerprint'],
    trackers: ['trackers/src/index.ts', '@opentelemetry/api'],
    'otel-attributes': ['otel-attributes/src/index.ts', '@x/trackers'],
    'fingerprint-types-only': ['otel-attributes/src/value.ts', '@x/fingerprint'],
    umbrella: ['mcp-instrument/src/sinks/index.ts', '@opentelemetry/sdk-trace'],
    export: ['mcp-instrument/src/register/index.ts', '@modelcontextprotocol/server'],
    'no-export-in-main-entry': ['mcp-instrument/src/index.ts', './register/index.js'],
    'node-only-in-platform': ['trackers/src/hash.ts', 'node:crypto'],
    'tap-comes-first': ['mcp-instrument/src/tap/sdk/index.ts', '../../sinks/index.js'],
    'wire-knows-no-sdk': ['mcp-instrument/src/tap/wire/index.ts', '../sdk/index.js'],
    'analyse-knows-no-sdk-or-sink': ['mcp-instrument/src/analyse/index.ts', '../sinks/index.js'],
    'sinks-get-only-the-record': ['mcp-instrument/src/sinks/console.ts', '../analyse/index.js'],
    'no-cycles': ['registry/src/egg.ts', './hen.js'],
  };
  const folder = emptyFolder(
    Object.fromEntries(
      ['.dependency-cruiser.mjs', 'tsconfig.json', 'tsconfig.base.json'].map((name) => [name, read(name)]),
    ),
  );
  for (const [file, target] of Object.values(wrong)) folder.write(`packages/${file}`, `export * from '${target}';`);
  folder.write('packages/registry/src/hen.ts', "export type * from './egg.js';");
  const failure = await folder.run(join(ROOT, 'node_modules/.bin/depcruise'), 'packages').catch((error) => error);
  expect(failure.message.match(/(?<=error )[\w-]+/g).sort()).toEqual(Object.keys(wrong).sort());
});
