import type { Addendum, Crash, Notice, RequestRecord, Sink, Software } from '../../record.js';
import { lateEntry, noticeEntry, requestEntry } from '../entries.js';
import { journalIn, type Journal } from './journal.js';

/** Writes one server's or client's records to a journal. */
export class JournalSink implements Sink {
  readonly #journal: Journal;
  readonly #fallbackName: string | undefined;
  #server: Software | undefined;

  /** Only the command gives a `fallbackName`, which stands for a server that has not named itself. */
  constructor(folder: string | true, fallbackName: string | undefined) {
    this.#journal = journalIn(folder);
    this.#fallbackName = fallbackName;
  }

  write(record: RequestRecord): void {
    const entry = requestEntry(record, this.#fallbackName);
    this.#server = record.server ?? this.#server;
    if (record.request.side === 'server') this.#journal.serving = this.#server;
    if (record.listing) this.#journal.addListing(entry, record.listing);
    this.#journal.add(entry);
  }

  amend(addendum: Addendum): void {
    const entry = lateEntry(addendum, this.#fallbackName);
    if (entry.findings ?? addendum.spend) this.#journal.add(entry);
  }

  crashed(crash: Crash): void {
    this.#journal.addCrash(crash, this.#fallbackName);
  }

  notice(notice: Notice): void {
    const entry = noticeEntry([notice], this.#server, this.#fallbackName);
    if (entry.findings) this.#journal.add(entry);
  }
}
