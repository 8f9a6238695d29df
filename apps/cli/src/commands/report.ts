import { counted, escaped } from '@x/mcp-instrument/internal';
import { defineCommand, NAME, quoted, say, Stop } from '../command.js';
import { ToolHistory } from '../journal/history.js';
import { JOURNAL_FLAG } from '../journal/flag.js';
import { MergedReader } from '../journal/merged.js';
import { folderToRead } from '../journal/read.js';
import { answersOf, matcherOf, newSummary, type Answers } from '../report/answers.js';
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

/** The failures whose fingerprint starts with what was typed. */
function only(answers: Answers, typed: string): Answers['failures'] {
  const start = typed.replace(/[\s[\]]/g, '').toLowerCase();
  if (!/^[\da-f]{4,16}$/.test(start))
    throw new Stop(`${quoted(typed)} is no fingerprint. Give at least the first 4 of its 16 hex digits.`);
  const found = answers.failures.filter(({ fingerprint }) => fingerprint.startsWith(start));
  if (found.length === 0) throw new Stop(`The journal has no failure ${start} within the given time and server.`, 1);
  return found;
}

function emptyLines(folder: string, servers: ReadonlySet<string>): string[] {
  if (servers.size > 0)
    return [`Nothing matches --since and --server. The journal has: ${escaped([...servers].sort().join(', '), 400)}.`];
  return [
    `The journal in ${escaped(folder, 400)} is empty. To fill it, have your client start its server as:`,
    '',
    `  ${NAME} run -- COMMAND`,
  ];
}

export default defineCommand(
  {
    usage: '[FINGERPRINT] [OPTIONS]',
    flags: {
      since: { value: 'TIME', help: 'Only what happened since then, such as 30m, 1h, 2d or a date.' },
      server: { value: 'NAME', help: 'Only this server, by the name that it gives itself.' },
      json: { help: 'Prints everything as JSON, for scripts and coding agents.' },
      ...JOURNAL_FLAG,
    },
    words: 1,
    examples: [
      `${NAME} report`,
      `${NAME} report --since 1h --server shop`,
      `${NAME} report 48a4626bbf5b30bd`,
      `${NAME} report --json`,
    ],
  },
  (flags, [fingerprint]) => {
    const matches = matcherOf({
      since: flags.since === undefined ? undefined : sinceOf(flags.since),
      server: flags.server,
    });
    const reader = new MergedReader(folderToRead(flags.journal));
    const [summary, history, otherServers] = [newSummary(), new ToolHistory(), new Set<string>()];
    reader.read((entry) => {
      // Older listings are what the newer ones are compared with.
      if (entry.type === 'definition' || entry.type === 'listing') history.add(entry);
      else if (matches(entry)) summary.add(entry);
      else if (otherServers.size < 20) otherServers.add(entry.server);
    });
    if (reader.newerFiles > 0)
      say(
        `A newer version wrote ${counted(reader.newerFiles, 'file')} of the journal. Upgrade to see what is in them.`,
      );
    if (reader.skippedLines > 0) say(`Skipped ${counted(reader.skippedLines, 'damaged line')} of the journal.`);

    const answers = answersOf(summary, history.compare().changes.filter(matches));
    const failures = fingerprint === undefined ? undefined : only(answers, fingerprint);
    let lines: string[];
    if (flags.json) lines = [JSON.stringify({ ...answers, failures: failures ?? answers.failures }, null, 2)];
    else if (failures)
      lines = failures.slice(0, 5).flatMap((failure, n) => [...(n > 0 ? [''] : []), ...detail(failure, answers)]);
    else
      lines =
        answers.requests + answers.findings.length > 0
          ? overview(answers, summary)
          : emptyLines(reader.folder, otherServers);
    console.log('%s', lines.join('\n'));
    return Promise.resolve(0);
  },
);
