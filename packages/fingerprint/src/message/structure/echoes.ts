import type { Argument, Arguments } from '../../read/arguments.js';
import { isViolation } from '../../read/field.js';
import { codeAt } from '../../text.js';
import { fillTables, kindAt } from '../tokens/characters.js';
import { isCommonWord, isFaultWord } from '../tokens/english.js';
import { Role } from '../tokens/roles.js';
import { isConstant, isIdeographicComplaint } from '../tokens/spelling.js';
import { Has, LETTER, MASK } from '../tokens/token.js';
import { rolesOfWord } from '../tokens/vocabulary.js';

/** The arguments that a message repeats, by how each is masked. */
export interface Echoes {
  /** Single tokens. The context rules decide each place where one stands. */
  readonly words: readonly Argument[];
  /** Anything else, longest first. It is replaced in the text, as its own punctuation would mislead the rules. */
  readonly phrases: readonly string[];
  /** All the arguments of the call. */
  readonly args: Arguments;
}

/** A longer value, or one of several lines, is masked before the message is cut and split into lines. */
const MAX_INLINE_LENGTH = 200;
/** A long value is recognised by this many characters at each end. */
const PROBE_LENGTH = 32;
const LOWER_A = 0x61;
const LOWER_Z = 0x7a;
const MIN_RECASED_LENGTH = 3;
const MAX_RECASED_LENGTH = 24;
/** How many characters are searched in all: every value in a short message, and a few dozen in a long one. */
const MAX_SEARCHED = 32_768;
const MAX_ECHOES = 12;
const MAX_PLACES = 8;

const ONE_TOKEN = /^[\w\u00c0-\u0dff$@#~+%/\\.:-]*[\w\u00c0-\u0dff/]$/;
/** The rules mask these by their shape, unless they are a status or code: numbers, absolute paths and URLs. */
const NEEDS_NO_HELP = /^(?:#?[\d.:-]+|(?:\/[\w.-]+\/|https?:\/\/)[\w./:%-]*)$/;
const WORDS_IN = /\p{L}+/gu;
/** A bracket right after a word, as in `count(rows)` and `input[name]`. */
const CODE = /\w[([{]/;
const NOT_ASCII = /[^\0-~]/;
/** What a framework puts before a tool's own message. */
const LEAD_IN = /^\s*(?:(?:\w*Error|MCP error -?\d+|Error (?:executing|calling) tool \S+): )*$/;
/** A label that announces a value, and not another message. */
const LABEL_BEFORE =
  /(?<=(?:[a-z](?<!error|failed|failure|exception|reason|message|cause|details|warning)(?:: |=)|\b(?:for|named|called|titled|about) ))/iy;
const REJECTION = /invalid|unknown|unsupported|unrecogni[sz]ed|illegal|malformed|\bbad\b|\bno\b|not found|not exist/i;
/** A title is not preceded by these, but the rest of a sentence is: `could not read file`. */
const SENTENCE_BEFORE =
  /(?<=(?:^|[,.:] )|\b(?:an?|the|not|cannot|no|is|are|was|be|please|try|\w+n't|(?:failed|unable) to) )/iy;
const PREDICATE_AFTER = /^ (?:is|was|has|does|not|already) /;
/** The roles of the words that make a phrase a complaint. */
const COMPLAINS = Role.Message | Role.Rejects | Role.Schema | Role.Code | Role.Outcome | Role.Value | Role.Predicate;
const CLAUSE_END = /^(?:$|[.,;)\]])/;

/** Finds the arguments that the lines of a message repeat; `undefined` if there are none. */
export function findEchoes(text: string, args: Arguments): Echoes | undefined {
  let echoes: { words: Argument[]; phrases: string[]; args: Arguments } | undefined;
  const { length } = text;
  let left = MAX_SEARCHED;
  for (const argument of args.strings) {
    if ((left -= length) < 0) break;
    const echoed =
      argument.text.length > Math.min(length, MAX_INLINE_LENGTH) ? undefined : spellingIn(text, argument.text);
    if (echoed === undefined || NEEDS_NO_HELP.test(echoed) || isWholeMessage(text, echoed)) continue;
    const { words, phrases } = (echoes ??= { words: [], phrases: [], args });
    if (ONE_TOKEN.test(echoed)) words.push({ key: argument.key, text: echoed });
    else if (!phrases.includes(echoed) && phrases.length < MAX_ECHOES) phrases.push(echoed);
  }
  if (echoes && echoes.phrases.length > 1) echoes.phrases.sort((a, b) => b.length - a.length);
  return echoes;
}

/** The same for a message of several lines, whose JSON escapes have been undone in `lines`. */
export function findEchoesInLines(
  message: string,
  lines: readonly string[],
  args: Arguments,
  reach: number,
): Echoes | undefined {
  // Most messages repeat nothing, which is quicker to see before their lines are joined.
  if (message.length <= reach && !message.includes('\\') && !findEchoes(message, args)) return undefined;
  return findEchoes(lines.join('\n').slice(0, reach), args);
}

/** How a text spells a value, if it holds it. Programs often change the case of a single word. */
function spellingIn(text: string, value: string): string | undefined {
  if (text.includes(value)) return value;
  if (!mayBeRecased(value)) return undefined;
  const toLower = codeAt(value, 0) < LOWER_A;
  // Most messages have few capitals, and one is quicker to search for than a word is to convert.
  if (!toLower && !text.includes(String.fromCharCode(codeAt(value, 1) & ~0x20))) return undefined;
  const other = toLower ? value.toLowerCase() : value.toUpperCase();
  return text.includes(other) && isDistinctive(other) ? other : undefined;
}

function mayBeRecased(value: string): boolean {
  const { length } = value;
  if (length < MIN_RECASED_LENGTH || length > MAX_RECASED_LENGTH) return false;
  for (let i = 0; i < length; i++) {
    const lower = codeAt(value, i) | 0x20;
    if (lower < LOWER_A || lower > LOWER_Z) return false;
  }
  return true;
}

/** A tool that fails with the text it was given has no other sentence, so that text is the failure. */
function isWholeMessage(text: string, value: string): boolean {
  const start = text.length - value.length;
  return start < MAX_INLINE_LENGTH && text.endsWith(value) && LEAD_IN.test(text.slice(0, start));
}

/** Masks each phrase wherever it is a value, and not some words of the sentence. */
export function maskPhrases(line: string, phrases: readonly string[]): string {
  let text = line;
  for (const phrase of phrases) {
    let start = text.indexOf(phrase);
    const anywhere = start >= 0 && isDistinctive(phrase);
    for (let places = 0; start >= 0 && places < MAX_PLACES; places++) {
      const end = start + phrase.length;
      if (standsAlone(text, start, end) && (anywhere || isSetApart(text, start, end) || isTitle(text, start, end)))
        text = text.slice(0, start) + MASK + text.slice(end);
      start = text.indexOf(phrase, start + 1);
    }
  }
  return text;
}

/** Masks the long values, and those of several lines, that start within `reach` characters. */
export function maskLongValues(message: string, { strings }: Arguments, reach: number): string {
  if (message.length <= MAX_INLINE_LENGTH && !message.includes('\n')) return message;
  let text = message;
  let tries = 0;
  for (const { text: value } of strings) {
    if (value.length > text.length || (value.length <= MAX_INLINE_LENGTH && !value.includes('\n'))) continue;
    if (tries++ === MAX_ECHOES) break;
    const start = text.slice(0, reach).indexOf(value.slice(0, PROBE_LENGTH));
    const end = start + value.length;
    if (start < 0 || end > text.length || !text.endsWith(value.slice(-PROBE_LENGTH), end)) continue;
    if (end === text.length && LEAD_IN.test(text.slice(0, start))) continue;
    // Joining copies, so a huge remainder is cut first.
    text = text.slice(0, start) + MASK + text.slice(end, end + reach);
  }
  return text;
}

/** Whether a value has a word or a symbol that error messages are not written in. */
function isDistinctive(value: string): boolean {
  if (CODE.test(value)) return true;
  WORDS_IN.lastIndex = 0;
  let word = WORDS_IN.exec(value)?.[0];
  if (word === undefined) return NOT_ASCII.test(value);
  for (; word !== undefined; word = WORDS_IN.exec(value)?.[0])
    if (!isCommonWord(word) && !isConstant(word) && !isIdeographicComplaint(word)) return true;
  return false;
}

/** Whether a part of a line starts and ends with whole words. */
function standsAlone(text: string, start: number, end: number): boolean {
  fillTables();
  const before = start > 0 ? kindAt(text, start - 1) : 0;
  const joinsBefore = joins(before, kindAt(text, start));
  const joinsAfter = joins(kindAt(text, end), kindAt(text, end - 1));
  // Without spaces to go by, a value is at least two characters that follow some word: `用户张三不存在`.
  if (joinsBefore && before === Has.Ideograph) return end - start > 1;
  return !joinsBefore && !joinsAfter;
}

function joins(outer: number, inner: number): boolean {
  if (outer === Has.Ideograph || inner === Has.Ideograph) return outer === inner;
  return (outer & (LETTER | Has.Digit | Has.Underscore)) !== 0 && (inner & (LETTER | Has.Digit)) !== 0;
}

/** Whether a phrase of common words ends a rejection, after a label: `Invalid range: first ten rows`. */
function isSetApart(text: string, start: number, end: number): boolean {
  LABEL_BEFORE.lastIndex = start;
  if (!LABEL_BEFORE.test(text) || !CLAUSE_END.test(text.slice(end, end + 1))) return false;
  const clause = text.slice(text.lastIndexOf(': ', start - 3) + 1, start);
  return REJECTION.test(clause) && kindAt(text, start) !== 0 && !isViolation(text.slice(start, end));
}

/** Whether a phrase of common words that complains of nothing stands where a value may: `Cannot share project plan`. */
function isTitle(text: string, start: number, end: number): boolean {
  const words = text.slice(start, end).match(WORDS_IN) ?? [];
  if (
    words.length < 2 ||
    words.some((word) => rolesOfWord(word) & COMPLAINS || isFaultWord(word) || word.endsWith('ed'))
  )
    return false;
  if ((rolesOfWord(words[0] ?? '') | rolesOfWord(words.at(-1) ?? '')) & Role.Grammar) return false;
  SENTENCE_BEFORE.lastIndex = start;
  return !SENTENCE_BEFORE.test(text) || PREDICATE_AFTER.test(text.slice(end, end + 12));
}
