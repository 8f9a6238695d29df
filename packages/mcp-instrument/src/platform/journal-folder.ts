// The folder that holds the journal: where it is, which of its files are ours, and how long they stay.
import { lstatSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import envPaths from 'env-paths';
import { JOURNAL_VERSION } from '../report/entry.js';
import { typedPath } from './typed-path.js';

/** A writer starts a new file at this size, so that old entries can be deleted a file at a time. */
export const MAX_FILE_BYTES = 8 << 20;
const MAX_FOLDER_BYTES = 256 << 20;
const MAX_AGE_MS = 7 * 86_400_000;

const FILE_NAME = /^mcp-journal-v(\d{1,4})-\d{13}-[\da-f]{8}\.jsonl$/;

/** The folder for `journal: true`, or the one that is given, as an absolute path. */
export const journalFolder = (given: string | true): string =>
  given === true ? envPaths('mcp-instrument', { suffix: '' }).log : typedPath(given);

export const newFileName = (): string =>
  `mcp-journal-v${JOURNAL_VERSION}-${Date.now()}-${crypto.randomUUID().slice(0, 8)}.jsonl`;

/** A file that some version of this package has written. */
export interface JournalFileInfo {
  readonly path: string;
  readonly version: number;
  readonly bytes: number;
  readonly modifiedAt: number;
}

/** The journal's files, the least recently written first. Throws if the folder can't be read. */
export function journalFiles(folder: string): JournalFileInfo[] {
  const files = readdirSync(folder).flatMap((name) => {
    const [path, version] = [join(folder, name), FILE_NAME.exec(name)?.[1]];
    const stats = version === undefined ? undefined : lstatSync(path, { throwIfNoEntry: false });
    return stats?.isFile() ? [{ path, version: Number(version), bytes: stats.size, modifiedAt: stats.mtimeMs }] : [];
  });
  return files.sort((a, b) => a.modifiedAt - b.modifiedAt);
}

/** Deletes the files that are too old, and the oldest until one more file fits. A newer version's are not ours to judge. */
export function prune(folder: string, now: number): void {
  const files = journalFiles(folder).filter(({ version }) => version <= JOURNAL_VERSION);
  let total = files.reduce((sum, { bytes }) => sum + bytes, MAX_FILE_BYTES);
  for (const { path, bytes, modifiedAt } of files) {
    if (total <= MAX_FOLDER_BYTES && now - modifiedAt <= MAX_AGE_MS) return;
    rmSync(path, { force: true });
    total -= bytes;
  }
}
