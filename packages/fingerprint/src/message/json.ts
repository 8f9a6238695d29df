import { memoize } from '../memo.js';

/** Where a JSON body, or Python's spelling of one, starts. */
const BODY_START = /(?:\[\s{0,9})?\{\s{0,9}["']/;
const KEY_END = /\s{0,9}:/y;
const BARE_VALUE = /[\w.+-]+/y;
const MAX_DEPTH = 16;

type Use = 'message' | 'code' | 'field' | 'fields';

/** How each key's value is used, by its spelling without case, underscores or an `error` prefix. The rest is data. */
const USES = new Map<string, Use>(
  Object.entries({
    message: 'message msg error reason detail description title summary exception cause stderr text',
    code: 'code status statuscode httpstatus errno errcode exitcode sqlstate type kind keyword name',
    field: 'field path loc param parameter property column constraint instancepath pointer missingproperty',
    fields: 'errors fields fielderrors validationerrors',
  }).flatMap(([use, keys]) => keys.split(' ').map((key) => [key, use as Use] as const)),
);

const useOf = memoize(
  (key) => USES.get(key.toLowerCase().replace(/^error_?(?=.)|[_@-]/g, '')) ?? USES.get(key) ?? 'data',
);

interface Leaf {
  readonly key: string;
  /** The key of the object that holds it. */
  readonly parent: string;
  value: string;
}

/**
 * Replaces each JSON body in a text by one line for each member that describes the error. Request ids, timestamps
 * and echoed input drop out. The reader is lenient, because a body may be cut short.
 */
export function flattenBodies(text: string): string {
  if (!text.includes('{')) return text;
  let out = '';
  let rest = text;
  for (let start = rest.search(BODY_START); start >= 0; start = rest.search(BODY_START)) {
    const leaves: Leaf[] = [];
    const end = readBody(rest, start, leaves);
    const alone = out === '' && start === 0;
    out += `${rest.slice(0, start)}\n${describe(leaves, alone)}\n`;
    rest = rest.slice(end);
  }
  return out + rest;
}

function readBody(text: string, start: number, leaves: Leaf[]): number {
  const parents: string[] = [];
  const closers: string[] = [];
  let key = '';
  let list: Leaf | undefined;
  let at = start;
  do {
    const char = text.charAt(at);
    let value: string | undefined;
    if (char === '{' || char === '[') {
      parents.push(key);
      closers.push(char);
      at++;
    } else if (char === '}' || char === ']') {
      key = parents.pop() ?? '';
      closers.pop();
      list = undefined;
      at++;
    } else if (char === '"' || char === "'") {
      const end = endOfString(text, at);
      const content = text.slice(at + 1, end);
      KEY_END.lastIndex = at = end + 1;
      if (KEY_END.test(text)) {
        key = content;
        list = undefined;
      } else value = unescape(content);
    } else if (char <= ' ' || char === ',' || char === ':') at++;
    else {
      BARE_VALUE.lastIndex = at;
      const bare = BARE_VALUE.exec(text)?.[0] ?? '';
      // A number in a list is an index.
      if (closers.at(-1) === '{' && /^-?\d/.test(bare)) value = bare;
      at += bare.length || 1;
    }

    if (!value) continue;
    if (list) list.value += useOf(key) === 'field' ? `.${value}` : `\n${value}`;
    else {
      const inList = closers.at(-1) === '[';
      const leaf = { key, parent: parents.at(inList ? -2 : -1) ?? '', value };
      leaves.push(leaf);
      if (inList) list = leaf;
    }
  } while (parents.length > 0 && parents.length < MAX_DEPTH && at < text.length);
  return parents.length > 0 ? text.length : at;
}

function endOfString(text: string, start: number): number {
  const quote = text.charAt(start);
  for (let at = text.indexOf(quote, start + 1); at >= 0; at = text.indexOf(quote, at + 1)) {
    let escapes = 0;
    while (text[at - 1 - escapes] === '\\') escapes++;
    if (escapes % 2 === 0) return at;
  }
  return text.length;
}

function unescape(content: string): string {
  if (!content.includes('\\')) return content;
  return content.replace(/\\(?:u([\da-fA-F]{4})|(.))/g, (_, hex?: string, char: string = '') =>
    hex ? String.fromCharCode(parseInt(hex, 16)) : ({ n: '\n', r: ' ', t: ' ' }[char] ?? char),
  );
}

function describe(leaves: readonly Leaf[], alone: boolean): string {
  const lines: Record<'code' | 'field' | 'message', string[]> = { code: [], field: [], message: [] };
  for (const { key, parent, value } of leaves) {
    const use = useOf(key);
    if (use === 'code') {
      if (key !== 'name' || (value !== 'Error' && (parent === 'error' || /Error|Exception/.test(value))))
        lines.code.push(`code ${value}`);
    } else if (use === 'field') {
      // A `path` with slashes is a URL or a file.
      if (key !== 'path' || !/[/\\]/.test(value)) lines.field.push(`field '${value}'`);
    } else if (use !== 'data') lines.message.push(value);
    else if (useOf(parent) === 'fields' && /^\D+ /.test(value) && key !== 'value' && key !== 'input')
      lines.message.push(`field '${key}' ${value}`);
  }
  // Members may come in any order, so codes are sorted. Fields stay in step with their messages.
  const found = [...lines.code.sort(), ...lines.field, ...lines.message];
  if (found.length > 0) return found.join('\n');
  // With no member that we know, a body that is the whole message still has its keys and sentences.
  if (!alone) return '<*>';
  return leaves.map(({ key, value }) => (value.includes(' ') ? `${key}: ${value}` : `${key}: <*>`)).join('\n') || '<*>';
}
