// What has to happen to the requests that are under way when the process ends.
import { guard } from './diagnostics.js';
import { processState } from './process-state.js';
import type { Crash } from './record.js';

/** 129, 130 and 143 are how a handler of SIGHUP, SIGINT or SIGTERM reports an orderly stop. */
const ORDERLY_CODES = new Set([0, 129, 130, 143]);

export const crashOf = (exitCode: number, uncaught: unknown): Crash | undefined =>
  ORDERLY_CODES.has(exitCode) ? undefined : { exitCode, uncaught };

/** Ends open requests and sessions. */
export function endOpenWork(crash?: Crash): void {
  for (const hook of [...processState.beforeExit]) guard('Ending open spans', () => hook(crash));
}

/** Writes the records that wait for a store, without its findings. */
export function stopWaitingForStore(): void {
  for (const write of [...processState.unwritten]) write();
}
