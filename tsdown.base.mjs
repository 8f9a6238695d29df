import { readFileSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';

/** Ships a local `.cjs` file as it is, so that the ESM build has a lazy `require` that a user's bundler can follow. */
const keepCommonJs = {
  name: 'keep-commonjs',
  resolveId(source, importer) {
    if (!/^\..*\.cjs$/.test(source) || /\.d\.[cm]?ts$/.test(importer)) return null;
    const fileName = basename(source);
    this.emitFile({ type: 'asset', fileName, source: readFileSync(resolve(dirname(importer), source)) });
    return { id: `./${fileName}`, external: true };
  },
};

/** Sibling `@x/*` packages are dev dependencies and so are inlined: each tarball installs alone. */
export const library = (entry = { index: 'src/index.ts' }) => ({
  entry,
  format: ['esm', 'cjs'],
  platform: 'node',
  target: 'node20',
  dts: true,
  logLevel: 'warn',
  plugins: [keepCommonJs],
});

export const app = (entry) => ({ entry, format: 'esm', platform: 'node', dts: false, logLevel: 'warn' });
