// Strips types with esbuild, which is many times quicker than TypeScript's own compiler. `npm run check` checks them.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { transformSync, version } from 'esbuild';

const self = readFileSync(import.meta.filename);

export default {
  getCacheKey: (source, path, { instrument }) =>
    createHash('sha1').update(self).update([version, instrument, path, source].join('\0')).digest('hex'),
  process: (source, path) =>
    transformSync(source, {
      sourcefile: path,
      sourcemap: 'both',
      sourcesContent: false,
      loader: 'ts',
      format: 'cjs',
      target: 'es2023',
      // Only jest's `require` maps names and applies mocks.
      supported: { 'dynamic-import': false },
      tsconfigRaw: { compilerOptions: { alwaysStrict: true } },
    }),
};
