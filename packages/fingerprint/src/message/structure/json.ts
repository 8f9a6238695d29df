import { memoize } from '../../cache.js';
import { isPathOfField } from '../../read/field.js';
import { Char, codeAt } from '../../text.js';
import { MASK } from '../tokens/token.js';

/** Where a JSON body, or Python's spelling of one, starts. */
const BODY_START = /(?:\[\s{0,9})?\{\s{0,9}["']/;

const BARE_VALUE = /[\w.+-]+/y;
const ARRAY_INDEX = /\d+/g;
const MAX_DEPTH = 16;
const MAX_BODIES = 4;

type Use = 'message' | 'code' | 'field' | 'fields' | 'echo';

/** How each key's value is used, by its spelling without case, underscores or an `error` prefix. The rest is data. */
const USES = new Map<string, Use>(
  Object.entries({
    message: 'message messages msg error reason detail details description title summary exception cause stderr text',
    code: 'code status statuscode httpstatus errno errcode exitcode sqlstate type kind keyword name',
    field:
      'field path loc param parameter property column constraint instancepath instancelocation datapath pointer missingproperty',
    fields: 'errors fields fielderrors validationerrors',
    echo: 'input arguments args request payload value received variables headers schema',
  }).flatMap(([use, keys]) => keys.split(' ').map((key) => [key, use as Use] as const)),
);
/** Keys that ordinary data has too. They alone do not make a body inside a sentence an error. */
const COMMON_KEYS = new Set('description title summary text type kind name path field column'.split(' '));
const REQUEST_KEYS = new Set(['status', 'statusCode', 'method', 'timestamp']);
const RELAY_KEYS = new Set(['data', 'body', 'response']);
const LEAD_IN = /^(?:\w{0,40}Error:)?\s{0,4}$/;
const ECHO_BEFORE = /(?:value|input)=$|(?:value|payload|record|row|document):? $/i;
const COMPLAINT =
  /^(?:(?:is )?(?:required|invalid|missing)\b|(?:must|should|expected|can't be|cannot be|has already|is too) )/i;
const SENTENCE = /^[A-Za-z]\D* /;

const useOf = memoize(
  (key) => USES.get(key.toLowerCase().replace(/^error_?(?=.)|[_@-]/g, '')) ?? USES.get(key) ?? 'data',
);

interface Leaf {
  readonly key: string;
  readonly use: Use | 'data';
  /** The key of the object that holds it. */
  readonly parent: string;
  /** Where that object starts. */
  readonly holder: number;
  readonly inList: boolean;
  value: string;
}

/**
 * Replaces each JSON body in a text by one line for each member that describes the error. Request ids, timestamps
 * and echoed input drop out. The reader is lenient, because a body may be cut short.
 */
export function flattenBodies(text: string, maxLeaves: number): string {
  if (!text.includes('{')) return text;
  let out = '';
  let rest = text;
  let left = maxLeaves;
  for (let bodies = 0; bodies < MAX_BODIES && left > 0; bodies++) {
    const start = rest.search(BODY_START);
    if (start < 0) return out + rest;
    const leaves: Leaf[] = [];
    const end = readBody(rest, start, leaves, left);
    left -= leaves.length;
    const before = rest.slice(0, start);
    const echoed = start > 0 && ECHO_BEFORE.test(before.slice(-12));
    const lines = echoed ? '' : describe(leaves, out === '' && (start === 0 || LEAD_IN.test(before)));
    out += lines ? `${before}\n${lines}\n` : before + MASK;
    rest = rest.slice(end);
    if (!rest) break;
  }
  return out;
}

/** Collects the strings and numbers of the body at `start`, and returns where it ends. */
function readBody(text: string, start: number, leaves: Leaf[], maxLeaves: number): number {
  const open: { key: string; start: number; isList: boolean; isEcho: boolean }[] = [];
  const { length } = text;
  let key = '';
  let list: Leaf | undefined;
  let at = start;
  do {
    // Indentation is most of a pretty body.
    while (at < length - 1 && codeAt(text, at) <= Char.Space) at++;
    const code = codeAt(text, at);
    let value = '';
    if (code <= Char.Space || code === Char.Comma || code === Char.Colon) at++;
    else if (code === Char.Quote || code === Char.Apostrophe) {
      const end = endOfString(text, length, at);
      const content = text.slice(at + 1, end);
      at = end + 1;
      const colon = at < length && codeAt(text, at) === Char.Space ? at + 1 : at;
      if (colon < length && codeAt(text, colon) === Char.Colon) {
        key = content;
        list = undefined;
      } else value = unescape(content);
    } else if (code === Char.OpenBrace || code === Char.OpenBracket) {
      open.push({
        key,
        start: at,
        isList: code === Char.OpenBracket,
        isEcho: open.at(-1)?.isEcho === true || (key !== '' && useOf(key) === 'echo'),
      });
      at++;
    } else if (code === Char.CloseBrace || code === Char.CloseBracket) {
      key = open.pop()?.key ?? '';
      list = undefined;
      at++;
    } else {
      BARE_VALUE.lastIndex = at;
      const end = BARE_VALUE.test(text) ? BARE_VALUE.lastIndex : at + 1;
      // A number in a list is an index.
      if (code <= Char.Nine && open.at(-1)?.isList === false) value = text.slice(at, end);
      at = end;
    }

    const holder = value ? open.at(-1) : undefined;
    if (!holder || holder.isEcho) continue;
    if (list) list.value += list.use === 'field' ? `.${value}` : `\n${value}`;
    else {
      const leaf: Leaf = {
        key,
        use: useOf(key),
        parent: open.at(holder.isList ? -2 : -1)?.key ?? '',
        holder: holder.start,
        inList: holder.isList,
        value,
      };
      if (holder.isList) list = leaf;
      if (leaves.push(leaf) === maxLeaves) break;
    }
  } while (open.length > 0 && open.length < MAX_DEPTH && at < length);
  if (open.length === 0) return at;
  // Half a path would look like another field.
  if (list && list.use === 'field') leaves.pop();
  return text.length;
}

function endOfString(text: string, length: number, start: number): number {
  const quote = codeAt(text, start);
  for (let at = start + 1; at < length; at++) {
    const code = codeAt(text, at);
    if (code === quote) return at;
    if (code === Char.Backslash) at++;
  }
  return length;
}

function unescape(content: string): string {
  if (!content.includes('\\')) return content;
  return content.replace(/\\(?:u([\da-fA-F]{4})|(.))/g, (_, hex?: string, char: string = '') =>
    hex ? String.fromCharCode(parseInt(hex, 16)) : ({ n: '\n', r: ' ', t: ' ' }[char] ?? char),
  );
}

/** A `path` with slashes is a JSON pointer beside a validator's message, and else a URL or a file. */
function isFieldPointer(path: string, holder: number, leaves: readonly Leaf[]): boolean {
  let message: string | undefined;
  for (const leaf of leaves) {
    if (leaf.holder !== holder) continue;
    if (REQUEST_KEYS.has(leaf.key)) return false;
    if (leaf.use === 'message') message ??= leaf.value;
  }
  return message !== undefined && isPathOfField(path, message);
}

function distinct(codes: readonly string[], others: readonly string[]): string {
  const lines: string[] = [];
  for (const line of codes.concat(others)) if (!lines.includes(line)) lines.push(line);
  return lines.join('\n');
}

/** The fields and then the messages. Where each field has a message, they are issues, and are sorted in step. */
function byField(fields: readonly string[], messages: readonly string[]): string[] {
  // The body's own message may come before those of its issues.
  const own = messages.length - fields.length;
  if (fields.length < 2 || own < 0 || own > 1) return fields.concat(messages);
  const issues = fields
    .map((field, i) => ({ field, order: field.replace(ARRAY_INDEX, ''), message: messages[own + i] ?? '' }))
    .sort((a, b) => compare(a.order, b.order) || compare(a.message, b.message));
  return [...issues.map(({ field }) => field), ...messages.slice(0, own), ...issues.map(({ message }) => message)];
}

function compare(a: string, b: string): number {
  return Number(a > b) - Number(a < b);
}

/** Whether the text in a list is what a form says of the field `key`. A body with nothing else is kept anyway. */
function isFormError(key: string, use: Leaf['use'], text: string, isAll: boolean): boolean {
  if (COMMON_KEYS.has(key) && !isAll) return COMPLAINT.test(text) || (text.endsWith('.') && SENTENCE.test(text));
  return use !== 'message' && use !== 'fields' && COMPLAINT.test(text);
}

/** The lines for a body; none for one that is only data. */
function describe(leaves: readonly Leaf[], alone: boolean): string {
  const codes: string[] = [];
  const fields: string[] = [];
  const messages: string[] = [];
  let isError = alone;
  for (const { key, use, parent, holder, inList, value } of leaves) {
    if (use === 'echo') continue;
    // A form may well have a field called `name` or `path`.
    if (inList && isFormError(key, use, value, alone && leaves.length === 1)) {
      messages.push(`field '${key}' ${value}`);
      isError = true;
    } else if (use === 'code') {
      if (key === 'name' && (value === 'Error' || (parent !== 'error' && !/Error|Exception/.test(value)))) continue;
      codes.push(`code ${value}`);
    } else if (use === 'field') {
      if (key === 'path' && /[/\\]/.test(value) && !isFieldPointer(value, holder, leaves)) continue;
      fields.push(`field '${value}'`);
    } else if (use !== 'data') messages.push(value);
    // Form errors are keyed by their field: `{"age": ["Must be a number."]}`.
    else if (
      COMPLAINT.test(value) ||
      (SENTENCE.test(value) && ((inList && value.endsWith('.')) || useOf(parent) === 'fields'))
    )
      messages.push(`field '${key}' ${value}`);
    else continue;
    isError ||= !COMMON_KEYS.has(key);
  }
  // A body that relays a reply may have nothing but a code and that reply: `{"status":"error","data":"Bad gateway"}`.
  if (codes.length > 0 && fields.length + messages.length === 0) {
    const relayed = leaves.find(({ key, value }) => RELAY_KEYS.has(key) && value.includes(' '));
    if (relayed) messages.push(relayed.value);
  }
  // Members may come in any order, so codes are sorted.
  const lines = distinct(codes.length > 1 ? codes.sort() : codes, byField(fields, messages));
  if (lines || !alone) return isError ? lines : '';
  // A body that is the whole message, with no member that we know, still has its keys and sentences.
  return leaves.map(({ key, value }) => `${key}: ${value.includes(' ') ? value : MASK}`).join('\n');
}
