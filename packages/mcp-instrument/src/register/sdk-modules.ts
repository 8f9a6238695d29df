import modules, { createRequire, type LoadFnOutput } from 'node:module';
import { ON_LOAD, withHandOver } from './hand-over.js';

/** The exports of an SDK module that matter here. */
interface SdkModule {
  readonly McpServer?: unknown;
  readonly Server?: unknown;
}

type SyncLoadHook = (
  url: string,
  context: object,
  next: (url: string, context: object) => LoadFnOutput,
) => LoadFnOutput;

const COMMONJS_MODULES = [
  '@modelcontextprotocol/sdk/dist/cjs/server',
  '@modelcontextprotocol/sdk/dist/cjs/server/mcp',
  '@modelcontextprotocol/server',
];

/**
 * For each major version before 26, the first minor and patch with a sound `registerHooks`. In earlier ones, any load hook
 * takes `require.cache` away from the host's CommonJS modules, and makes them fail beside a hook such as tsx's.
 */
const SOUND_FROM: Partial<Record<number, readonly [number, number]>> = { 22: [22, 3], 24: [11, 1], 25: [2, 1] };

function hasSoundHooks(): boolean {
  const [major = 0, minor = 0, patch = 0] = process.versions.node.split('.').map(Number);
  const from = SOUND_FROM[major];
  return from ? (minor - from[0] || patch - from[1]) >= 0 : major >= 26;
}

function hookInThread(callback: (exports: SdkModule) => void): void {
  const { Hook } = createRequire(import.meta.url)('require-in-the-middle') as typeof import('require-in-the-middle');
  new Hook(COMMONJS_MODULES, (exports) => {
    callback(exports as SdkModule);
    return exports;
  });
  const before = [process.stdout, process.stderr].map((stream) => ({ stream, listeners: stream.listeners('error') }));
  // Deno has no such thread, and so no `register`.
  (modules as Partial<typeof modules>).register?.('./register-loader.mjs', import.meta.url);
  // Node pipes the thread's output into these. The pipe's listener would turn an error that `console` ignores into a crash.
  for (const { stream, listeners } of before) {
    for (const added of stream.listeners('error'))
      if (!listeners.includes(added)) stream.off('error', added as () => void);
  }
}

/** Calls back with each module that exports a server class, of any copy of either SDK, before the host gets it. */
export function onSdkLoad(callback: (exports: SdkModule) => void): void {
  Object.assign(globalThis, { [Symbol.for(ON_LOAD)]: callback });
  const { registerHooks } = modules as { registerHooks?: (hooks: { load: SyncLoadHook }) => void };
  if (registerHooks && hasSoundHooks()) {
    registerHooks({ load: (url, context, next) => withHandOver(url, next(url, context)) });
  } else {
    hookInThread(callback);
  }
}
