import type { Eventually } from '@x/registry';
import { resolveConfig } from '../config.js';
import { warnOnce } from '../diagnostics.js';
import type { InstrumentOptions } from '../options.js';
import { readVariable } from '../platform/environment.js';
import { loadOptionsFile } from '../platform/options-file.js';

let options: Eventually<InstrumentOptions> | undefined;

function checked(given: unknown): InstrumentOptions {
  // A store needs a key. Each server's name will be one, so any name will do for the check.
  resolveConfig(given, 'server');
  return given as InstrumentOptions;
}

function withoutFile(error: unknown): InstrumentOptions {
  warnOnce('OTEL_MCP_INVALID_CONFIG', `${(error as Error).message} The default options apply.`);
  return {};
}

function load(): Eventually<InstrumentOptions> {
  const path = readVariable('OTEL_MCP_CONFIG');
  try {
    const loaded = path ? loadOptionsFile(path, checked) : {};
    return loaded instanceof Promise ? loaded.catch(withoutFile).then((ready) => (options = ready)) : loaded;
  } catch (error) {
    return withoutFile(error);
  }
}

/**
 * The options in the file that `OTEL_MCP_CONFIG` names, or a promise while that file waits for something.
 * The first call reads the file, so that a launcher such as `npx`, which connects no server, never runs it.
 */
export const registeredOptions = (): Eventually<InstrumentOptions> => (options ??= load());
