// The built packages in a bundle for a browser, run in a context that has nothing of Node's.
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import fc from 'fast-check';
import { computeFingerprint } from '../packages/fingerprint/src/index.js';
import { digest, sha256 } from '../packages/registry/src/index.js';
import { ROOT } from './kit/folders.js';

const { buildSync } = createRequire(join(ROOT, 'packages/fingerprint/package.json'))('esbuild');

/** It fails if the package imports a module of Node's. */
function loadInBrowser(name: string, entry = '') {
  const { outputFiles } = buildSync({
    stdin: { contents: `export * from '@x/${name}${entry}';`, resolveDir: join(ROOT, 'packages', name) },
    bundle: true,
    write: false,
    platform: 'browser',
    globalName: 'bundle',
    tsconfigRaw: {},
  });
  return runInNewContext(`${outputFiles[0].text}; bundle`, { TextEncoder, TextDecoder, btoa, performance, console });
}

/** Any UTF-16, lone surrogates too, of lengths on both sides of SHA-256's blocks. */
const unit = fc.oneof(fc.constantFrom(...'abc 12'), fc.nat(0xffff).map(String.fromCharCode));
const texts = fc.string({ unit, maxLength: 200, size: 'max' });
const SEEDED = { seed: 1, numRuns: 200 };

test.each(['fingerprint', 'mcp-instrument'])('@x/%s gives the fingerprints that it gives on Node', (name) => {
  const bundle = loadInBrowser(name);
  const property = fc.property(texts, (text) => {
    const failure = { name: 'TypeError', message: `Order ${text} failed`, stack: '    at load (/app/orders.js:9:5)' };
    expect(bundle.computeFingerprint(failure, { toolName: text })).toEqual(
      computeFingerprint(failure, { toolName: text }),
    );
  });
  fc.assert(property, SEEDED);
});

test('@x/registry gives the digests that it gives on Node', () => {
  const bundle = loadInBrowser('registry');
  const property = fc.property(texts, (text) => {
    expect([bundle.digest(text), bundle.sha256(text, 'hex')]).toEqual([digest(text), sha256(text, 'hex')]);
  });
  fc.assert(property, SEEDED);
});

test('export loads without Node, and is off by default', async () => {
  const { startTelemetry } = loadInBrowser('mcp-instrument', '/telemetry');
  expect((await startTelemetry()).enabled).toBe(false);
});
