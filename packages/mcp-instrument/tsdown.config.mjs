import { readFileSync } from 'node:fs';
import { build } from 'tsdown';
import { library } from '../../tsdown.base.mjs';

const LICENCE =
  '/*! Includes OpenTelemetry JS, Copyright The OpenTelemetry Authors, Apache-2.0: see LICENSE.opentelemetry */';

// These packages name no `exports`, and only their ES builds can be tree-shaken.
const resolve = { mainFields: ['module', 'main'] };
const commonJs = { format: 'cjs', platform: 'node', target: 'node20', dts: false, logLevel: 'warn' };

/** The sender thread's program, which needs no file but the optional gRPC peer. */
async function senderThreadSource() {
  const [{ chunks }] = await build({
    ...commonJs,
    config: false,
    entry: 'src/telemetry/otlp/thread.ts',
    write: false,
    clean: false,
    minify: true,
    deps: { alwaysBundle: [/^@opentelemetry\//], onlyBundle: [/^@opentelemetry\//] },
    inputOptions: { resolve },
    outputOptions: { codeSplitting: false, dynamicImportInCjs: false },
  });
  const required = "require('node:module').createRequire(require('node:worker_threads').workerData.resolveFrom)";
  return `((require) => {${chunks[0].code}\n})(${required});`;
}

/** Both formats load the one CommonJS build of the SDK, which `register` has to load synchronously. */
const sharedSdk = {
  name: 'shared-sdk',
  resolveId: (source) => (source === './sdk/index.js' ? { id: './sdk.cjs', external: true } : null),
};

const sdkLicence = {
  name: 'sdk-licence',
  buildStart() {
    const source = readFileSync(new URL('node_modules/@opentelemetry/sdk-trace/LICENSE', import.meta.url));
    this.emitFile({ type: 'asset', fileName: 'LICENSE.opentelemetry', source });
  },
};

const entries = library({
  index: 'src/index.ts',
  telemetry: 'src/telemetry/index.ts',
  register: 'src/register/index.ts',
});

export default [
  { ...entries, plugins: [...entries.plugins, sharedSdk], outputOptions: { dynamicImportInCjs: false } },
  { ...commonJs, format: 'esm', entry: { 'register-loader': 'src/register/loader.ts' } },
  // The SDK is inlined because its packages accept API 1.9 only, and as dependencies would clash with a host on 1.10.
  {
    ...commonJs,
    entry: { sdk: 'src/telemetry/sdk/index.ts' },
    define: { SENDER_THREAD_SOURCE: JSON.stringify(await senderThreadSource()) },
    deps: { onlyBundle: [/^@opentelemetry\//] },
    inputOptions: { resolve },
    banner: LICENCE,
    plugins: [sdkLicence],
  },
];
