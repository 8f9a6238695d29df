// A message is masked in three stages, each with its folder:
// 1. structure/ keeps the lines that say what went wrong, and drops stacks, markup, data and echoed phrases.
// 2. tokens/ splits each line into tokens and gives each a shape: quoted text, a value or a word.
// 3. context/ masks or keeps each token, by the first rule for its shape that applies.
import type { Arguments } from '../read/arguments.js';
import { maskLine } from './context/mask-line.js';
import { withOneValidationError } from './structure/counts.js';
import { findEchoes, findEchoesInLines, maskLongValues, maskPhrases } from './structure/echoes.js';
import { sortIssueLines, sortIssuesInLine } from './structure/issues.js';
import { isPlainLine, significantLines, tidy } from './structure/lines.js';
import { withoutRandomIds } from './tokens/random.js';
import { MASK } from './tokens/token.js';

/** The most characters that are scanned for tokens in an error and its causes. Half as many are kept. */
export const MAX_BUDGET = 768;
/** Stacks and JSON bodies shrink a lot, so more is searched for lines than is scanned for tokens. */
const WINDOW_FACTOR = 4;
/** Each line takes this many characters more from the budget, for the work of starting it. */
const LINE_COST = 12;
const CHARS_PER_TOKEN = 8;
const CHARS_PER_LINE = 6;
const MAX_PASSES = 4;
const MIN_CLAUSE_LENGTH = 12;
/** Punctuation around a mask that only some occurrences have, as in `1190 bytes (1.2 KB)`, `[1, 2]` and `<1 sec`. */
const OPTIONAL_PART = /<\*> ?\((?:<\*>)?\)|(?<![\w\]])\[(?:<\*>)?\]|\{(?:<\*>)?\}|<<\*>>|[<~]<\*>/g;
const BODY_END = /\n[\]}]\s?$/;
/** Without a second clause or the start of an optional part, there is nothing for `shorten` to do. */
const MAY_SHORTEN = /[,;.] | and |[([{~]|<</;
const CLAUSE_END = /[,;.] /g;

/**
 * Makes one line of what `maskText` gave for this budget. Masks and joined lines give words new neighbours, so masking
 * is repeated until nothing changes, which makes normalising idempotent.
 */
export function settle(masked: string, budget = MAX_BUDGET): string {
  let text = withOneValidationError(tidy(withoutRandomIds(joinLines(masked, budget))));
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const line = joinLines(maskText(text, MAX_BUDGET), MAX_BUDGET);
    const shortened = MAY_SHORTEN.test(line) ? shorten(line) : line;
    const next = shortened === text ? text : tidy(shortened);
    if (next === text) break;
    text = next;
  }
  return text;
}

/**
 * Masks what varies between occurrences of a message, and gives its significant lines. One that was indented starts
 * with a space. The work is linear in `budget`, whatever the text.
 */
export function maskText(raw: string, budget: number, args?: Arguments): string {
  const message = args ? maskLongValues(raw, args, budget * WINDOW_FACTOR) : raw;
  const maxTokens = Math.ceil(budget / CHARS_PER_TOKEN);
  if (message.length <= budget && isPlainLine(message)) {
    const echoes = args && findEchoes(message, args);
    return maskLine(echoes ? maskPhrases(message, echoes.phrases) : message, maxTokens, echoes);
  }

  const lines = significantLines(windowOf(message, budget * WINDOW_FACTOR), Math.ceil(budget / CHARS_PER_LINE));
  const echoes = args && findEchoesInLines(message, lines, args, 2 * budget);
  let masked = '';
  let left = budget;
  for (const line of lines) {
    const text = (echoes ? maskPhrases(line, echoes.phrases) : line).trim();
    if (!text) continue;
    // A later line is read whole or not at all, since the point of a cut would depend on the values before it.
    if (text.length > left && masked && text.length <= keptOf(budget)) break;
    if (masked) masked += line.startsWith(' ') ? '\n ' : '\n';
    masked += maskLine(cut(text, left), maxTokens, echoes);
    left -= text.length + LINE_COST;
    if (left <= 0) break;
  }
  return masked;
}

function shorten(line: string): string {
  return withoutRepeats(sortIssuesInLine(line)).replace(OPTIONAL_PART, MASK);
}

/** Values of different lengths move the point where reading stops. Keeping only half hides that point. */
function keptOf(budget: number): number {
  return budget >> 1;
}

function joinLines(masked: string, budget: number): string {
  if (!masked.includes('\n')) return cut(masked, keptOf(budget));
  const kept: string[] = [];
  for (const line of sortIssueLines(masked).split(/\n ?/)) {
    if (!kept.some((earlier) => repeats(line, earlier))) kept.push(line);
  }
  return cut(kept.join(' '), keptOf(budget));
}

/** The start of a long text and its last lines, where a traceback or a build log says what happened. */
function windowOf(text: string, size: number): string {
  if (text.length <= size) return text;
  const head = text.slice(0, size / 2);
  const tail = text.slice(-size / 2);
  const headEnd = head.lastIndexOf('\n');
  const tailStart = tail.indexOf('\n');
  // The two ends of a JSON body do not fit together.
  if (headEnd < 0 || tailStart < 0 || BODY_END.test(tail.slice(-4))) return text.slice(0, size);
  return head.slice(0, headEnd) + tail.slice(tailStart);
}

/** Cuts between words: half an id would look like a word. */
function cut(text: string, length: number): string {
  if (text.length <= length) return text;
  const end = text.lastIndexOf(' ', length);
  return text.slice(0, end > 0 ? end : length).trimEnd();
}

function repeats(line: string, earlier: string): boolean {
  return line.length < MIN_CLAUSE_LENGTH ? earlier === line : earlier.includes(line);
}

/** One fault in every item of a list is the same failure however long the list is. */
function withoutRepeats(line: string): string {
  if (line.length < 3 * MIN_CLAUSE_LENGTH) return line;
  let out = '';
  let dropped = false;
  for (let start = 0, end; start < line.length; start = end) {
    CLAUSE_END.lastIndex = start + 1;
    end = CLAUSE_END.test(line) ? CLAUSE_END.lastIndex - 2 : line.length;
    const clause = line.slice(start, end);
    // The last clause may be a repeat that was cut short.
    const mayRepeat = clause.length >= MIN_CLAUSE_LENGTH || (dropped && line.endsWith(clause));
    if (mayRepeat && out.includes(clause.slice(2))) dropped = true;
    else out += clause;
  }
  return out;
}
