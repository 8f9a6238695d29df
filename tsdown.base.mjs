import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';

const NOBLE_LICENCE = 'packages/fingerprint/node_modules/@noble/hashes/LICENSE';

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

/** Takes `platform/web/NAME.ts` in place of `platform/NAME.ts`, where there is one. */
const webPlatform = {
  name: 'web-platform',
  resolveId(source, importer) {
    const [, folder, name] = /^(\..*\/platform)\/([\w-]+)\.js$/.exec(source) ?? [];
    const twin = name && resolve(dirname(importer), folder, 'web', `${name}.ts`);
    return twin && existsSync(twin) ? twin : null;
  },
};

/** The build for runtimes without Node, such as Workers and browsers. Export conditions lead to it. */
export const web = (entry = { index: 'src/index.ts' }) => ({
  entry,
  outDir: 'dist/web',
  format: 'esm',
  fixedExtension: true,
  platform: 'browser',
  target: 'es2023',
  dts: false,
  logLevel: 'warn',
  deps: { onlyBundle: ['@noble/hashes'] },
  plugins: [keepCommonJs, webPlatform],
  banner: '/*! Includes noble-hashes, Copyright (c) 2022 Paul Miller. See LICENSE.noble-hashes. */',
  copy: [{ from: resolve(import.meta.dirname, NOBLE_LICENCE), rename: 'LICENSE.noble-hashes' }],
});

export const app = (entry) => ({ entry, format: 'esm', platform: 'node', dts: false, logLevel: 'warn' });
