import { existsSync, mkdirSync, readFileSync, realpathSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { escaped, LockError, readLock, typedPath, type Lock } from '@x/mcp-instrument/internal';
import { NAME, Stop } from '../command.js';
import { DEFAULT_LOCK } from './flags.js';

/** A path for a terminal. */
export const shown = (path: string): string => escaped(path, 1000);

const codeOf = (error: unknown) => (error as NodeJS.ErrnoException).code ?? 'unknown error';

function bytesOf(path: string): Buffer | undefined {
  try {
    return readFileSync(typedPath(path));
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    throw new Stop(
      `${shown(path)} ${codeOf(error) === 'EISDIR' ? 'is a folder' : `cannot be read (${codeOf(error)})`}.`,
    );
  }
}

function lockIn(bytes: Buffer): Lock | LockError {
  try {
    return readLock(bytes);
  } catch (error) {
    if (error instanceof LockError) return error;
    throw error;
  }
}

/** The lock that `check` compares with. */
export function requireLock(path: string): Lock {
  const bytes = bytesOf(path);
  if (!bytes) throw new Stop(`The lock file ${shown(path)} does not exist. Write it with ${NAME} pin.`);
  const lock = lockIn(bytes);
  if (lock instanceof LockError) throw new Stop(`The lock file ${shown(path)} cannot be used. ${lock.message}`);
  return lock;
}

/** The lock that `pin` is about to replace. A broken one may go, but not a newer one, nor a file that is something else. */
export function lockToReplace(path: string): Lock | undefined {
  const bytes = bytesOf(path);
  const lock = bytes?.length ? lockIn(bytes) : undefined;
  if (!(lock instanceof LockError)) return lock;
  if (lock.isNewer) throw new Stop(`The lock file ${shown(path)} is left as it is. ${lock.message}`);
  if (basename(path) === DEFAULT_LOCK || bytes?.includes('"lockVersion"')) return undefined;
  throw new Stop(
    `${shown(path)} is left as it is, because it is no lock file. Delete it, or give --lock another name.`,
  );
}

/** Replaces the file in one step, so that a full disk leaves the old one whole. */
export function writeLock(path: string, text: string): void {
  const given = typedPath(path);
  const file = existsSync(given) ? realpathSync(given) : given;
  const draft = `${file}.${process.pid}.tmp`;
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(draft, text);
    renameSync(draft, file);
  } catch (error) {
    if (existsSync(draft)) rmSync(draft);
    throw new Stop(`${shown(path)} cannot be written (${codeOf(error)}).`);
  }
}
