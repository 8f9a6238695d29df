// `node --import @x/mcp-instrument/register server.js`
import { createRequire } from 'node:module';
import { isMainThread } from 'node:worker_threads';
import { guard } from '../diagnostics.js';
import { instrumentAtConnect } from '../instrument.js';
import { readBranding } from '../telemetry/settings/branding.js';
import { shouldExport, warnOfSlips } from '../telemetry/settings/environment.js';
import { beforeConnect } from './connect.js';
import { onSdkLoad } from './sdk-modules.js';
import { watchForUnhookedServer } from './unhooked.js';

const branding = readBranding({});
let started = false;
let stopWatching: (() => void) | undefined;

/** At the first connect, the host has registered any providers of its own, and the process has proved to be a server. */
function startOnce(): void {
  if (started) return;
  started = true;
  stopWatching?.();
  warnOfSlips(branding);
  if (!shouldExport(branding)) return;
  // `import()` would let the first requests pass before the providers are there.
  const load = createRequire(import.meta.url);
  guard('Starting export', () =>
    (load('./sdk.cjs') as typeof import('../telemetry/sdk/index.js')).startExport(branding),
  );
}

// Workers inherit the flag, and each would start a loader thread of its own.
if (isMainThread) {
  // A required session id fails start-up now: an HTTP server connects only when a request comes.
  shouldExport(branding);
  onSdkLoad(({ McpServer, Server }) => {
    beforeConnect(McpServer, (server, options) => instrumentAtConnect(server, options));
    beforeConnect(Server, (server, options, transport) => {
      startOnce();
      instrumentAtConnect(server, options, transport);
    });
  });
  stopWatching = watchForUnhookedServer();
}
