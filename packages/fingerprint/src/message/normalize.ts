import { significantLines, tidy } from './lines.js';
import { maskLine } from './mask.js';

/** Stacks and JSON bodies shrink a lot, so more is searched for lines than is scanned for tokens. */
const WINDOW_FACTOR = 3;
const MAX_LINES = 24;
const MAX_PASSES = 4;
const MIN_CLAUSE_LENGTH = 12;
const CLAUSE_END = /(?=[,;.] )/;

/** Masks what varies between occurrences of a message. The work is linear in `budget`, whatever the text. */
export function normalize(message: string, budget: number): string {
  let text = message;
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const next = normalizeOnce(text, budget);
    if (next === text) break;
    text = next;
  }
  return text;
}

function normalizeOnce(message: string, budget: number): string {
  const lines: string[] = [];
  let left = budget;
  for (const line of significantLines(windowOf(message, budget * WINDOW_FACTOR))) {
    const text = tidy(line);
    if (!text) continue;
    const masked = withoutRepeats(maskLine(cut(text, left)));
    if (!lines.includes(masked)) lines.push(masked);
    left -= text.length;
    if (left <= 0 || lines.length === MAX_LINES) break;
  }
  return cut(lines.join(' '), budget / 2);
}

/** The start of a long text and its last lines, where a traceback or a build log says what happened. */
function windowOf(text: string, size: number): string {
  if (text.length <= size) return text;
  const head = text.slice(0, size / 2);
  const tail = text.slice(-size / 2);
  const headEnd = head.lastIndexOf('\n');
  const tailStart = tail.indexOf('\n');
  return headEnd < 0 || tailStart < 0 ? text.slice(0, size) : head.slice(0, headEnd) + tail.slice(tailStart);
}

/** Cuts between words: half an id would look like a word. */
function cut(text: string, length: number): string {
  if (text.length <= length) return text;
  const end = text.lastIndexOf(' ', length);
  return text.slice(0, end > 0 ? end : length).trimEnd();
}

/** One fault in every item of a list is the same failure however long the list is. */
function withoutRepeats(line: string): string {
  if (line.length < 3 * MIN_CLAUSE_LENGTH) return line;
  let out = '';
  for (const clause of line.split(CLAUSE_END)) {
    if (clause.length < MIN_CLAUSE_LENGTH || !out.includes(clause.slice(2))) out += clause;
  }
  return out;
}
