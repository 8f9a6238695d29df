import { warnOnce } from '../../diagnostics.js';

export const journalFolder = (given: string | true): string => String(given);

/** A runtime without files can keep no journal. */
export class JournalFile {
  append(): void {
    warnOnce('OTEL_MCP_JOURNAL_FAILED', 'This runtime has no files, so no journal is kept. Leave the option out.');
  }
}
