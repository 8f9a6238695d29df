import { readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { resolve } from 'node:path';
import { build } from 'tsdown';
import { library, web } from '../../tsdown.base.mjs';

const INLINED = [/^@opentelemetry\//, 'env-paths', 'lru-cache'];
const LICENCES = {
  'LICENSE.opentelemetry': '@opentelemetry/sdk-trace/LICENSE',
  'LICENSE.env-paths': 'env-paths/license',
  'LICENSE.lru-cache': 'lru-cache/LICENSE.md',
};
const NOTICE = '/*! Includes OpenTelemetry JS, Copyright The OpenTelemetry Authors. See LICENSE.opentelemetry. */';

// The OpenTelemetry packages name no `exports`, and only their ES builds can be tree-shaken.
const inputOptions = { resolve: { mainFields: ['module', 'main'] } };
const internal = { platform: 'node', target: 'node20', dts: false, logLevel: 'warn', inputOptions };

/** A thread's program, as the literal of a string that needs no other file of ours. */
async function threadSource(entry) {
  const [{ chunks }] = await build({
    ...internal,
    config: false,
    entry,
    format: 'cjs',
    write: false,
    clean: false,
    minify: true,
  });
  return JSON.stringify(chunks[0].code);
}

/** The SDK is a file with a fixed name, because `register` loads it synchronously. */
const externalSdk = (file) => ({
  name: 'external-sdk',
  resolveId: (source) => (source.endsWith('/sdk/index.js') ? { id: file, external: true } : null),
});

/** A user's bundler may put what is imported into a file of its own. Other `import()`s, as of a config file, must stay. */
const requireSdk = {
  name: 'require-sdk',
  renderChunk: (code) =>
    code.includes('import("./sdk.cjs")')
      ? code.replace('import("./sdk.cjs")', 'Promise.resolve().then(() => require("./sdk.cjs"))')
      : null,
};

/** Turns an inlined package's `require` of an outside module into an import, which a user's bundler can follow. */
const requireAsImport = {
  name: 'require-as-import',
  resolveId: {
    order: 'pre',
    handler: (source, _, { kind }) =>
      kind === 'require-call' && (isBuiltin(source) || source === '@opentelemetry/api') ? `\0import:${source}` : null,
  },
  load: (id) => (id.startsWith('\0import:') ? `export * from '${id.slice('\0import:'.length)}';` : null),
};

const licences = {
  name: 'licences',
  buildStart() {
    for (const [fileName, path] of Object.entries(LICENCES)) {
      this.emitFile({
        type: 'asset',
        fileName,
        source: readFileSync(new URL(`node_modules/${path}`, import.meta.url)),
      });
    }
  },
};

const base = library({ index: 'src/index.ts', telemetry: 'src/telemetry/index.ts', internal: 'src/internal.ts' });

/**
 * What the entries share is one file, which loads sooner than several. Reading a config file stays out of it, since a
 * user's bundler could not follow that. Left alone, the bundler would put its own helpers into an entry, which the shared
 * file then requires in a circle.
 */
const groups = [
  { name: 'runtime', test: /rolldown.runtime/ },
  { name: 'shared', minShareCount: 2, test: (id) => !/options-file|\.d\.[cm]?ts$/.test(id) },
];

/**
 * The few API functions that we use are inlined, since loading the API's files would triple the time that an import
 * takes. That is safe because providers are read from the global registration, which all copies share.
 */
const publicBuild = (format, register, sdkFile) => ({
  ...base,
  entry: { ...base.entry, register },
  format,
  inputOptions,
  outputOptions: {
    comments: { jsdoc: false },
    codeSplitting: { groups },
  },
  plugins: [...base.plugins, externalSdk(sdkFile), requireSdk],
  deps: {
    alwaysBundle: (id, importer) => /^@opentelemetry\/api(-logs)?$/.test(id) && !/\.d\.[cm]?ts$/.test(importer),
    onlyBundle: INLINED,
  },
});

// The SDK is inlined because its packages accept API 1.9 only, and as dependencies would clash with a host on 1.10.
const define = {
  SENDER_THREAD_SOURCE: await threadSource('src/platform/sender/thread.ts'),
  WATCHDOG_THREAD_SOURCE: await threadSource('src/platform/signals/watchdog-thread.ts'),
};
const sdk = {
  ...internal,
  entry: { sdk: 'src/telemetry/sdk/index.ts' },
  deps: { onlyBundle: INLINED },
  minify: true,
  banner: NOTICE,
};

/** The siblings' builds have Node's platform inlined, so this one starts from their sources. */
const siblingSources = {
  name: 'sibling-sources',
  resolveId: (source) => (source.startsWith('@x/') ? resolve('..', source.slice('@x/'.length), 'src/index.ts') : null),
};

// It is minified because every Node user downloads it too.
const webBase = web({ index: 'src/index.ts', telemetry: 'src/telemetry/index.ts' });
const webBuild = {
  ...webBase,
  minify: true,
  inputOptions: { resolve: { mainFields: ['browser', 'module', 'main'] } },
  deps: { onlyBundle: [...INLINED, ...webBase.deps.onlyBundle] },
  plugins: [siblingSources, ...webBase.plugins],
  banner: `${NOTICE}\n${webBase.banner}`,
};

export default [
  webBuild,
  {
    ...publicBuild('esm', 'src/register/esm.ts', './sdk.mjs'),
    define: { __filename: 'import.meta.url' },
  },
  publicBuild('cjs', 'src/register/index.ts', './sdk.cjs'),
  { ...sdk, format: 'esm', define: { ...define, __filename: 'import.meta.url' }, plugins: [requireAsImport] },
  { ...sdk, format: 'cjs', define, plugins: [licences] },
  { ...internal, format: 'esm', entry: { 'register-loader': 'src/register/loader.ts' } },
];
