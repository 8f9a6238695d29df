import { loadSdk } from '../platform/load-sdk.js';
import { processState } from '../process-state.js';
import { DISABLED, running, type Telemetry } from './handle.js';
import { readBranding, type Branding, type Embedding } from './settings/branding.js';
import { shouldExport, warnOfSlips } from './settings/environment.js';

/** Loads the SDK and starts export, if the settings ask for it. */
export async function start(branding: Branding): Promise<Telemetry> {
  if (running.telemetry) return running.telemetry;
  if (branding.env) processState.variables = { ...branding.env };
  warnOfSlips(branding);
  if (!shouldExport(branding)) return DISABLED;
  return (await loadSdk()).startExport(branding);
}

/** Like `startTelemetry`, but leaves signals and stdin to the caller, who calls `shutdown()` before dying of a signal. */
export function startEmbeddedTelemetry(embedded: Embedding): Promise<Telemetry> {
  return start({ ...readBranding({}), serviceName: embedded.serviceName, embedded });
}
