// Finds the arguments at fault in a validator's list of issues.
import { listOf } from '@x/trackers';
import { isObject } from '../../json.js';
import type { DeclaredNames } from './declared.js';

/** How far a list of issues is read. Each bad row of a long list is an issue, and another argument's may follow them. */
export const MAX_ISSUE_CHARS = 100_000;
const MAX_ISSUES = 2000;
const MAX_DISTINCT = 100;
/** A text is a list of issues only if one of them is this near its start. */
const HEAD_CHARS = 4000;
const INDEX = /(?<=[\s.,/[])\d+(?=[\s.,/[\]]|$)/g;

/** The fields of a printed error, as in "name: TypeError, code: 400, message: …". An argument may have the same name. */
export const ERROR_FIELDS =
  /\b(?:(?:name|type): \w{0,60}(?:error|exception)|(?:status|code): (?:\d{1,6}|[a-z]{1,30}_\w{1,60}))(?=[,;.\n]|$)(?:[,;] message: )?/gi;

/** Where a validator writes the path of each issue. A name may hold any character, so only the schema can tell where it ends. */
interface Format {
  /** Its first group is the path. The group `missing` is a name that the object there lacks. */
  readonly pattern: RegExp;
  readonly read: (path: string, declared: DeclaredNames) => string;
}

const dotted: Format['read'] = (path, declared) => declared.pathIn(path);
const JSON_SEGMENT = String.raw`"((?:[^"\\\n]|\\.){0,128})"|\d{1,9}`;

function fromJsonList(list: string, declared: DeclaredNames): string {
  const segments = [...list.matchAll(new RegExp(JSON_SEGMENT, 'g'))];
  return declared.pathOf(segments.map(([index, name]) => name?.replace(/\\(.)/g, '$1') ?? index));
}

function fromPointer(pointer: string, declared: DeclaredNames): string {
  const segments = pointer.split('/').slice(1);
  return declared.pathOf(segments.map((name) => name.replaceAll('~1', '/').replaceAll('~0', '~')));
}

/** The message may hold an "at" too, as in "must have at least 1 item at tags", and so may the name. */
function afterAt(rest: string, declared: DeclaredNames): string {
  const parts = rest.split(' at ').slice(-3);
  return parts.map((_, i) => declared.pathIn(parts.slice(i).join(' at '))).find(Boolean) ?? '';
}

const FORMATS: readonly Format[] = [
  // Zod's issues as JSON.
  {
    pattern: new RegExp(String.raw`"path": ?\[((?:\s{0,20}(?:${JSON_SEGMENT})(?:,|(?=\s{0,20}\]))){1,16})`, 'g'),
    read: fromJsonList,
  },
  // A form's errors, as Rails and Django key them by field: {"title": ["is too long"]}.
  {
    pattern: /["']([^"'\n]{1,64})["']: ?\[\s{0,20}["'](?:is|has|must|can't|This field|Ensure|Enter|A valid) /g,
    read: dotted,
  },
  // Pydantic: the path alone on a line, and its problem indented below.
  { pattern: /^(\S.{0,300})\n {2}\S/gm, read: dotted },
  // A JSON pointer, as in Ajv's "data/rows/0/age must be >= 0". The words after it tell it from a file's path.
  {
    pattern:
      /(?<=^|[\s"'(])(?:data|#)?(\/(?:[^\s"',(]|(?<!:) (?!\/)){1,128}?)["']?(?::? (?:must|should) (?:have required property '(?<missing>[^']{1,64})')?|: (?:[Ee]xpected|got) )/g,
    read: fromPointer,
  },
  // SDK v1: "Too big at count".
  { pattern: / at (.+)/g, read: afterAt },
  // SDK v2 and most frameworks: "count: Too big, name: Required".
  { pattern: /(?<=^|[:,;] )((?:[^:,;\n]|[:,;](?=\S)){1,128}): /gm, read: dotted },
];

/** The paths of a validator's issues, from the error that it threw or else from its words. */
export function issuePaths(thrown: unknown, text: string, declared: DeclaredNames): string[] {
  const given = pathsOfIssues(listOf(isObject(thrown) && thrown.issues), declared);
  if (given.length > 0) return given;
  const head = text.slice(0, HEAD_CHARS);
  for (const format of FORMATS) {
    const paths = pathsIn(head, format, declared);
    if (paths.length > 0) return text.length > HEAD_CHARS ? pathsIn(text, format, declared) : paths;
  }
  return [];
}

function pathsOfIssues(issues: readonly unknown[], declared: DeclaredNames): string[] {
  const distinct = new Map<string, readonly unknown[]>();
  for (const issue of issues.slice(0, MAX_ISSUES)) {
    const path = listOf(isObject(issue) && issue.path).slice(0, 16);
    distinct.set(path.map((part) => (typeof part === 'number' ? '' : String(part).slice(0, 128))).join('\n'), path);
  }
  return [...distinct.values()]
    .slice(0, MAX_DISTINCT)
    .map((path) => declared.pathOf(path))
    .filter(Boolean);
}

function pathsIn(text: string, { pattern, read }: Format, declared: DeclaredNames): string[] {
  // The same fault in each item of a list is looked up once.
  const distinct = new Map<string, string>();
  for (const { 1: written = '', groups } of text.replace(ERROR_FIELDS, '').matchAll(pattern)) {
    const path = groups?.missing ? `${written}/${groups.missing}` : written;
    if (distinct.set(path.replace(INDEX, ''), path).size === MAX_DISTINCT) break;
  }
  return [...distinct.values()].map((path) => read(path, declared)).filter(Boolean);
}
