/* eslint-disable no-control-regex -- control characters and terminal colours are what it removes */
import { Char, codeAt } from '../../text.js';
import { MASK } from '../tokens/token.js';
import { inPlural } from './counts.js';
import { flattenBodies } from './json.js';

/** Noise and input that programs print in a fixed form. A pattern is tried only if its marker is found, which is cheap. */
const NOISE: readonly { marker: string; pattern: RegExp; replacement: string }[] = [
  { marker: '\x1b', pattern: /\x1b\[[\d;]{0,20}[A-Za-z]/g, replacement: '' },
  // V8 quotes the start of the input as it is, quotes and line breaks included.
  { marker: 'JSON', pattern: /(token '[^]{1,2}', )[."][^]{0,50}(?= is not valid JSON)/, replacement: `$1${MASK}` },
  // Python quotes a command line, as a list or a string. It is put into the form that the next row knows.
  {
    marker: "Command '",
    pattern:
      /Command '(?:[[(]'|(?=[^\s']{1,200} ))([^\s']{1,200})(?:', '| |(?='))([a-z]*)(?![a-z])(?:(?!Command ').)*?' (?=returned non-zero|timed out after|died with)/,
    replacement: 'Command failed: $1 $2\n',
  },
  // Of a command line, only the program and its subcommand are the same each time.
  {
    marker: 'Command ',
    pattern:
      /(Command (?:failed|timed out|was killed)[\w ]{0,30}: )(?!(?:\S{1,200} ){0,2}<\*>)((?:git|gh|npm|pnpm|yarn|pip|go|cargo|docker|kubectl) [a-z]+|\S+).*/g,
    replacement: `$1$2 ${MASK}`,
  },
  // The row that a database refused.
  { marker: ')=(', pattern: /\)=\(.{0,200}\)/, replacement: `)=${MASK}` },
  { marker: 'Failing row', pattern: /(Failing row contains) \(.*/g, replacement: `$1 ${MASK}` },
  // The values that were bound to a query.
  { marker: '\nparams: ', pattern: /\nparams: [^]*/, replacement: '' },
  // The text that a search did not find, printed on the lines below.
  { marker: ':\n', pattern: /((?:not find|[Nn]o match|not found)[^\n:]{0,60}:)\n[^]*/, replacement: `$1 ${MASK}` },
  { marker: 'Require stack:', pattern: /Require stack:(?:\n- .*)*/g, replacement: '' },
  { marker: 'GMT', pattern: /(GMT[+-]\d{4}) \([\w ]{1,40}\)/g, replacement: '$1' },
  { marker: ']:', pattern: /\[([\da-f]{0,4}:[\da-f]{0,4}:[\da-f:.]{1,40})\]/g, replacement: '$1' },
];
const NOISE_MARKER = new RegExp(NOISE.map(({ marker }) => marker.replace(/[()\]]/g, '\\$&')).join('|'));
const ANY_MARKER = /[\n\x1b{]|<[!hH]|\]:|\)=|valid JSON|GMT[+-]|Command |Failing |1 (?<!\w1 )[a-z]/;
const HTML_START = /<(?:!doctype html|html)[ >]/i;
const HTML_TITLE = /<(?:title|h1)>([^<]{1,200})/i;
const STARTS_AS_BODY = /^(?:\[\s*)?\{/;
const TRACEBACK = 'Traceback (most recent call last):';
const PYTHON_FRAME = /^ +File "[^"]*", line \d+(?:, in (\S+))?/;
/** A stack frame of JavaScript, Java or .NET, or a numbered line of source. */
const FRAME_OR_SOURCE =
  /^\s+at (?!\[["\d])\S|^\s*(?:\.{3} \d+ (?:more|lines)|(?:>+ *)?\d+(?: ?\||: {2})|\| |LINE \d+:)/;
const POINTER = /^[\s|~-]*\^[\s^~-]*(?:(?:error )?here)?$/;
const MAX_EXCERPT_LINES = 4;
const BLANKS = /[\0-\x20\x7f]{2,}|[\0-\x1f\x7f]/g;
const UNTIDY = /[\0-\x1f\x7f|]| {2}/;

/** Whether a message is one line with nothing to take out, as most are. */
export function isPlainLine(message: string): boolean {
  return !ANY_MARKER.test(message);
}

/** The lines of a message that say what went wrong: without stacks, source excerpts, markup and echoed data. */
export function significantLines(message: string, maxLines: number): string[] {
  const maxLeaves = maxLines >> 1;
  // If the whole message is JSON, the noise is inside its strings, so those are taken out first.
  const isBody = STARTS_AS_BODY.test(message);
  let text = isBody ? flattenBodies(message, maxLeaves) : message;
  if (NOISE_MARKER.test(text)) text = withoutNoise(text);
  if (text.includes('<')) text = withoutPage(text);
  if (text.includes('{')) {
    // Source excerpts go first, since they may hold braces of their own.
    if (!isBody) text = flattenBodies(withoutExcerpts(text, maxLines).join('\n'), maxLeaves);
    // A member of a body may itself hold a body.
    text = flattenBodies(text, maxLeaves);
  }
  return withoutExcerpts(inPlural(text), maxLines);
}

/** A line with single spaces, and without the character that separates the fields of a fingerprint. */
export function tidy(line: string): string {
  return (UNTIDY.test(line) ? line.replace(BLANKS, ' ').replaceAll('|', '¦') : line).trim();
}

function withoutNoise(message: string): string {
  let text = message;
  for (const { marker, pattern, replacement } of NOISE) {
    if (text.includes(marker)) text = text.replace(pattern, replacement);
  }
  return text;
}

/** An error page is known by its title. */
function withoutPage(text: string): string {
  const start = text.search(HTML_START);
  return start < 0 ? text : `${text.slice(0, start)}\n${HTML_TITLE.exec(text.slice(start))?.[1] ?? MASK}`;
}

function withoutExcerpts(text: string, maxLines: number): string[] {
  if (!text.includes('\n')) return [text];
  const kept: string[] = [];
  let raisedIn: string | undefined;
  let belowText = false;
  const mayBePython = text.includes('File "');
  const hasTraceback = text.includes(TRACEBACK);
  const hasPointer = text.includes('^');
  for (let start = 0, lines = 0, { length } = text; start <= length && lines < maxLines; lines++) {
    const end = text.indexOf('\n', start);
    const line = text.slice(start, end < 0 ? length : end);
    start = (end < 0 ? length : end) + 1;
    const indented = mayBePython && (line === '' || codeAt(line, 0) === Char.Space);
    const frame = indented && PYTHON_FRAME.exec(line);
    const count = kept.length;
    if (frame) raisedIn = frame[1] ?? '';
    else if (raisedIn !== undefined) {
      if (indented) continue;
      // A traceback comes as text, so the function that raised is the only trace of where.
      kept.push(line);
      if (raisedIn) kept.push(`(in ${raisedIn})`);
      raisedIn = undefined;
    } else if (hasTraceback && line.includes(TRACEBACK)) kept.push(line.replace(TRACEBACK, '') || 'Traceback:');
    else if (hasPointer && line.includes('^') && POINTER.test(line)) {
      if (belowText) dropExcerpt(kept);
    } else if (!FRAME_OR_SOURCE.test(line)) kept.push(line);
    belowText = kept.length > count;
  }
  return kept;
}

/** Drops what a `^` points at: the short paragraph above it, or else one line, but never the first. */
function dropExcerpt(kept: string[]): void {
  while (kept.length > 1 && kept.at(-1)?.trim() === '') kept.pop();
  const paragraph = kept
    .slice(-MAX_EXCERPT_LINES - 1)
    .reverse()
    .findIndex((line) => line.trim() === '');
  kept.length = Math.max(Math.min(1, kept.length), kept.length - Math.max(1, paragraph));
}
