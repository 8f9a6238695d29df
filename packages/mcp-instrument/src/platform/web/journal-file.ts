import { warnOnce } from '../../diagnostics.js';
import type * as node from '../journal-file.js';

export const journalFolder: typeof node.journalFolder = String;

/** A runtime without files can keep no journal. */
export class JournalFile implements Pick<node.JournalFile, 'append'> {
  append(): void {
    warnOnce('OTEL_MCP_JOURNAL_FAILED', 'This runtime has no files, so no journal is kept. Leave the option out.');
  }
}
