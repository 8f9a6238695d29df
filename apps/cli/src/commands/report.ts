import { counted, escaped } from '@x/mcp-instrument/internal';
import { defineCommand, NAME, quoted, say, Stop } from '../command.js';
import { ToolHistory } from '../journal/history.js';
import { JOURNAL_FLAG } from '../journal/flag.js';
import { MergedReader } from '../journal/merged.js';
import { folderToRead } from '../journal/read.js';
import { answersOf, matcherOf, newSummary, type Filter } from '../report/answers.js';
import { Misses } from '../report/misses.js';
import { detail, overview } from '../report/text.js';

const UNITS = [
  [/^s(ec(ond)?s?)?$/, 1000],
  [/^m(in(ute)?s?)?$/, 60_000],
  [/^h((ou)?rs?)?$/, 3_600_000],
  [/^d(ays?)?$/, 86_400_000],
  [/^w(eeks?)?$/, 604_800_000],
] as const;

/** The time that `--since` names, as a length of time before now or as a date. */
function sinceOf(text: string): number {
  const [, amount, word = ''] = /^(\d+(?:\.\d+)?) *([a-z]+)$/.exec(text.toLowerCase()) ?? [];
  const unit = UNITS.find(([name]) => name.test(word))?.[1];
  // A date with no time of day would be read as UTC, and one with a time as local.
  const time = unit
    ? Date.now() - Number(amount) * unit
    : /^\d{4}-\d\d-\d\d/.test(text)
      ? Date.parse(text.length === 10 ? `${text}T00:00` : text)
      : NaN;
  if (Number.isNaN(time))
    throw new Stop(`--since takes a time such as 30m, 1h, 2d or 2027-01-31, not ${quoted(text)}.`);
  return time;
}

/** Reads the journal once, and keeps what the filter lets through. */
function read(folder: string, filter: Filter) {
  const matches = matcherOf(filter);
  const reader = new MergedReader(folder);
  const [summary, history, misses] = [newSummary(), new ToolHistory(), new Misses(filter)];
  reader.read((entry) => {
    // Older listings are what the newer ones are compared with.
    if (entry.type === 'definition' || entry.type === 'listing') history.add(entry);
    else if (matches(entry)) summary.add(entry);
    else misses.add(entry);
  });
  const answers = answersOf(summary, history.compare().changes.filter(matches));
  return { reader, summary, answers, misses, isEmpty: answers.requests + answers.findings.length === 0 };
}

/** A word is the start of a fingerprint if it can be, and else the name of a tool. */
function lookUp(folder: string, filter: Filter, word: string) {
  const start = word.replace(/[\s[\]]/g, '').toLowerCase();
  const isHex = /^[\da-f]{4,16}$/.test(start);
  if (isHex) {
    const found = read(folder, filter);
    const failures = found.answers.failures.filter(({ fingerprint }) => fingerprint.startsWith(start));
    if (failures.length > 0) return { ...found, failures };
  } else if (filter.tool !== undefined) {
    throw new Stop(`${quoted(word)} is no fingerprint. Give at least the first 4 of its 16 hex digits.`);
  }
  const found = filter.tool === undefined ? read(folder, { ...filter, tool: word.trim() }) : undefined;
  if (found && (!found.isEmpty || !isHex)) return { ...found, failures: undefined };
  throw new Stop(`The journal has no failure ${start} within the given time, server and tool.`, 1);
}

const emptyLines = (folder: string) => [
  `The journal in ${escaped(folder, 400)} is empty. To fill it, have your client start its server as:`,
  '',
  `  ${NAME} run -- COMMAND`,
];

export default defineCommand(
  {
    usage: '[FINGERPRINT | TOOL] [OPTIONS]',
    flags: {
      since: { value: 'TIME', help: 'Only what happened since then, such as 30m, 1h, 2d or a date.' },
      server: { value: 'NAME', help: 'Only this server, by the name that it gives itself.' },
      tool: { value: 'NAME', help: 'Only this tool.' },
      json: { help: 'Prints everything as JSON, for scripts and coding agents.' },
      ...JOURNAL_FLAG,
    },
    words: 1,
    examples: [
      `${NAME} report`,
      `${NAME} report --since 1h --server shop`,
      `${NAME} report get_ticket`,
      `${NAME} report 48a4626bbf5b30bd`,
      `${NAME} report --json`,
    ],
  },
  (flags, [word]) => {
    const { server, tool } = flags;
    const filter = { since: flags.since === undefined ? undefined : sinceOf(flags.since), server, tool };
    const folder = folderToRead(flags.journal);
    const { reader, summary, answers, misses, isEmpty, failures } =
      word === undefined ? { ...read(folder, filter), failures: undefined } : lookUp(folder, filter, word);
    if (reader.newerFiles > 0)
      say(
        `A newer version wrote ${counted(reader.newerFiles, 'file')} of the journal. Upgrade to see what is in them.`,
      );
    if (reader.skippedLines > 0) say(`Skipped ${counted(reader.skippedLines, 'damaged line')} of the journal.`);

    let lines: string[];
    if (flags.json) lines = [JSON.stringify({ ...answers, failures: failures ?? answers.failures }, null, 2)];
    else if (failures)
      lines = failures.slice(0, 5).flatMap((failure, n) => [...(n > 0 ? [''] : []), ...detail(failure, answers)]);
    else if (isEmpty) lines = misses.reason ? [misses.reason] : emptyLines(folder);
    else lines = overview(answers, summary, (word ?? tool) !== undefined);
    console.log('%s', lines.join('\n'));
    return Promise.resolve(0);
  },
);
