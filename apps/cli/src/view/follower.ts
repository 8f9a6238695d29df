import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import type { JournalEntry, JournalFileInfo } from '@x/mcp-instrument/internal';
import { MergedReader } from '../journal/merged.js';

/** What one question keeps of the journal's entries, in bounded memory. */
export interface Fold {
  add(entry: JournalEntry): void;
  /** Nothing older is of use, so files that were last written before then are not read. */
  readonly since: number;
  /** Its time range has moved past something that it has counted. */
  readonly outdated: boolean;
  /** Otherwise the files come in the order in which `report` reads them. */
  readonly newestFirst?: true;
}

/** Some file systems round the time of the last write down. */
const FILE_TIME_SLACK_MS = 2000;
/** Writers write every 200 ms, so a server's entry is on disk this long after that of any other side. */
const WRITE_LAG_MS = 300;
/** A total can't forget an entry and has to be made anew. That may take a twentieth of the time. */
const REST_FACTOR = 20;

/** Keeps a fold up to date with the journal. The entries stay on disk, so a full journal takes no more memory than a small one. */
export class Follower<Kept extends Fold> {
  readonly #folder: string;
  readonly #newFold: () => Kept;
  #current: { readonly reader: MergedReader; readonly fold: Kept };
  #renewAfter: number | undefined;

  constructor(folder: string, newFold: () => Kept) {
    this.#folder = folder;
    this.#newFold = newFold;
    this.#current = { reader: new MergedReader(folder), fold: newFold() };
  }

  /** Reads what is new. If nobody waits for it any more, it rejects, and the next call goes on from there. */
  async caughtUp(signal?: AbortSignal): Promise<{ readonly reader: MergedReader; readonly fold: Kept }> {
    const { reader, fold } = this.#current;
    const restUntil = await catchUp(reader, fold, signal);
    this.#renewAfter ??= restUntil;
    if ((fold.outdated || reader.deletedFiles > 0) && performance.now() > this.#renewAfter) void this.#renew();
    return { reader, fold };
  }

  /** The old fold goes on answering until the new one is complete. */
  async #renew(): Promise<void> {
    this.#renewAfter = Infinity;
    const next = { reader: new MergedReader(this.#folder), fold: this.#newFold() };
    try {
      this.#renewAfter = await catchUp(next.reader, next.fold);
      this.#current = next;
    } catch {
      // The next request meets the same unreadable folder, and says so.
      this.#renewAfter = undefined;
    }
  }
}

/** Lets other requests in after each file. Gives the time until which to rest. */
async function catchUp(reader: MergedReader, fold: Fold, signal?: AbortSignal): Promise<number> {
  let start = performance.now();
  const take = (entry: JournalEntry) => fold.add(entry);
  async function inTurn(files: JournalFileInfo[], read: (file: JournalFileInfo) => unknown): Promise<void> {
    for (const file of files) {
      if (file.modifiedAt + FILE_TIME_SLACK_MS < fold.since) continue;
      read(file);
      await nextTurn(undefined, { signal });
    }
  }
  const unread = () => (fold.newestFirst ? reader.unread().reverse() : reader.unread());

  async function readServers(): Promise<JournalFileInfo[]> {
    const rest: JournalFileInfo[] = [];
    await inTurn(unread(), (file) => reader.readServersOwn(file, take) || rest.push(file));
    return rest;
  }

  const left = await readServers();
  const held = left.filter((file) => reader.mayBeRetold(file));
  const lastWrite = held.reduce((latest, { modifiedAt }) => Math.max(latest, modifiedAt), 0);
  const wait = Math.min(WRITE_LAG_MS, lastWrite + WRITE_LAG_MS - Date.now());
  if (wait > 0) {
    await sleep(wait, undefined, { signal });
    start += wait;
  }
  const newer = held.length > 0 ? (await readServers()).filter((file) => !reader.mayBeRetold(file)) : [];
  await inTurn(reader.clientsLast([...newer, ...left]), (file) => reader.readListed(file, take));
  reader.forgetOld();
  return start + (performance.now() - start) * REST_FACTOR;
}
