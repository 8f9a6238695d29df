import type { JournalEntry, JournalFileInfo } from '@x/mcp-instrument/internal';
import { Pairing } from './pairing.js';
import { JournalReader } from './read.js';

type Take = (entry: JournalEntry) => void;

/** Enough entries to tell a gateway's file, which has both sides in it, from a client's. */
const PEEKED_ENTRIES = 200;
/** In a process that has both sides, a client's entry may come first. It waits behind this many others for its twin. */
const HELD_ENTRIES = 200;

/**
 * Reads a journal so that what several sides wrote counts once. Servers' entries are read first, so theirs is the
 * account that stands: only a server knows where an error was thrown. The command's come next, since it sees all callers.
 */
export class MergedReader extends JournalReader {
  readonly #pairing = new Pairing();
  /** The paths of the files that `run` and `proxy` have written. */
  readonly #ofCommand = new Set<string>();
  #hasServer = false;

  /** Reads all that is new. */
  read(take: Take): void {
    const left = this.unread().filter((file) => !this.readServersOwn(file, take));
    for (const file of this.clientsLast(left)) this.readListed(file, take);
  }

  /** Reads a file up to the first entry that no server wrote, and says whether it got to the end. */
  readServersOwn({ path }: JournalFileInfo, take: Take): boolean {
    if (this.#ofCommand.has(path)) return false;
    return this.readOn(path, Infinity, (entry) => {
      if (entry.side === 'command') this.#ofCommand.add(path);
      return entry.side === undefined && this.#pass(entry, take);
    });
  }

  /** Whether another side may yet write the same calls. For the command's files, that is so once any server has written. */
  mayBeRetold({ path }: JournalFileInfo): boolean {
    return this.#hasServer || !this.#ofCommand.has(path);
  }

  /** Reads what a file held when it was listed. */
  readListed({ path, bytes }: JournalFileInfo, take: Take): void {
    const held: JournalEntry[] = [];
    const holds = this.#servesToo(path);
    this.readOn(path, bytes, (entry) => {
      if (!holds || entry.side !== 'client') return this.#pass(entry, take);
      if (held.push(entry) === 2 * HELD_ENTRIES) for (const it of held.splice(0, HELD_ENTRIES)) this.#pass(it, take);
      return true;
    });
    for (const it of held) this.#pass(it, take);
  }

  /** Of files that `readServersOwn` did not finish, puts those of commands and gateways in front. */
  clientsLast(files: readonly JournalFileInfo[]): JournalFileInfo[] {
    const serving = files.filter(({ path }) => this.#servesToo(path));
    return [...new Set([...serving, ...files])];
  }

  /** For a reader that has caught up and lives on. */
  forgetOld(): void {
    this.#pairing.forgetOld();
  }

  #servesToo(path: string): boolean {
    return this.#ofCommand.has(path) || this.peek(path, PEEKED_ENTRIES).some(({ side }) => side !== 'client');
  }

  #pass(entry: JournalEntry, take: Take): true {
    if (entry.side === undefined) this.#hasServer = true;
    const news = entry.type === 'request' || entry.type === 'late' ? this.#pairing.newsIn(entry) : entry;
    if (news) take(news);
    return true;
  }
}
