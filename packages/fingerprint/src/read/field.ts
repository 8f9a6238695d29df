import { isFileOrHost } from '../message/tokens/spelling.js';

const MAX_LENGTH = 200;
const MAX_SEGMENTS = 16;
/** What a validator says of a field. A file system or a router, whose errors have a `path` too, says none of it. */
const VIOLATION =
  /^(?:expected|required|unexpected (?:property|key)|invalid (?:type|input|value|format|enum|option|string|email)|too (?:small|big)|is |does not (?:m|c)|missing (?:required )?(?:property|field))|^(?:\S+ )?(?:must|should) /i;

/** Whether a message is what a validator says of a field. */
export function isViolation(message: string): boolean {
  return VIOLATION.test(message.slice(0, MAX_LENGTH));
}

/** Whether the `path` beside a message leads to a field, rather than to a file or a URL. */
export function isPathOfField(path: string, message: string): boolean {
  return isViolation(message) && !(/[/\\]/.test(path) && isFileOrHost(path));
}

/** The field that a validator's error names beside its message and not in it, or empty. */
export function fieldOf(error: Readonly<Record<string, unknown>>, message: string): string {
  const pointer = error.instancePath ?? error.dataPath;
  if (typeof pointer === 'string') return pointer.slice(0, MAX_LENGTH);
  // TypeBox throws an error that holds the first violation.
  const path = error.path ?? (error.error as { path?: unknown } | null | undefined)?.path;
  if (!path) return '';
  const field = spell(path).slice(0, MAX_LENGTH);
  const isRequest = (error.status ?? error.statusCode) !== undefined && field.startsWith('/');
  return !isRequest && isPathOfField(field, message) && !message.slice(0, MAX_LENGTH).includes(field) ? field : '';
}

function spell(path: unknown): string {
  if (typeof path === 'string') return path;
  if (!Array.isArray(path)) return '';
  const keys = path.slice(0, MAX_SEGMENTS).filter((key): key is string => typeof key === 'string');
  return keys.map((key) => key.slice(0, MAX_LENGTH)).join('.');
}
