import { readFileSync } from 'node:fs';

interface RecordedError {
  class: string;
  name: string;
  message: string;
  stack?: string;
  fields?: object;
  cause?: RecordedError;
  errors?: RecordedError[];
}

type Occurrence = { error: RecordedError } | { texts: string[] } | { line: string };

/** One failure, with its occurrences as the values that a program would catch or receive. */
export interface Group {
  group: string;
  category: string | null;
  values: unknown[];
}

const classes = new Map<string, ErrorConstructor>();

/** Reads one of the files in this folder. */
export function loadGroups(file: string | URL): Group[] {
  return readFileSync(file, 'utf8')
    .trim()
    .split('\n')
    .map((line) => {
      const { occurrences, ...label } = JSON.parse(line) as Omit<Group, 'values'> & { occurrences: Occurrence[] };
      return { ...label, values: occurrences.map(toValue) };
    });
}

function toValue(occurrence: Occurrence): unknown {
  if ('error' in occurrence) return toError(occurrence.error);
  if ('line' in occurrence) return occurrence.line;
  return { isError: true, content: occurrence.texts.map((text) => ({ type: 'text', text })) };
}

function toError({ class: className, name, message, stack = '', fields, cause, errors }: RecordedError): Error {
  const Class =
    classes.get(className) ??
    (Object.defineProperty(class extends Error {}, 'name', { value: className }) as ErrorConstructor);
  classes.set(className, Class);
  const error = new Class(message, cause && { cause: toError(cause) });
  return Object.assign(error, { name, stack }, fields, errors && { errors: errors.map(toError) });
}
