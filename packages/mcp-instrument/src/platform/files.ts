import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { typedPath } from './typed-path.js';

export interface Manifest {
  name?: string;
  version?: string;
}

export const readTextFile = (path: string): string => readFileSync(typedPath(path), 'utf8');

/** Looks upwards from the entry script. The working directory is no guide: it is the client's. */
export function findHostPackage(): Manifest | undefined {
  const entry = process.argv[1];
  if (!entry) return undefined;
  // A `.bin` link leads into the package that it starts.
  let path = existsSync(entry) ? realpathSync(entry) : resolve(entry);
  for (; ; path = dirname(path)) {
    const manifest = readManifest(path);
    if (manifest?.name) return manifest;
    if (path === dirname(path)) return undefined;
  }
}

function readManifest(directory: string): Manifest | undefined {
  try {
    return JSON.parse(readTextFile(join(directory, 'package.json')).trim()) as Manifest;
  } catch {
    return undefined;
  }
}
