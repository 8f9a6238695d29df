// Finds the arguments at fault in what a failure says.
import { listOf } from '@x/trackers';
import { isObject } from '../../json.js';
import type { DeclaredNames } from './declared.js';

const PATH = String.raw`[\w$-]{1,64}(?:\.[\w$-]{1,64}|\[\d{1,9}\]){0,15}`;

/** Where validators write the path of each issue. */
const ISSUE_FORMATS = [
  // Zod's issues as JSON.
  /"path": ?\[([^\]]{1,300})\]/g,
  // A form's errors, as Rails and Django key them by field: {"title": ["is too long"]}.
  /["']([\w$-]{1,64})["']: ?\[\s{0,20}["'](?:is|has|must|can't|This field|Ensure|Enter|A valid) /g,
  // Pydantic: the path alone on a line, and its problem indented below.
  new RegExp(String.raw`^(${PATH})(?:[.[].{0,200})?\n  \S`, 'gm'),
  // A JSON pointer, as in Ajv's "data/rows/0/age must be >= 0". The words after it tell it from a file's path.
  /(?<=^|[\s"'(])(?:data|#)?((?:\/[\w$-]{1,64}){1,16})["']?(?::? (?:must|should) (?:have required property '([\w$-]{1,64})')?|: (?:[Ee]xpected|got) )/g,
  // SDK v1: "Too big at count".
  new RegExp(String.raw` at (${PATH})$`, 'gm'),
  // SDK v2 and most frameworks: "count: Too big, name: Required".
  new RegExp(String.raw`(?<=^|[:,;] )(${PATH}): `, 'gm'),
];

const MAX_ISSUES = 100;

/** The fields of a printed error, as in "name: TypeError, code: 400, message: …". An argument may have the same name. */
const ERROR_FIELDS =
  /\b(?:(?:name|type): \w{0,60}(?:error|exception)|(?:status|code): (?:\d{1,6}|[a-z]{1,30}_\w{1,60}))(?=[,;.\n]|$)(?:[,;] message: )?/gi;

/** The paths of a validator's issues, from the error that it threw or else from its words. */
export function issuePaths(thrown: unknown, text: string, declared: DeclaredNames): string[] {
  const issues = listOf(isObject(thrown) && thrown.issues).slice(0, MAX_ISSUES);
  const given = issues.map((issue) => declared.pathOf(listOf(isObject(issue) && issue.path))).filter(Boolean);
  if (given.length > 0) return given;
  const words = text.replace(ERROR_FIELDS, '');
  for (const format of ISSUE_FORMATS) {
    const paths = [...words.matchAll(format)]
      .slice(0, MAX_ISSUES)
      .map(([, path = '', missing = '']) => declared.pathOf(`${path} ${missing}`.match(/[\w$-]+/g) ?? []));
    if (paths.some(Boolean)) return paths.filter(Boolean);
  }
  return [];
}

/** A name or a sentence as lower-case words between spaces, so that `pageSize`, `page_size` and "page size" are one. */
const spaced = (text: string) =>
  ` ${text
    .replace(/(?<=[a-z\d])(?=[A-Z])/g, ' ')
    .toLowerCase()
    .replace(/[^a-z\d-]+/g, ' ')
    .trim()} `;

/** The words with which a message starts to say what is wrong. Before them, it tends to say what it was doing. */
const COMPLAINT = /\b(?:invalid|missing|unsupported|unknown|illegal|malformed|bad|validation|requires)\b/i;

const TYPE_WORD = /\b(?:int(?:eger)?|float|number|numeric|bool(?:ean)?|str(?:ing)?|type)\b/i;
const WANTS_TYPE =
  /\b(?:expected|of type|must be|valid):? (?:an? )?["']?(?:integer|number|boolean)\b|\bnone is not of|(?:received|got) null/i;

/** Gives a test of whether a message refuses the type of the argument at a path. "Rate limit reached" refuses no `limit`. */
export function refusesTypeOf(text: string, toolName: string): (path: string) => boolean {
  if (WANTS_TYPE.test(text)) return () => true;
  const words = COMPLAINT.test(text) || TYPE_WORD.test(text) ? spaced(text.replaceAll(toolName, '')) : '';
  return (path) => words.includes(spaced(path.slice(path.lastIndexOf('.') + 1)));
}

/** A complaint up to its colon, as in "Invalid query: …", unless it is about the call as a whole. */
const HEADLINE = /^\w+ (?!(?:input|arguments?|param(?:eter)?s?|request|value|type|error|failed)\b)[^:\n]{1,60}(?=: )/i;

/** What a first sentence says is wrong, as in "Data is required for this operation". The rest names other things. */
const SUBJECT =
  /^(?:(?!\. ).)*?([^:.\n]{1,60}?) (?:(?:is|are) (?:required|missing|invalid|not valid)|not (?:provided|specified)|must)\b/;

/** The arguments that a refusal names, or else the one whose value it quotes. */
export function namedPaths(text: string, toolName: string, args: unknown, declared: DeclaredNames): string[] {
  const given = isObject(args) ? args : {};
  const names = declared.topLevel.slice(0, 200);
  // The keys of a JSON body are its own, and a tool's name often holds an argument's.
  const sentence = text
    .slice(0, 500)
    .replaceAll(toolName, '')
    .replace(ERROR_FIELDS, '')
    .replace(/"\w+": ?/g, '');
  const quoted = names.filter((name) => {
    const value = Object.hasOwn(given, name) ? given[name] : undefined;
    return (
      typeof value === 'string' &&
      value.length >= 3 &&
      value.length < 500 &&
      spaced(value).trim() &&
      spaced(sentence).includes(spaced(value))
    );
  });
  const start = sentence.search(COMPLAINT);
  const complaint = start < 0 ? '' : sentence.slice(start);
  for (const part of [HEADLINE.exec(complaint)?.[0] ?? '', SUBJECT.exec(sentence)?.[1] ?? '', complaint, sentence]) {
    const words = spaced(part);
    const named = names.filter((name) => spaced(name).trim().length > 1 && words.includes(spaced(name)));
    // "source timezone" names one argument, although "timezone" may be another.
    const whole = named.filter(
      (name) => !named.some((other) => other !== name && spaced(other).includes(spaced(name))),
    );
    const both = whole.filter((name) => quoted.includes(name));
    if (whole.length > 0) return both.length > 0 ? both : whole;
  }
  return quoted.length === 1 ? quoted : [];
}
