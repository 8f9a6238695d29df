import { recent } from '@x/registry';
import { blankCredentials } from '@x/trackers';
import { JournalFile, journalFolder } from '../../platform/journal-file.js';
import { processState } from '../../process-state.js';
import type { Crash, Listing, Software } from '../../record.js';
import type { JournalEntry, RequestEntry } from '../../report/entry.js';
import { crashEntry } from '../entries.js';

const MAX_VIEWS = 64;
const MAX_DEFINITION_CHARS = 256 << 10;
const MAX_KEPT_CHARS = 4 << 20;

const withoutCredentials = (_key: string, value: unknown) =>
  typeof value === 'string' ? blankCredentials(value) : value;

/** What this process writes to one folder. It writes a definition once, and a listing only when it has changed. */
export class Journal {
  /** The server that last served a request here, and so the one that a crash is put down to. */
  serving: Software | undefined;
  readonly #file: JournalFile;
  #crashed = false;
  /** The lines that were written, by hash and by view. A new file starts with them. */
  readonly #definitions = recent<string, string>(MAX_KEPT_CHARS);
  readonly #listings = recent<string, Readonly<{ hashes: string; complete: boolean; line: string }>>(MAX_VIEWS);

  constructor(folder: string) {
    this.#file = new JournalFile(folder, () =>
      [...this.#definitions.values(), ...[...this.#listings.values()].map(({ line }) => line), ''].join('\n'),
    );
    // An exit code alone may be how a host ends as it should.
    processState.beforeExit.add((crash) => {
      if (crash?.uncaught !== undefined && this.serving) this.addCrash(crash);
    });
  }

  addCrash(crash: Crash, fallbackName?: string): void {
    if (!this.#crashed) this.add(crashEntry(crash, this.serving, fallbackName));
    this.#crashed = true;
  }

  add(entry: JournalEntry): void {
    this.#file.append(JSON.stringify(entry));
  }

  addListing({ v, at, server, version, side }: RequestEntry, { view, era, complete, tools }: Listing): void {
    const hashes = tools.map(({ hash }) => hash);
    const [key, all] = [`${side ?? ''} ${view} ${server}`, hashes.join()];
    const last = this.#listings.get(key);
    if (last?.hashes === all && (last.complete || !complete)) return;
    for (const { hash, definition } of tools) {
      if (this.#definitions.get(hash)) continue;
      const line = definitionLine({ v, type: 'definition', at, server, version, side, hash, definition });
      this.#definitions.set(hash, line, { size: line.length });
      this.#file.append(line);
    }
    const entry: JournalEntry = { v, type: 'listing', at, server, version, side, view, era, complete, tools: hashes };
    const line = JSON.stringify(entry);
    this.#listings.set(key, { hashes: all, complete, line });
    this.#file.append(line);
  }
}

/** Of a definition that is huge or cyclic, only the name is kept. */
function definitionLine(entry: Extract<JournalEntry, { type: 'definition' }>): string {
  try {
    const line = JSON.stringify(entry, withoutCredentials);
    if (line.length <= MAX_DEFINITION_CHARS) return line;
  } catch {
    // It is cyclic, or too deep.
  }
  return JSON.stringify({ ...entry, definition: { name: entry.definition.name } });
}

/** There is one for each folder, however many servers a stateless host makes. */
export function journalIn(given: string | true): Journal {
  const { journals } = processState;
  let journal = journals.get(given) as Journal | undefined;
  if (journal) return journal;
  const folder = journalFolder(given);
  journal = (journals.get(folder) as Journal | undefined) ?? new Journal(folder);
  journals.set(given, journal).set(folder, journal);
  return journal;
}
