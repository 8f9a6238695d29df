import type { JournalEntry, JournalFileInfo } from '@x/mcp-instrument/internal';
import { Pairing } from './pairing.js';
import { JournalReader } from './read.js';

type Take = (entry: JournalEntry) => void;

/** Enough entries to tell a gateway's file, which has both sides in it, from a client's. */
const PEEKED_ENTRIES = 200;
/** In a process that has both sides, a client's entry may come first. It waits behind this many others for its twin. */
const HELD_ENTRIES = 200;

/**
 * Reads a journal so that what both a client and its server wrote counts once. Servers' entries are read first, so
 * theirs is the account that stands: only a server knows where an error was thrown, and sees all its callers.
 */
export class MergedReader extends JournalReader {
  readonly #pairing = new Pairing();

  /** Reads all that is new. */
  read(take: Take): void {
    const left = this.unread().filter((file) => !this.readUntilClient(file, take));
    for (const file of this.gatewaysFirst(left)) this.readListed(file, take);
  }

  /** Reads a file up to the first entry that a client wrote, and says whether it got to the end. */
  readUntilClient({ path }: JournalFileInfo, take: Take): boolean {
    return this.readOn(path, Infinity, (entry) => entry.side !== 'client' && this.#pass(entry, take));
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

  /** Of files that `readUntilClient` did not finish, puts those in front that go on with a server's entries too. */
  gatewaysFirst(files: readonly JournalFileInfo[]): JournalFileInfo[] {
    const serving = files.filter(({ path }) => this.#servesToo(path));
    return [...new Set([...serving, ...files])];
  }

  /** For a reader that has caught up and lives on. */
  forgetOld(): void {
    this.#pairing.forgetOld();
  }

  #servesToo(path: string): boolean {
    return this.peek(path, PEEKED_ENTRIES).some(({ side }) => side !== 'client');
  }

  #pass(entry: JournalEntry, take: Take): true {
    const news = entry.type === 'request' || entry.type === 'late' ? this.#pairing.newsIn(entry) : entry;
    if (news) take(news);
    return true;
  }
}
