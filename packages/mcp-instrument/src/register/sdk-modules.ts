import { register } from 'node:module';
import { Hook } from 'require-in-the-middle';
import { ON_LOAD } from './loader.js';

/** The exports of an SDK module that matter here. */
interface SdkModule {
  readonly McpServer?: unknown;
  readonly Server?: unknown;
}

const COMMONJS_MODULES = [
  '@modelcontextprotocol/sdk/dist/cjs/server',
  '@modelcontextprotocol/sdk/dist/cjs/server/mcp',
  '@modelcontextprotocol/server',
];

/** Calls back with each module that exports a server class, of any copy of either SDK, before the host gets it. */
export function onSdkLoad(callback: (exports: SdkModule) => void): void {
  new Hook(COMMONJS_MODULES, (exports) => {
    callback(exports as SdkModule);
    return exports;
  });
  Object.assign(globalThis, { [Symbol.for(ON_LOAD)]: callback });
  register('./register-loader.mjs', import.meta.url);
}
