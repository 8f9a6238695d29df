import { flattenBodies } from './json.js';
import { MASK } from './tokens.js';

/** Text that is echoed in a form of its own, found by a marker that is cheap to look for. */
const ECHOES: readonly (readonly [marker: string, pattern: RegExp, replacement: string])[] = [
  // eslint-disable-next-line no-control-regex -- terminal colours
  ['\x1b', /\x1b\[[\d;]{0,20}[A-Za-z]/g, ''],
  // V8 quotes the start of the input as it is, quotes and line breaks included.
  [' is not valid JSON', /(?:\.{3})?"[^]{0,44}"(?:\.{3})?(?= is not valid JSON)/g, MASK],
  ['Command failed', /(Command failed(?: with [\w ]{1,20})?: \S+) .*/g, '$1'],
  ['Require stack:', /Require stack:(?:\n- .*)*/g, ''],
  [' GMT', /( GMT[+-]\d{4}) \([\w ]{1,40}\)/g, '$1'],
  ['::', /\[([\da-f]{0,4}:[\da-f:.]{1,40})\]/g, '$1'],
];
const HTML_START = /<(?:!doctype html|html)[ >]/i;
const HTML_TITLE = /<(?:title|h1)>([^<]{1,200})/i;
const TRACEBACK = 'Traceback (most recent call last):';
const PYTHON_FRAME = /^ +File "[^"]*", line \d+(?:, in (\S+))?/;
/** A stack frame of JavaScript, Java or .NET, or a numbered line of source. */
const FRAME_OR_SOURCE = /^\s+at \S|^\s*(?:\.{3} \d+ (?:more|lines)|(?:>+ *)?\d+ ?\||\| |LINE \d+:)/;
const POINTER = /^[\s|~-]*\^[\s^~-]*$/;
const MAX_EXCERPT_LINES = 4;
// eslint-disable-next-line no-control-regex -- control characters are noise
const BLANKS = /[\0-\x20\x7f]{2,}|[\0-\x1f\x7f]/g;

/** The lines of a message that say what went wrong: without stacks, source excerpts, markup and echoed data. */
export function significantLines(message: string): string[] {
  let text = message;
  for (const [marker, pattern, replacement] of ECHOES) {
    if (text.includes(marker)) text = text.replace(pattern, replacement);
  }
  if (text.includes('<')) text = withoutPage(text);
  if (text.includes('\n')) text = withoutExcerpts(text);
  if (text.includes('{')) {
    const flat = flattenBodies(text);
    // A member of a body may itself hold a body or a stack.
    if (flat !== text) text = withoutExcerpts(flattenBodies(flat));
  }
  return text.split('\n');
}

/** A line with single spaces, and without the character that separates the fields of a fingerprint. */
export function tidy(line: string): string {
  return line.replace(BLANKS, ' ').replaceAll('|', '¦').trim();
}

/** An error page is known by its title. */
function withoutPage(text: string): string {
  const start = text.search(HTML_START);
  return start < 0 ? text : `${text.slice(0, start)}\n${HTML_TITLE.exec(text.slice(start))?.[1] ?? MASK}`;
}

function withoutExcerpts(text: string): string {
  const kept: string[] = [];
  let inTraceback = false;
  let innermost = '';
  let dropped = false;
  for (const line of text.split('\n')) {
    const frame = PYTHON_FRAME.exec(line);
    const wasDropped: boolean = dropped;
    dropped = true;
    if (frame) {
      inTraceback = true;
      innermost = frame[1] ?? innermost;
    } else if (inTraceback) {
      if (/^\s|^$/.test(line)) continue;
      // A traceback comes as text, so the function that raised is the only trace of where.
      kept.push(line, innermost && `(in ${innermost})`);
      inTraceback = false;
    } else if (line.trimEnd().endsWith(TRACEBACK)) kept.push(line.trimEnd().slice(0, -TRACEBACK.length));
    else if (line.includes('^') && POINTER.test(line)) {
      if (!wasDropped) dropExcerpt(kept);
    } else if (!FRAME_OR_SOURCE.test(line)) {
      kept.push(line);
      dropped = false;
    }
  }
  return kept.join('\n');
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
