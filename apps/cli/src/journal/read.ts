// Reads the journal's files. Any line may be torn, or may have been edited.
import { closeSync, openSync, readSync } from 'node:fs';
import { isObject, JOURNAL_VERSION, journalFiles, journalFolder, journalVariable } from '@x/mcp-instrument/internal';
import type { JournalEntry, JournalFileInfo, JsonObject } from '@x/mcp-instrument/internal';
import { quoted, Stop } from '../command.js';

const CHUNK_BYTES = 64 << 10;
const MAX_LINE_BYTES = 1 << 20;
const NEWLINE = 10;

/** The folder that `run` and `proxy` write to with the same flag. */
export const folderToRead = (flag: string | undefined): string => journalFolder(flag ?? (journalVariable() || true));

const isTextOrAbsent = (value: unknown) => value === undefined || typeof value === 'string';
const isAmount = (value: unknown) => value === undefined || typeof value === 'number';
const isList = (value: unknown, isItem: (item: unknown) => boolean) =>
  value === undefined || (Array.isArray(value) && value.every(isItem));
const isString = (value: unknown) => typeof value === 'string';

const isFailure = (it: unknown) =>
  it === undefined ||
  (isObject(it) &&
    isString(it.channel) &&
    isList(it.paths, isString) &&
    isTextOrAbsent(it.fingerprint) &&
    isTextOrAbsent(it.cause) &&
    isTextOrAbsent(it.signature) &&
    isTextOrAbsent(it.category) &&
    isTextOrAbsent(it.message) &&
    isTextOrAbsent(it.text) &&
    isTextOrAbsent(it.stack));

const isFinding = (it: unknown) =>
  isObject(it) && isString(it.kind) && isString(it.event) && isString(it.message) && isTextOrAbsent(it.tool);

const isAccount = (it: JsonObject) =>
  isTextOrAbsent(it.tool) &&
  isTextOrAbsent(it.caller) &&
  isTextOrAbsent(it.callerId) &&
  isTextOrAbsent(it.client) &&
  isTextOrAbsent(it.clientVersion) &&
  isAmount(it.usd) &&
  isAmount(it.inputTokens) &&
  isAmount(it.outputTokens) &&
  isList(it.findings, isFinding);

/** What each type of entry has to hold for the fold and the report to be safe with it. */
const SHAPES = new Map<unknown, (it: JsonObject) => boolean>([
  [
    'request',
    (it) =>
      isString(it.method) &&
      typeof it.ms === 'number' &&
      isAmount(it.idTag) &&
      isTextOrAbsent(it.prompt) &&
      isFailure(it.failure) &&
      isAccount(it),
  ],
  ['late', isAccount],
  ['definition', (it) => isString(it.hash) && isObject(it.definition) && isString(it.definition.name)],
  ['listing', (it) => isString(it.view) && it.tools !== undefined && isList(it.tools, isString)],
]);

const isEntry = (it: unknown): it is JournalEntry =>
  isObject(it) &&
  it.v === JOURNAL_VERSION &&
  typeof it.at === 'number' &&
  Math.abs(it.at) < 8e15 &&
  isString(it.server) &&
  isTextOrAbsent(it.version) &&
  SHAPES.get(it.type)?.(it) === true;

/** Gives `null` for text that is no JSON. */
function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

/** The value on each line, or `undefined` for a blank one. Undamaged lines are parsed as one list, which is quicker. */
function valuesOn(lines: readonly string[]): readonly unknown[] {
  const all = parsed(`[${lines.join()}]`);
  if (Array.isArray(all) && all.length === lines.length) return all;
  return lines.map((line) => (line.length > 1 ? parsed(line) : undefined));
}

/** Reads a journal, and on each further call only what has been written since. */
export class JournalReader {
  /** Lines that could not be read, and files that a newer version wrote. Both are left out. */
  skippedLines = 0;
  newerFiles = 0;
  /** Files that were read and have gone since. */
  deletedFiles = 0;
  readonly #offsets = new Map<string, number>();
  readonly #buffer = Buffer.allocUnsafe(MAX_LINE_BYTES);

  constructor(readonly folder: string) {}

  /** The files that have grown since they were read, the least recently written first. */
  unread(): JournalFileInfo[] {
    const files = this.#files();
    this.newerFiles = files.filter(({ version }) => version > JOURNAL_VERSION).length;
    const paths = new Set(files.map(({ path }) => path));
    for (const path of this.#offsets.keys()) if (!paths.has(path) && this.#offsets.delete(path)) this.deletedFiles++;
    return files.filter(
      ({ path, version, bytes }) => version === JOURNAL_VERSION && bytes > (this.#offsets.get(path) ?? 0),
    );
  }

  /** Reads on in a file, up to a size or an entry that `take` declines. Says whether it took them all. */
  protected readOn(path: string, size: number, take: (entry: JournalEntry) => boolean): boolean {
    const start = this.#offsets.get(path) ?? 0;
    const read = this.#unlessGone(() => this.#readFile(path, start, size, take));
    this.#offsets.set(path, read?.offset ?? start);
    this.skippedLines += read?.skipped ?? 0;
    return !read?.declined;
  }

  /** The next entries of a file, which stay unread. */
  protected peek(path: string, count: number): JournalEntry[] {
    const entries: JournalEntry[] = [];
    const start = this.#offsets.get(path) ?? 0;
    this.#unlessGone(() => this.#readFile(path, start, Infinity, (entry) => entries.push(entry) < count));
    return entries;
  }

  #files(): JournalFileInfo[] {
    return this.#unlessGone(() => journalFiles(this.folder)) ?? [];
  }

  /** A folder that nobody has written to yet, or a file that a writer has just deleted, is empty. */
  #unlessGone<T>(read: () => T): T | undefined {
    try {
      return read();
    } catch (error) {
      const { code, syscall } = error as NodeJS.ErrnoException;
      if (code === 'ENOENT') return undefined;
      if (!syscall) throw error;
      throw new Stop(`The journal in ${quoted(this.folder)} can't be read (${code ?? syscall}).`);
    }
  }

  /** Gives the offset after the last whole line that was taken. What follows may still be being written. */
  #readFile(path: string, start: number, size: number, take: (entry: JournalEntry) => boolean) {
    const fd = openSync(path, 'r');
    let [offset, skipped, wanted] = [start, 0, CHUNK_BYTES];
    try {
      for (;;) {
        const length = readSync(fd, this.#buffer, 0, Math.max(0, Math.min(wanted, size - offset)), offset);
        const end = length > 0 ? this.#buffer.lastIndexOf(NEWLINE, length - 1) + 1 : 0;
        if (end === 0 && length < wanted) return { offset, skipped, declined: false };
        const values = valuesOn(this.#buffer.toString('utf8', 0, Math.max(0, end - 1)).split('\n'));
        for (let n = 0; n < values.length; n++) {
          const value = values[n];
          if (!isEntry(value)) skipped += value === undefined ? 0 : 1;
          else if (!take(value)) return { offset: offset + this.#startOfLine(n), skipped, declined: true };
        }
        // No entry is as long as the buffer, so a stretch with no line break is damage, and is passed over.
        offset += end || (length === MAX_LINE_BYTES ? length : 0);
        wanted = end > 0 ? CHUNK_BYTES : MAX_LINE_BYTES;
      }
    } finally {
      closeSync(fd);
    }
  }

  #startOfLine(line: number): number {
    let start = 0;
    for (let n = 0; n < line; n++) start = this.#buffer.indexOf(NEWLINE, start) + 1;
    return start;
  }
}
