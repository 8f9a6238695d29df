import type { createRequire } from 'node:module';
import { builtin } from './builtins.js';

type Sdk = typeof import('../telemetry/sdk/index.js');

const UNBUNDLED = /[\\/]mcp-instrument[\\/]dist[\\/][^\\/]+$/;

/**
 * Loads the OpenTelemetry SDK without reading files asynchronously, so that no request passes unseen when a host
 * doesn't await `startTelemetry`. In a user's bundle the `import()` is inlined, and is as quick.
 */
export function loadSdk(): Sdk | Promise<Sdk> {
  // The ES build has `import.meta.url` here, and a user's bundler may leave either undefined.
  if (typeof __filename === 'string' && UNBUNDLED.test(__filename)) {
    try {
      const modules = builtin('node:module') as { createRequire: typeof createRequire };
      return modules.createRequire(__filename)('./sdk.cjs') as Sdk;
    } catch {
      // A bundler has written the path that this file had on the machine that built it.
    }
  }
  return import('../telemetry/sdk/index.js');
}
