import { readFileSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { extname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { andThen, type Eventually } from '@x/registry';
import { isObject } from '../json.js';
import { escaped } from '../report/terminal.js';
import { typedPath } from './typed-path.js';

/** What `require` says of a module with a top-level `await`, and before Node 20.19 of any ES module. */
const NEEDS_IMPORT = new Set<unknown>(['ERR_REQUIRE_ASYNC_MODULE', 'ERR_REQUIRE_ESM']);

const CAUSES = new Map<unknown, string>([
  ['ENOENT', 'It does not exist.'],
  ['ERR_ENCODING_INVALID_ENCODED_DATA', 'It has to be saved as UTF-8.'],
]);

const codeOf = (error: unknown) => (isObject(error) ? error.code : undefined);

function readJson(file: string): unknown {
  return JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file)));
}

function defaultExport(loaded: unknown): unknown {
  if (!isObject(loaded)) return loaded;
  if ('default' in loaded) return loaded.default;
  if (Symbol.toStringTag in loaded) throw new Error('It has no default export.');
  return loaded;
}

function readModule(file: string): Eventually<unknown> {
  try {
    return defaultExport(createRequire(file)(realpathSync(file)));
  } catch (error) {
    if (!NEEDS_IMPORT.has(codeOf(error))) throw error;
    return import(pathToFileURL(file).href).then(defaultExport);
  }
}

const READERS = new Map([
  ['.json', readJson],
  ['.mjs', readModule],
  ['.cjs', readModule],
]);

/**
 * Reads a file of options, and gives what `accept` makes of them. That is a promise only for a module that has to wait.
 * Any error, also one from `accept`, comes out as one line that names the file and the cause.
 */
export function loadOptionsFile<T>(path: string, accept: (options: unknown) => T): Eventually<T> {
  const file = typedPath(path);
  const fail = (error: unknown): never => {
    const cause = CAUSES.get(codeOf(error)) ?? (error instanceof Error ? error.message : String(error));
    const sentence = cause.replace(/\s+/g, ' ').replace(/\.?$/, '.');
    throw new Error(escaped(`The config file ${file} cannot be used. ${sentence}`, 2000));
  };
  try {
    const read = READERS.get(extname(file).toLowerCase());
    if (!read) throw new Error('Its name has to end in .json, .mjs or .cjs.');
    const accepted = andThen(read(file), accept);
    return accepted instanceof Promise ? accepted.catch(fail) : accepted;
  } catch (error) {
    return fail(error);
  }
}
