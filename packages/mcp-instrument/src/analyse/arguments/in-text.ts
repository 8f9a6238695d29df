// Finds the arguments at fault in what a failure says.
import { isObject } from '../../json.js';
import type { DeclaredNames } from './declared.js';
import { listOf } from './schema-faults.js';

const PATH = String.raw`[\w$-]{1,64}(?:\.[\w$-]{1,64}|\[\d{1,9}\]){0,15}`;

/** Where validators write the path of each issue. */
const ISSUE_FORMATS = [
  // Zod's issues as JSON.
  /"path": ?\[([^\]]{1,300})\]/g,
  // Pydantic: the path alone on a line, and its problem indented below.
  new RegExp(String.raw`^(${PATH})(?:[.[].{0,200})?\n  \S`, 'gm'),
  // SDK v1: "Too big at count".
  new RegExp(String.raw` at (${PATH})$`, 'gm'),
  // SDK v2 and most frameworks: "count: Too big, name: Required".
  new RegExp(String.raw`(?<=^|[:,;] )(${PATH}): `, 'gm'),
];

/** The paths of a validator's issues, from the error that it threw or else from its words. */
export function issuePaths(thrown: unknown, text: string, declared: DeclaredNames): string[] {
  const issues = listOf(isObject(thrown) && thrown.issues).slice(0, 100);
  const given = issues.map((issue) => declared.pathOf(listOf(isObject(issue) && issue.path))).filter(Boolean);
  if (given.length > 0) return given;
  for (const format of ISSUE_FORMATS) {
    const paths = [...text.matchAll(format)].map(([, path = '']) => declared.pathOf(path.match(/[\w$-]+/g) ?? []));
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
const COMPLAINT = /\b(?:invalid|missing|unsupported|unknown|illegal|malformed|bad|validation)\b/i;

/** The arguments that a refusal names, or else the one whose value it quotes. */
export function namedPaths(text: string, toolName: string, args: unknown, declared: DeclaredNames): string[] {
  const given = isObject(args) ? args : {};
  const names = declared.topLevel.slice(0, 200);
  // The keys of a JSON body are its own, and a tool's name often holds an argument's.
  const sentence = text
    .slice(0, 500)
    .replaceAll(toolName, '')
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
  for (const part of [sentence.slice(Math.max(0, sentence.search(COMPLAINT))), sentence]) {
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
