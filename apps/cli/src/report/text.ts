// The report as a terminal shows it. All that came from a server or client goes through `escaped`.
import { counted, dollars, escaped, joined, toolTable, type Summary } from '@x/mcp-instrument/internal';
import { NAME } from '../command.js';
import type { Answers, FailureAnswer, Seen } from './answers.js';
import { attentionOf } from './attention.js';
import { failureItem } from './failure-item.js';
import type { Item } from './item.js';
import { clockIn } from './clock.js';
import { kindFacts } from './kind.js';

const SHOWN_ITEMS = 5;
const SHOWN_ITEMS_OF_ONE_TOOL = 20;
const SHOWN_TOOLS = 6;
const WIDTH = 100;

const clock = clockIn();

/** Breaks a text into lines at spaces. */
function wrapped(text: string, first: string, rest = ' '.repeat(first.length)): string[] {
  const lines = escaped(text, 600).match(new RegExp(`\\S.{0,${WIDTH - first.length - 1}}(?=\\s|$)|\\S+`, 'g')) ?? [];
  return lines.map((line, n) => (n === 0 ? first : rest) + line);
}

const oneLine = (text: string) => text.replace(/\s*\n\s*/g, ' ');

function itemLines({ server, title, quote, details, advice, fingerprint, urgent }: Item, several: boolean): string[] {
  return [
    ...wrapped(joined('', several && `${server}: `, title, fingerprint && ` [${fingerprint}]`), urgent ? '! ' : '- '),
    ...(quote ? wrapped(`"${escaped(oneLine(quote), 180)}"`, '  ') : []),
    ...wrapped(details.join(' '), '  '),
    ...(advice ? wrapped(advice, '  Next: ') : []),
  ];
}

/** What needs attention, and the most called tools. */
export function overview(answers: Answers, summary: Summary, ofOneTool: boolean): string[] {
  const shown = ofOneTool ? SHOWN_ITEMS_OF_ONE_TOOL : SHOWN_ITEMS;
  const { tools, firstSeen, lastSeen } = answers;
  const items = attentionOf(answers, clock);
  const servers = [...new Set([...tools, ...items].map(({ server }) => server))];
  const sum = (key: 'calls' | 'failures' | 'suspected' | 'usd') =>
    tools.reduce((total, tool) => total + (tool[key] ?? 0), 0);
  const totals = joined(
    ', ',
    counted(sum('calls'), 'tool call'),
    joined(
      ' ',
      `${sum('failures').toLocaleString('en-US')} failed`,
      sum('suspected') > 0 && `(${sum('suspected').toLocaleString('en-US')} of them suspected)`,
    ),
    sum('usd') > 0 && `${dollars(sum('usd'))} spent`,
  );
  const span = firstSeen && lastSeen && `from ${clock(firstSeen)} to ${clock(lastSeen)}`;
  const lines = wrapped(
    `${joined(': ', servers.length > 3 ? counted(servers.length, 'server') : servers.join(', '), joined(', ', totals, span))}.`,
    '',
  );
  if (items.length === 0) lines.push('', 'Nothing needs attention.');
  for (const item of items.slice(0, shown)) lines.push('', ...itemLines(item, servers.length > 1));
  if (items.length > shown)
    lines.push(
      '',
      `There is more. ${NAME} view or --json shows it all${ofOneTool ? '' : ', and --tool NAME shows one tool'}.`,
    );
  if (tools.length > 0) lines.push('', ...toolTable(summary, SHOWN_TOOLS));
  const example = items.find(({ fingerprint }) => fingerprint)?.fingerprint;
  return example ? [...lines, '', `For one failure in full: ${NAME} report ${escaped(example)}`] : lines;
}

const ranked = (counts: Seen['callers'], unknown = 0, more = false) =>
  joined(
    ', ',
    ...counts.slice(0, 5).map(({ name, count }) => `${name} (${count})`),
    (more || counts.length > 5) && 'and more',
    counts.length > 0 && unknown > 0 && `unknown (${unknown})`,
  );

/** One failure in full. */
export function detail(failure: FailureAnswer, answers: Answers): string[] {
  const { title, advice, details } = failureItem(failure, answers, clock);
  const sameCause = answers.failures.filter((it) => it !== failure && it.causeFingerprint === failure.causeFingerprint);
  const facts = [
    ['Message', failure.message],
    ['Latest text', failure.text && oneLine(failure.text)],
    ['Arguments', failure.validationPaths.join(', ')],
    ...Object.entries(kindFacts(failure)),
    ['Server', failure.server],
    ['First seen', clock(failure.firstSeen)],
    ['Last seen', clock(failure.lastSeen)],
    ['Versions', ranked(failure.versions)],
    ['Clients', ranked(failure.clients, failure.withoutClient)],
    ['Callers', ranked(failure.callers, failure.withoutCaller, failure.moreCallers)],
    [
      'Same cause',
      sameCause
        .slice(0, 5)
        .map(({ tool, fingerprint }) => `${tool} [${fingerprint}]`)
        .join(', '),
    ],
  ];
  const stack =
    failure.stack
      ?.split('\n')
      .slice(0, 12)
      .map((line) => escaped(line)) ?? [];
  return [
    ...wrapped(`${title} [${failure.fingerprint}]`, ''),
    ...wrapped(details.join(' '), ''),
    '',
    ...facts.flatMap(([name = '', value]) => (value ? wrapped(value, name.padEnd(13)) : [])),
    ...(stack.length > 0 ? ['', ...stack] : []),
    '',
    ...wrapped(advice ?? '', 'Next: '),
  ];
}
